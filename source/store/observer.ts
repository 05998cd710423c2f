import {observe, type Observation, type ObservedEvent, type RowChange} from '../model/observe.js';
import type {TranscriptEntry} from '../model/transcript.js';
import {observeTurn, turnIn, writerOf, writerOfPrompt, type Interaction, type Traces} from '../model/turns.js';
import {second} from '../util/units.js';
import {quietly} from './files/file-system.js';
import type {LiveStore} from './sessions/backend.js';
import type {LiveSignals} from './shared/signal-log.js';

type WaitingTurn = Interaction & {readonly noticedAt: number};

const mostObserved = 2000;
const deepestLookBack = 50;
/** How long a turn may wait for a trace of its sender. 2026.7 leaves one only when the run has begun. */
const longestWait = {sqlite: 3 * second, json: 10 * second};

function tracesOf({session, since}: Interaction, live: LiveStore): Traces {
	const prompts: TranscriptEntry[] = [];
	let read = 0;
	for (const entry of live.transcript(session.key)) {
		if (entry.at <= since || ++read > deepestLookBack) break;
		if (entry.role === 'user') prompts.unshift(entry);
	}
	return {participants: live.participants(session), prompts, namesChannels: live.format === 'sqlite'};
}

/** Turns changes of rows into the events that the signal log leaves out, and keeps the latest. */
export class Observer {
	events: readonly ObservedEvent[] = [];
	#handedOut = 0;
	#noted: Observation[] = [];
	#waiting: WaitingTurn[] = [];

	/** The events, for a snapshot. */
	handOut(): readonly ObservedEvent[] {
		this.#handedOut = this.events.at(-1)?.serial ?? 0;
		return this.events;
	}

	/** A new row's times up to `since` are history, and no news. */
	note(changes: readonly RowChange[], now: number, since: number): void {
		const news = changes.filter(({before, after}) => before ?? (after?.updatedAt ?? 0) > since);
		for (const change of news) {
			const isNews = (at: number) => change.before !== undefined || at > since;
			this.#noted.push(...observe(change, now).filter(event => isNews(event.occurredAt)));
			const turn = turnIn(change);
			if (turn && isNews(turn.at)) this.#waiting.push({...turn, noticedAt: performance.now()});
		}
	}

	/** Adds what was worked out elsewhere, oldest first. History takes its place in the log by its time. */
	add(observations: readonly Observation[], log: LiveSignals | undefined, isHistory: boolean): void {
		const serial = this.events.at(-1)?.serial ?? 0;
		let afterSequence = log?.latestSequence() ?? 0;
		const added = observations.toReversed().map((event, fromEnd) => {
			if (isHistory) afterSequence = log?.sequenceAt(event.occurredAt, afterSequence) ?? 0;
			return {...event, afterSequence, serial: serial + observations.length - fromEnd};
		});
		const all = [...this.events, ...added.reverse()];
		// Whoever follows the events has yet to see the new ones, so only earlier ones make room.
		const keptFrom = Math.min(
			all.length - mostObserved,
			all.findIndex(event => event.serial > this.#handedOut),
		);
		this.events = all.slice(Math.max(0, keptFrom));
	}

	/** Adds what has been noted and the turns that can now be told. */
	publish(liveOf: (agentId: string) => LiveStore | undefined, log: LiveSignals | undefined): void {
		const waiting = this.#waiting;
		this.#waiting = waiting.filter(turn => !this.#tell(turn, liveOf(turn.session.agentId), waiting));
		const observed = this.#noted
			.splice(0)
			.filter(event => !log || event.kind !== 'compacted')
			.sort((a, b) => a.occurredAt - b.occurredAt);
		if (observed.length > 0) this.add(observed, log, false);
	}

	/** Says whether the turn is dealt with. */
	#tell(turn: WaitingTurn, live: LiveStore | undefined, waiting: readonly Interaction[]): boolean {
		const {session, at, since} = turn;
		const found = session.delivery && live && quietly(() => tracesOf(turn, live));
		if (!found) return this.#noted.push(observeTurn(turn, undefined)) > 0;
		const next = waiting.find(other => other.session.id === session.id && other.at > at);
		const traces = {...found, prompts: found.prompts.filter(prompt => prompt.at < (next?.at ?? Infinity))};
		const writer = writerOf(turn, traces);
		if (writer) return this.#noted.push(observeTurn(turn, writer)) > 0;
		if (!next && performance.now() - turn.noticedAt < longestWait[live.format]) return false;

		// A turn that no channel sent moves the time again as it ends.
		const prompt = traces.prompts.at(-1);
		const earlier = prompt && writerOfPrompt(prompt, turn, traces);
		const isOwnTurn = (event: Observation) =>
			event.kind === 'turn' && event.sessionKey === session.key && event.occurredAt === since;
		if (!earlier || earlier.via === 'channel') this.#noted.push(observeTurn(turn, undefined));
		else if (![...this.events, ...this.#noted].some(isOwnTurn)) this.#noted.push(observeTurn(turn, earlier));
		return true;
	}
}
