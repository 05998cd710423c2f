import {laneOf, type Arrival} from '../../model/messages/arrival.js';
import type {Snapshot} from '../../store/snapshot.js';
import {second} from '../../util/units.js';
import {groupBy} from '../../util/values.js';
import {logOf} from '../lookup.js';
import {Gatherer} from './evidence.js';
import {journeyFrom, type Journey} from './journey.js';
import {derived} from '../../util/derived.js';

const arrivalsPerStep = 50;
/** Arrivals this close, up to this many, may compete for the same traces. */
const nearby = {time: 30 * second, count: 30};

const chatOf = (arrival: Arrival) => `${arrival.channel} ${arrival.accountId} ${laneOf(arrival).peer.id}`;

/** Where only one agent's store is read, a message with no known agent and no known fate may be another's. */
function isInScope({agentId}: Snapshot, {agentIds, fate}: Journey): boolean {
	return !agentId || (agentIds.length > 0 ? agentIds.includes(agentId) : fate !== 'unknown');
}

/** The journeys of arrivals that follow one another. */
export function journeysOf(snapshot: Snapshot, arrivals: readonly Arrival[], now: number): Journey[] {
	const queue = snapshot.live.arrivals;
	const [first, last] = [arrivals[0], arrivals.at(-1)];
	if (!queue || !first || !last) return [];
	const around = [
		...queue.before(first.id, nearby.count).filter(({at}) => first.at - at <= nearby.time),
		...arrivals,
		...queue.after(last.id, nearby.count).filter(({at}) => at - last.at <= nearby.time),
	];
	const wanted = new Set(arrivals);
	const gatherer = new Gatherer(snapshot, now, first.at - nearby.time);
	return [...groupBy(around, chatOf).values()]
		.filter(chat => chat.some(arrival => wanted.has(arrival)))
		.flatMap(chat => gatherer.ofChat(chat, arrival => wanted.has(arrival)))
		.map(evidence => journeyFrom(snapshot, evidence))
		.filter(journey => isInScope(snapshot, journey))
		.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The next few journeys from a place, nearest first, and the place to go on from. */
const stepFrom = derived((snapshot: Snapshot, place: string, by: 1 | -1) => {
	const queue = snapshot.live.arrivals;
	const arrivals = (by > 0 ? queue?.after(place, arrivalsPerStep) : queue?.before(place, arrivalsPerStep)) ?? [];
	const journeys = journeysOf(snapshot, arrivals, snapshot.now);
	const next = arrivals.length < arrivalsPerStep ? undefined : arrivals.at(by > 0 ? -1 : 0)?.id;
	return {journeys: by > 0 ? journeys : journeys.reverse(), next};
});

/** The journeys on one side of a place, nearest first, a few at a time. It reads only as far as it is iterated. */
export function* walk(snapshot: Snapshot, place: string, by: 1 | -1): Generator<readonly Journey[], undefined> {
	// An unreadable database is an error, never an empty list.
	logOf(snapshot);
	for (let from: string | undefined = place; from !== undefined;) {
		const step: ReturnType<typeof stepFrom> = stepFrom(snapshot, from, by);
		yield step.journeys;
		from = step.next;
	}
}
