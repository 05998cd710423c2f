import {commandFor} from '../../config/command-for.js';
import {errorIn, turnsBackwards} from '../../model/messages/turn.js';
import {pinsInWords, unpinAdvice} from '../../model/pins.js';
import {isOverflow} from '../../model/session-trouble.js';
import {roleOf, type Session} from '../../model/session.js';
import type {Snapshot} from '../../store/snapshot.js';
import {collect, type Task} from '../../util/task.js';
import {day} from '../../util/units.js';
import {count, groupBy, unique} from '../../util/values.js';
import {storeOf} from '../lookup.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

type Cause = keyof typeof causes;

const inARow = 3;
const mostCounted = 20;
const staysNews = 7 * day;

const causes = {
	overflow: {
		what: 'with the context over its window',
		advice: 'Send /compact in the chat, or reset the session. A model with a larger window keeps its context.',
	},
	'turn-claim': {
		what: 'on a turn claim that no run holds',
		advice: 'Restart the gateway, and reset the session if it still fails.',
	},
	pinned: {what: 'on a pinned model or login', advice: 'Change its model or its login.'},
	error: {
		what: 'with an error',
		advice: 'Check the provider’s key, limits and model. If other sessions work, reset this one.',
	},
};

/** The errors of the latest turns, for as long as each one failed. */
function latestErrors(snapshot: Snapshot, {agentId, key}: Session): string[] {
	const errors: string[] = [];
	for (const turn of turnsBackwards(storeOf(snapshot, agentId)?.live?.transcript(key) ?? [])) {
		const error = errorIn(turn);
		if (!error || errors.push(error) === mostCounted) break;
	}
	return errors;
}

/** A run that fails before it starts leaves nothing in the transcript. */
function failedRuns({live}: Snapshot, {key, sessionStartedAt = 0}: Session): number {
	const endings = live.audit?.endings(key, sessionStartedAt, mostCounted) ?? [];
	const sound = endings.findIndex(status => status === 'succeeded' || status === 'cancelled');
	return sound < 0 ? endings.length : sound;
}

function failing(snapshot: Snapshot, session: Session) {
	const errors = latestErrors(snapshot, session);
	const texts = [session.trouble?.error, errors[0]].filter(text => text !== undefined);
	const turns = Math.max(errors.length, failedRuns(snapshot, session));
	const isClaimed = texts.some(text => /active turn claim/i.test(text));
	const other = pinsInWords(session) ? 'pinned' : 'error';
	const cause: Cause = isClaimed ? 'turn-claim' : texts.some(isOverflow) ? 'overflow' : other;
	// Such a claim stays until it is cleared, so one failure is enough.
	return turns >= inARow || isClaimed ? {session, cause, turns, error: unique(texts).join('; ')} : undefined;
}

export function* turnsFailing({snapshot, now}: Facts): Task<Diagnosis[]> {
	const isSuspect = (row: Session) =>
		(row.status === 'failed' || row.status === 'timeout') &&
		row.archivedAt === undefined &&
		now - (row.updatedAt ?? 0) <= staysNews &&
		!['cron', 'child'].includes(roleOf(row));
	const all = yield* collect(snapshot.sessions, row => (isSuspect(row) ? failing(snapshot, row) : undefined));
	return [...groupBy(all, ({cause}) => cause)].flatMap(([cause, group]) =>
		ifAny(group, ({session: first}) => ({
			cause,
			severity: 'warning',
			title: `${count(group.length, 'session fails', 'sessions fail')} every turn ${causes[cause].what}`,
			basis: 'observed',
			keys: group.map(({session}) => session.key),
			evidence: listed(
				group,
				({session, turns, error}) =>
					`${session.key}: ${turns >= mostCounted ? 'at least ' : ''}the last ${turns > 1 ? `${turns} turns` : 'turn'} failed${error ? ` (${error})` : ''}${cause === 'pinned' ? `, pinned to ${pinsInWords(session)}` : ''}`,
			),
			fix: {
				summary: (cause === 'pinned' && unpinAdvice(first, snapshot.release.rules)) || causes[cause].advice,
				command: commandFor(
					snapshot,
					'clawloupe',
					'--agent',
					first.agentId,
					'timeline',
					'--limit',
					'20',
					'--',
					first.key,
				),
			},
			lead: {to: 'session', key: first.key},
		})),
	);
}
