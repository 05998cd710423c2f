import {isAbsent, logOf, nameFor, resolveSession} from '../analysis/lookup.js';
import {resolveKey} from '../analysis/resolve-key.js';
import {stepAt, type Step} from '../analysis/stepper.js';
import {EventStream, filterWords, mergeStream, placeOf, type StreamEvent} from '../analysis/stream.js';
import {changesSince} from '../model/signals/events.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {usageError} from '../util/failure.js';
import {parseMoment} from '../util/moment.js';
import type {Context} from './context.js';
import {centredPage, type Page, type Window} from './page.js';

type Narrowing = {readonly key?: string; readonly filter?: string};

export type NamedEvent = {readonly event: StreamEvent; readonly name: string};

const named = ({snapshot}: Context, event: StreamEvent): NamedEvent => ({
	event,
	name: nameFor(snapshot, event.sessionKey, event.agentId),
});

/** An event's id is its place in the stream. */
export type EventPage = Page<NamedEvent> & {readonly prunedUpTo: number};

const everything = Number.MAX_SAFE_INTEGER;
/** A number this long that is past the end of the log is a date or an epoch time. */
const shortestTime = 8;

const streamOf = (snapshot: Snapshot, {key, filter = ''}: Narrowing) =>
	new EventStream(snapshot, {key, words: filterWords(filter)});

const idOf = (event: StreamEvent) => String(placeOf(event));

const prunedUpToOf = derived(({live}: Snapshot, key: string | undefined) => live.signals?.prunedUpTo(key) ?? 0);

const eventsAround = derived((snapshot: Snapshot, narrowing: Narrowing, centre: number, span: number) =>
	streamOf(snapshot, narrowing).around(centre, span),
);

export function events(context: Context, {window, key, filter}: Narrowing & {readonly window: Window}): EventPage {
	const {snapshot} = context;
	const place = context.placeIn(`${key ?? ''}\n${filter ?? ''}`, () => ({key, filter, centre: window.id}));
	function pageAround(centre: string | undefined, span: number): EventPage {
		const {earlier, later} = eventsAround(snapshot, place, Number(centre ?? Infinity), span);
		const rows = [...earlier, ...later].map(event => ({id: idOf(event), ...named(context, event)}));
		const hasEarlier = earlier.length === span;
		const prunedUpTo = hasEarlier ? 0 : prunedUpToOf(snapshot, key);
		return {rows, offset: 0, total: rows.length, hasEarlier, hasLater: later.length === span, prunedUpTo};
	}
	return centredPage(place, window, pageAround, ({event}, id) => placeOf(event) >= Number(id));
}

type KindSearch = Narrowing & {readonly kinds: readonly string[]; readonly from: string; readonly by: 1 | -1};

/** The id of the nearest event of some kinds, forwards or back. */
export function nextEvent(context: Context, {kinds, from, by, ...narrowing}: KindSearch): string | undefined {
	const stream = streamOf(context.snapshot, narrowing).narrowed({kinds});
	const [event] = by > 0 ? stream.after(Number(from), 1) : stream.before(Number(from), 1);
	return event && idOf(event);
}

/** The id of the event at a sequence, or of the first one at or after a time. */
export function eventAt(context: Context, {text, ...narrowing}: Narrowing & {readonly text: string}): string {
	const {snapshot} = context;
	const stream = streamOf(context.snapshot, narrowing);
	const [, hash, digits = ''] = /^(#?)(\d+)$/.exec(text.trim()) ?? [];
	const isTime =
		!digits ||
		(!hash && digits.length >= shortestTime && Number(digits) > (snapshot.live.signals?.latestSequence() ?? 0));
	const event = isTime
		? stream.narrowed({since: parseMoment(text)(snapshot.now, snapshot.zone)}).after(0, 1)[0]
		: stream.nearest(Number(digits));
	if (!event) throw usageError(isTime ? 'No event at or after that time.' : 'There are no events.');
	return idOf(event);
}

export function step({snapshot}: Context, {sequence}: {readonly sequence: number}): Step | undefined {
	const log = snapshot.live.signals;
	const [event] = log?.after(sequence - 1, 1, {upTo: sequence}) ?? [];
	return log && event && stepAt(snapshot, log, event);
}

/** The key under which a typed one is logged. Every agent's `global` is one key there. */
export function loggedKey({snapshot}: Context, {key}: {readonly key: string}): {key: string; isAbsent: boolean} {
	const logged = snapshot.stores.some(store => store.get(key)) ? key : (resolveSession(snapshot, key)?.key ?? key);
	return {key: logged, isAbsent: isAbsent(snapshot, logged)};
}

export function storedEvents(
	{snapshot}: Context,
	{key, limit = everything}: {key?: string; limit?: number},
): StreamEvent[] {
	return mergeStream(logOf(snapshot)?.before(everything, limit, {key, agentId: snapshot.agentId}) ?? [], []);
}

/** How far the stored and the observed events have been read. */
export type EventMark = {readonly sequence: number; readonly serial: number};

/** With no mark, it gives only the present one. */
export function eventsSince(
	{snapshot: {live, observed, agentId}}: Context,
	{key, mark}: {readonly key?: string; readonly mark?: EventMark},
): {readonly events: readonly StreamEvent[]; readonly mark: EventMark} {
	const upTo = live.signals?.latestSequence();
	const {sequence = upTo ?? 0, serial = 0} = mark ?? {};
	const stored = live.signals?.after(sequence, everything, {key, agentId, upTo}) ?? [];
	const seen = observed.filter(event => event.serial > serial && (key ?? event.sessionKey) === event.sessionKey);
	return {events: mergeStream(stored, seen), mark: {sequence: upTo ?? sequence, serial: observed.at(-1)?.serial ?? 0}};
}

/** What `session_status` would answer. */
export function changes({snapshot}: Context, {key: typed, since}: {readonly key: string; readonly since: number}) {
	const log = logOf(snapshot);
	const {key, agentId} = resolveKey(snapshot, typed);
	return changesSince(since, log?.head(key, agentId), (from, limit) => log?.after(from, limit, {key, agentId}) ?? []);
}

export const namesOf = (context: Context, {events: listed}: {readonly events: readonly StreamEvent[]}): NamedEvent[] =>
	listed.map(event => named(context, event));
