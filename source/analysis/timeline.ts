import type {SignalEvent} from '../model/signals/events.js';
import type {Snapshot} from '../store/snapshot.js';
import {findSession, storeOf} from './lookup.js';
import {marked, type MarkedEntry} from './timeline-marks.js';

export type TimelineEntry =
	(MarkedEntry & {readonly source: 'transcript'}) | (SignalEvent & {readonly source: 'signal'; readonly at: number});

const signalsPerPage = 200;

function* signalsBackwards({live}: Snapshot, key: string, agentId: string): Generator<TimelineEntry, undefined> {
	const log = live.signals;
	for (let before: number | undefined = Infinity; log && before !== undefined;) {
		const page = log.before(before, signalsPerPage, {key, agentId});
		for (const event of page) yield {...event, source: 'signal', at: event.occurredAt};
		before = page.at(signalsPerPage - 1)?.sequence;
	}
}

/** A session's transcript and signals in one order, newest first. It reads only as far as it is iterated. */
export function* timelineBackwards(
	snapshot: Snapshot,
	agentId: string,
	key: string,
): Generator<TimelineEntry, undefined> {
	const signals = signalsBackwards(snapshot, key, agentId);
	let signal = signals.next().value;
	const transcript = storeOf(snapshot, agentId)?.live?.transcript(key);
	for (const entry of marked(snapshot, findSession(snapshot, key, agentId), transcript ?? [])) {
		for (; signal && signal.at >= entry.at; signal = signals.next().value) yield signal;
		yield {...entry, source: 'transcript'};
	}
	if (signal) yield signal;
	yield* signals;
}

/** The entry with its message text cut to a length, or with none for a length of zero. */
export function withTextUpTo(entry: TimelineEntry, length: number): TimelineEntry {
	if (entry.source === 'signal' || !entry.text || entry.text.length <= length) return entry;
	// A slice would keep the whole text alive behind it.
	return {...entry, text: length > 0 ? `${structuredClone(entry.text.slice(0, length))}…` : undefined};
}
