import type {ObservedEvent} from '../model/observe.js';
import type {SignalEvent} from '../model/signals/events.js';
import type {EventFilter} from '../store/shared/signal-log.js';
import type {Snapshot} from '../store/snapshot.js';
import {usageError} from '../util/failure.js';
import {requireKnownField} from '../util/filter-words.js';
import {fold} from '../util/values.js';

/** `stored` is a row of the signal log. `observed` was worked out from a session row that changed while we watched. */
export type StreamEvent = (SignalEvent & {readonly source: 'stored'}) | (ObservedEvent & {readonly source: 'observed'});

const serialsPerGap = 2 ** 24;
/** Each is a condition in SQL, which nests only so many. */
const mostWords = 100;

/** The log keeps its own order, and an observation falls in the gap where the log stood when it was made. */
export const placeOf = (event: StreamEvent): number =>
	event.source === 'stored' ? event.sequence : event.afterSequence + event.serial / serialsPerGap;

export function mergeStream(stored: readonly SignalEvent[], observed: readonly ObservedEvent[]): StreamEvent[] {
	return [
		...stored.map(event => ({...event, source: 'stored' as const})),
		...observed.map(event => ({...event, source: 'observed' as const})),
	].sort((a, b) => placeOf(a) - placeOf(b));
}

/** Reads `session:`, `kind:` and `actor:` words. A plain word may match any of the three. */
export function filterWords(query: string): EventFilter['words'] {
	const words = fold(query)
		.split(/\s+/)
		.map(word => {
			requireKnownField(word, ['session', 'kind', 'actor']);
			const [, field, text = ''] = /^(session|kind|actor):(.*)$/.exec(word) ?? [];
			return field ? {field: field as 'session' | 'kind' | 'actor', text} : {field: 'any' as const, text: word};
		});
	if (words.length > mostWords) throw usageError(`This filter may have at most ${mostWords} words.`);
	return words.filter(word => word.text);
}

function passes(event: ObservedEvent, {key, kinds, since = -Infinity, words = []}: EventFilter): boolean {
	if (
		(key ?? event.sessionKey) !== event.sessionKey ||
		kinds?.includes(event.kind) === false ||
		event.occurredAt < since
	)
		return false;
	const texts = {session: event.sessionKey, kind: event.kind, actor: event.actorId ?? ''};
	return words.every(({field, text}) =>
		fold(field === 'any' ? Object.values(texts).join(' ') : texts[field]).includes(text),
	);
}

/** The stored and observed events of a snapshot, read a few at a time from any place. */
export class EventStream {
	readonly #filter: EventFilter;

	constructor(
		private readonly snapshot: Snapshot,
		filter: EventFilter,
	) {
		this.#filter = {...filter, agentId: snapshot.agentId};
	}

	narrowed(filter: EventFilter): EventStream {
		return new EventStream(this.snapshot, {...this.#filter, ...filter});
	}

	/** The nearest events past a place, oldest first. */
	after(place: number, limit: number): StreamEvent[] {
		const stored = this.snapshot.live.signals?.after(Math.floor(place), limit, this.#filter) ?? [];
		return mergeStream(stored, this.#observed(other => other > place).slice(0, limit)).slice(0, limit);
	}

	/** The nearest events short of a place, oldest first. */
	before(place: number, limit: number): StreamEvent[] {
		if (limit <= 0) return [];
		const stored = this.snapshot.live.signals?.before(Math.ceil(place), limit, this.#filter) ?? [];
		return mergeStream(stored, this.#observed(other => other < place).slice(-limit)).slice(-limit);
	}

	/** The event at a place, or else the next, or else the last. */
	nearest(place: number): StreamEvent | undefined {
		const [next] = place === Infinity ? [] : this.after(place - 0.5 / serialsPerGap, 1);
		return next ?? this.before(place, 1)[0];
	}

	/** Up to `limit` events on each side of a place. The event at the place is the first of the later ones. */
	around(place: number, limit: number): {earlier: StreamEvent[]; later: StreamEvent[]} {
		const later = place === Infinity ? [] : this.after(place - 0.5 / serialsPerGap, limit);
		return {earlier: this.before(place, limit), later};
	}

	#observed(isWanted: (place: number) => boolean): ObservedEvent[] {
		return this.snapshot.observed
			.filter(event => isWanted(event.afterSequence + event.serial / serialsPerGap) && passes(event, this.#filter))
			.sort((a, b) => a.afterSequence - b.afterSequence);
	}
}
