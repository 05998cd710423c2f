import {laneOf, type Arrival} from '../../model/messages/arrival.js';
import {longestWait} from '../../model/messages/turn.js';
import type {MessageRecords} from '../../store/shared/message-records.js';
import type {Snapshot} from '../../store/snapshot.js';
import {sameInputs} from '../../util/memo.js';
import {minute, second} from '../../util/units.js';
import {groupBy} from '../../util/values.js';
import {logOf} from '../lookup.js';
import {Gatherer} from './evidence.js';
import {openRequests} from './waiting.js';
import {journeyFrom, type Journey} from './journey.js';

const arrivalsPerStep = 50;
const mostKept = 5000;
/** Arrivals this close, up to this many, may compete for the same traces. */
const nearby = {time: 30 * second, count: 30};

type Kept = {readonly inputs: readonly unknown[]; readonly byId: Map<string, Journey>};

const kept = new WeakMap<MessageRecords, Kept>();

/** The journeys that have ended, for as long as what they were judged by stays the same. */
function keptFor(snapshot: Snapshot, records: MessageRecords, now: number): Kept['byId'] {
	const pairing = JSON.stringify([snapshot.shared.pairing?.stamp(), openRequests(snapshot, now).length]);
	const inputs = [
		pairing,
		snapshot.config,
		snapshot.stores,
		snapshot.gateway,
		snapshot.complete,
		snapshot.problems.length,
	];
	const known = kept.get(records);
	if (known && sameInputs(known.inputs, inputs)) return known.byId;
	const byId = new Map<string, Journey>();
	kept.set(records, {inputs, byId});
	return byId;
}

export function hasEnded({fate, stages}: Journey, now: number): boolean {
	const age = now - Math.max(...stages.map(({at = 0}) => at));
	return fate !== 'in-progress' && fate !== 'interrupted' && age > (fate === 'unknown' ? longestWait : minute);
}

const chatOf = (arrival: Arrival) => `${arrival.channel} ${arrival.accountId} ${laneOf(arrival).peer.id}`;

/** Where only one agent's store is read, a message with no known agent and no known fate may be another's. */
function isInScope({agentId}: Snapshot, {agentIds, fate}: Journey): boolean {
	return !agentId || (agentIds.length > 0 ? agentIds.includes(agentId) : fate !== 'unknown');
}

/** The journeys of arrivals that follow one another. */
export function journeysOf(snapshot: Snapshot, arrivals: readonly Arrival[], now: number): Journey[] {
	const {records} = snapshot.shared;
	const ingress = records?.ingress;
	if (!records || !ingress) return [];
	const ended = keptFor(snapshot, records, now);
	const journeys = new Map(arrivals.map(({id}) => [id, ended.get(id)]));
	const wanted = new Set(arrivals.filter(({id}) => !ended.has(id)));
	const [first, last] = [[...wanted][0], [...wanted].at(-1)];
	if (first && last) {
		const around = [
			...ingress.before(first.id, nearby.count).filter(({at}) => first.at - at <= nearby.time),
			...arrivals.slice(arrivals.indexOf(first), arrivals.indexOf(last) + 1),
			...ingress.after(last.id, nearby.count).filter(({at}) => at - last.at <= nearby.time),
		];
		const gatherer = new Gatherer(snapshot, records, now, first.at - nearby.time);
		const chats = [...groupBy(around, chatOf).values()].filter(chat => chat.some(arrival => wanted.has(arrival)));
		for (const evidence of chats.flatMap(chat => gatherer.ofChat(chat, arrival => wanted.has(arrival)))) {
			const journey = journeyFrom(snapshot, evidence);
			journeys.set(journey.id, journey);
			if (hasEnded(journey, now)) ended.set(journey.id, journey);
		}
	}
	for (const id of ended.keys()) {
		if (ended.size <= mostKept) break;
		ended.delete(id);
	}
	return [...journeys.values()]
		.filter(journey => journey !== undefined)
		.filter(journey => isInScope(snapshot, journey));
}

/** The journeys on one side of a place, nearest first, a few at a time. It reads only as far as it is iterated. */
export function* walk(snapshot: Snapshot, place: string, by: 1 | -1, now: number): Generator<Journey[], undefined> {
	// An unreadable database is an error, never an empty list.
	logOf(snapshot);
	const ingress = snapshot.shared.records?.ingress;
	for (let from: string | undefined = place; ingress && from !== undefined;) {
		const arrivals: Arrival[] = by > 0 ? ingress.after(from, arrivalsPerStep) : ingress.before(from, arrivalsPerStep);
		const journeys = journeysOf(snapshot, arrivals, now);
		yield by > 0 ? journeys : journeys.reverse();
		from = arrivals.length < arrivalsPerStep ? undefined : arrivals.at(by > 0 ? -1 : 0)?.id;
	}
}
