import {isAbsent, logOf, nameFor, resolveSession} from '../analysis/lookup.js';
import {resolveKey} from '../analysis/resolve-key.js';
import {stepAt, type Step} from '../analysis/stepper.js';
import {EventStream, filterWords, mergeStream, placeOf, type StreamEvent} from '../analysis/stream.js';
import {changesSince} from '../model/signals/events.js';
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

const streamOf = ({snapshot}: Context, {key, filter = ''}: Narrowing) =>
	new EventStream(snapshot, {key, words: filterWords(filter)});

const idOf = (event: StreamEvent) => String(placeOf(event));

function pageAround(context: Context, narrowing: Narrowing, centre: number, span: number): EventPage {
	const {latestSequence, log} = context.snapshot.shared;
	const {observed, rereads} = context.snapshot;
	const inputs = [
		narrowing.key,
		narrowing.filter,
		centre,
		span,
		latestSequence,
		log,
		observed,
		rereads,
		context.snapshot.complete,
	];
	return context.remember('page', inputs, () => {
		const {earlier, later} = streamOf(context, narrowing).around(centre, span);
		const rows = [...earlier, ...later].map(event => ({id: idOf(event), ...named(context, event)}));
		const hasEarlier = earlier.length === span;
		const prunedUpTo = hasEarlier ? 0 : (log?.prunedUpTo(narrowing.key) ?? 0);
		return {rows, offset: 0, total: rows.length, hasEarlier, hasLater: later.length === span, prunedUpTo};
	});
}

export const events = (context: Context, {window, ...narrowing}: Narrowing & {readonly window: Window}): EventPage =>
	centredPage(
		context.remember,
		[narrowing.key, narrowing.filter],
		window,
		(centre, span) => pageAround(context, narrowing, Number(centre ?? Infinity), span),
		({event}, id) => placeOf(event) >= Number(id),
	);

type KindSearch = Narrowing & {readonly kinds: readonly string[]; readonly from: string; readonly by: 1 | -1};

/** The id of the nearest event of some kinds, forwards or back. */
export function nextEvent(context: Context, {kinds, from, by, ...narrowing}: KindSearch): string | undefined {
	const stream = streamOf(context, narrowing).narrowed({kinds});
	const [event] = by > 0 ? stream.after(Number(from), 1) : stream.before(Number(from), 1);
	return event && idOf(event);
}

/** The id of the event at a sequence, or of the first one at or after a time. */
export function eventAt(context: Context, {text, ...narrowing}: Narrowing & {readonly text: string}): string {
	const {snapshot, clock} = context;
	const stream = streamOf(context, narrowing);
	const [, hash, digits = ''] = /^(#?)(\d+)$/.exec(text.trim()) ?? [];
	const isTime = !digits || (!hash && digits.length >= shortestTime && Number(digits) > snapshot.shared.latestSequence);
	const event = isTime
		? stream.narrowed({since: parseMoment(text)(clock.now, clock.zone)}).after(0, 1)[0]
		: stream.nearest(Number(digits));
	if (!event) throw usageError(isTime ? 'No event at or after that time.' : 'There are no events.');
	return idOf(event);
}

export function step({snapshot}: Context, {sequence}: {readonly sequence: number}): Step | undefined {
	const {log} = snapshot.shared;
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
	{snapshot: {shared, observed, agentId}}: Context,
	{key, mark}: {readonly key?: string; readonly mark?: EventMark},
): {readonly events: readonly StreamEvent[]; readonly mark: EventMark} {
	const {sequence = shared.latestSequence, serial = 0} = mark ?? {};
	const stored = shared.log?.after(sequence, everything, {key, agentId, upTo: shared.latestSequence}) ?? [];
	const seen = observed.filter(event => event.serial > serial && (key ?? event.sessionKey) === event.sessionKey);
	return {
		events: mergeStream(stored, seen),
		mark: {sequence: shared.log ? shared.latestSequence : sequence, serial: observed.at(-1)?.serial ?? 0},
	};
}

/** What `session_status` would answer. */
export function changes({snapshot}: Context, {key: typed, since}: {readonly key: string; readonly since: number}) {
	const log = logOf(snapshot);
	const {key, agentId} = resolveKey(snapshot, typed);
	return changesSince(since, log?.head(key, agentId), (from, limit) => log?.after(from, limit, {key, agentId}) ?? []);
}

export const namesOf = (context: Context, {events: listed}: {readonly events: readonly StreamEvent[]}): NamedEvent[] =>
	listed.map(event => named(context, event));
