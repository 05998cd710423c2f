import {second} from '../../util/units.js';
import {stageNames, type Evidence, type StageName, type Verdict} from './fate.js';

export type Stage = {
	readonly stage: StageName;
	readonly outcome: 'passed' | 'stopped' | 'waiting' | 'unconfirmed' | 'unknown';
	readonly at?: number;
	readonly note?: string;
};

/** A turn that begins this long after its message arrived has waited for something. */
const noticeableWait = 3 * second;

function outcomeOf({fate, deliveredAt}: Verdict): Stage['outcome'] {
	if (fate === 'answered') return deliveredAt === undefined ? 'unconfirmed' : 'passed';
	if (fate === 'command') return 'passed';
	return fate === 'in-progress' ? 'waiting' : fate === 'unknown' ? 'unknown' : 'stopped';
}

function queueNote({arrival, turn}: Evidence): string | undefined {
	if (!turn) return undefined;
	const waited = turn.prompt.at - arrival.at;
	const notes = [
		waited >= noticeableWait && `waited ${Math.round(waited / second)}s`,
		turn.prompt.isSteered && 'steered into the run in progress',
		turn.isMerged && 'merged with the messages after it',
	];
	return notes.filter(Boolean).join(', ') || undefined;
}

/** The stages that a message reached, each with its time where one is stored. */
export function stagesOf(evidence: Evidence, verdict: Verdict, sessionKey: string | undefined): Stage[] {
	const {arrival, cached, turn, run} = evidence;
	const cachedAt = cached && cached.cachedAt <= (arrival.endedAt ?? Infinity) ? cached.cachedAt : undefined;
	const facts: Record<StageName, Pick<Stage, 'at' | 'note'>> = {
		arrived: {at: arrival.at},
		admitted: {at: verdict.stage === 'admitted' ? arrival.endedAt : cachedAt},
		routed: {at: turn ? undefined : arrival.endedAt, note: sessionKey},
		queued: {at: turn?.prompt.at, note: queueNote(evidence)},
		ran: {
			at: turn && Math.max(run?.startedAt ?? turn.failure?.at ?? 0, turn.prompt.at),
			note: turn?.isResumed ? 'resumed after a restart' : undefined,
		},
		replied: {at: turn?.reply?.at},
		delivered: {at: verdict.deliveredAt},
	};
	return stageNames
		.slice(0, stageNames.indexOf(verdict.stage) + 1)
		.map(stage => ({stage, outcome: stage === verdict.stage ? outcomeOf(verdict) : 'passed', ...facts[stage]}));
}
