import {day} from '../../util/units.js';
import {clamp, unique} from '../../util/values.js';
import {hasRoomMarker, mainKeyOf, parseAgentKey} from '../keys.js';
import type {Rules} from '../releases.js';
import {
	afterAcknowledgement,
	afterMaterialEvent,
	afterRestart,
	canBeNotified,
	exclusionOf,
	noticeText,
	positionAt,
	stateOf,
	type Cursor,
	type Position,
} from './cursor.js';
import type {StoredHead, SignalEvent} from './events.js';

export type Notice = {readonly watcher: string; readonly target: string; readonly text: string};
export type LoggedEvent = SignalEvent & {readonly dedupeKey: string | null};

/** The three tables, and the notices that wait in the gateway's memory. */
export type SignalState = {
	readonly lastSequence: number;
	readonly events: readonly LoggedEvent[];
	readonly heads: readonly StoredHead[];
	readonly cursors: readonly Cursor[];
	readonly notices: readonly Notice[];
};

export type Surroundings = {
	readonly rules: Rules;
	readonly now: number;
	/** The database that holds a watcher's session now. */
	readonly storeOf: (watcher: string) => string | null;
};

export type NewEvent = Pick<SignalEvent, 'sessionKey' | 'agentId' | 'kind' | 'actorType' | 'summary'> &
	Partial<Pick<LoggedEvent, 'actorId' | 'runId' | 'occurredAt' | 'payload' | 'dedupeKey'>> & {
		/** Watchers named by the event itself, as a parent is. */
		readonly parents?: readonly string[];
		readonly parentStoreUnknown?: boolean;
	};

export const emptySignals: SignalState = {lastSequence: 0, events: [], heads: [], cursors: [], notices: []};

const retention = 30 * day;
const mostEvents = 50_000;
const queueLength = 20;

const findCursor = (state: SignalState, watcher: string, target: string) =>
	state.cursors.find(cursor => cursor.watcher === watcher && cursor.target === target);

export const headOf = (state: SignalState, key: string, agentId: string): StoredHead | undefined =>
	state.heads.find(head => head.sessionKey === key && head.agentId === agentId);

const isStranded = (cursor: Cursor, {rules, storeOf}: Surroundings) =>
	rules.cursorStorePath && (cursor.storePath === null || cursor.storePath !== storeOf(cursor.watcher));

function putCursor(state: SignalState, cursor: Cursor): SignalState {
	const old = findCursor(state, cursor.watcher, cursor.target);
	return {...state, cursors: [...state.cursors.filter(other => other !== old), cursor]};
}

function seed(watcher: string, target: string, sequence: number, provenance: string, around: Surroundings): Cursor {
	const storePath = around.rules.cursorStorePath ? around.storeOf(watcher) : null;
	return {watcher, target, ...positionAt(sequence), provenance, storePath, updatedAt: around.now};
}

function queueNotice(state: SignalState, {watcher, target, lastSeen, provenance}: Cursor): SignalState {
	const text = noticeText(target, lastSeen);
	const isAbout = (notice: Notice) => notice.watcher === watcher && notice.target === target;
	if (state.notices.some(notice => isAbout(notice) && notice.text === text)) return state;
	const kept = provenance === 'ambient-group' ? state.notices.filter(notice => !isAbout(notice)) : state.notices;
	const overflow = kept.filter(notice => notice.watcher === watcher).at(-queueLength);
	return {...state, notices: [...kept.filter(notice => notice !== overflow), {watcher, target, text}]};
}

/** Moves a cursor, and queues the notice that it then owes. */
function move(state: SignalState, cursor: Cursor, position: Position, around: Surroundings): SignalState {
	const moved = {...cursor, ...position, updatedAt: around.now};
	const next = putCursor(state, moved);
	return stateOf(moved) === 'caught-up' || isStranded(moved, around) ? next : queueNotice(next, moved);
}

function seedSpawn(state: SignalState, event: LoggedEvent, parent: string, around: Surroundings): SignalState {
	const old = findCursor(state, parent, event.sessionKey);
	const provenance = old && !around.rules.cursorStorePath ? old.provenance : 'explicit';
	return putCursor(state, seed(parent, event.sessionKey, event.sequence, provenance, around));
}

function notify(state: SignalState, event: LoggedEvent, watcher: string, isParent: boolean, around: Surroundings) {
	if (exclusionOf(event, watcher)) return state;
	const old = findCursor(state, watcher, event.sessionKey);
	if (old && isParent && around.rules.cursorStorePath && old.storePath !== around.storeOf(watcher)) return state;
	const cursor = old ?? seed(watcher, event.sessionKey, 0, 'explicit', around);
	return move(state, cursor, afterMaterialEvent(cursor, event.sequence), around);
}

export function append(state: SignalState, input: NewEvent, around: Surroundings): SignalState {
	const {parents = [], parentStoreUnknown, ...fields} = input;
	const {now} = around;
	const sequence = state.lastSequence + 1;
	// A duplicate changes nothing but uses up a number, which is one way the sequence gets holes.
	if (input.dedupeKey && state.events.some(event => event.dedupeKey === input.dedupeKey)) {
		return {...state, lastSequence: sequence};
	}
	const event: LoggedEvent = {
		...fields,
		sequence,
		actorId: input.actorId ?? null,
		runId: input.runId ?? null,
		payload: input.payload ?? null,
		dedupeKey: input.dedupeKey ?? null,
		occurredAt: clamp(input.occurredAt ?? now, now - day, now),
	};
	const {sessionKey, agentId} = event;
	const old = headOf(state, sessionKey, agentId);
	const head = {
		sessionKey,
		agentId,
		lastSequence: sequence,
		prunedMaxSequence: old?.prunedMaxSequence ?? 0,
		updatedAt: now,
	};
	const heads = [...state.heads.filter(other => other !== old), head];
	let next: SignalState = {...state, lastSequence: sequence, events: [...state.events, event], heads};

	const asParent = parentStoreUnknown ? {...around, storeOf: () => null} : around;
	if (event.kind === 'child_spawned') {
		for (const parent of parents.filter(canBeNotified)) next = seedSpawn(next, event, parent, asParent);
		return next;
	}
	const watchers = state.cursors.filter(cursor => cursor.target === sessionKey).map(cursor => cursor.watcher);
	for (const watcher of unique([...parents, ...watchers])) {
		const isParent = parents.includes(watcher);
		next = notify(next, event, watcher, isParent, isParent ? asParent : around);
	}
	return next;
}

type Subject = {readonly sessionKey: string; readonly agentId: string};

export function spawn(
	state: SignalState,
	parent: string,
	child: Subject,
	runId: string,
	around: Surroundings,
): SignalState {
	const facts = {kind: 'child_spawned', actorType: 'agent', actorId: parent, summary: 'child session spawned', runId};
	return append(state, {...child, ...facts, dedupeKey: `child-spawned:${runId}`, parents: [parent]}, around);
}

export type Turn = Subject & {readonly actorType: string; readonly channel: string; readonly parent?: string};

/** A turn is logged only when a human sends it to a session that has a parent or a watcher. */
export function logTurn(state: SignalState, {channel, parent, ...turn}: Turn, around: Surroundings): SignalState {
	const isFollowed = parent !== undefined || state.cursors.some(cursor => cursor.target === turn.sessionKey);
	if (turn.actorType !== 'human' || !isFollowed) return state;
	const summary = `human message via ${channel}`;
	return append(state, {...turn, kind: 'human_direct_message', summary, parents: parent ? [parent] : []}, around);
}

function startWatch(state: SignalState, watcher: string, target: Subject, provenance: string, around: Surroundings) {
	if (watcher === target.sessionKey || !canBeNotified(watcher)) return undefined;
	const old = findCursor(state, watcher, target.sessionKey);
	if (old && !isStranded(old, around))
		return provenance === 'explicit' ? putCursor(state, {...old, provenance}) : state;
	const version = headOf(state, target.sessionKey, target.agentId)?.lastSequence ?? 0;
	return putCursor(state, seed(watcher, target.sessionKey, version, provenance, around));
}

/** An explicit watch. Returns nothing when the gateway refuses it. */
export function watch(
	state: SignalState,
	watcher: string,
	target: {readonly sessionKey: string; readonly agentId?: string},
	around: Surroundings,
): SignalState | undefined {
	const agentId = target.agentId ?? parseAgentKey(target.sessionKey)?.agentId ?? 'main';
	return startWatch(state, watcher, {...target, agentId}, 'explicit', around);
}

/** The watch that an agent's main session takes on a room. Returns nothing when the gateway refuses it. */
export const watchAmbiently = (state: SignalState, room: Subject, around: Surroundings): SignalState | undefined =>
	hasRoomMarker(room.sessionKey)
		? startWatch(state, mainKeyOf(room.agentId), room, 'ambient-group', around)
		: undefined;

export const dropNotices = (state: SignalState, watcher: string): SignalState => ({
	...state,
	notices: state.notices.filter(notice => notice.watcher !== watcher),
});

/** The watcher starts a turn, which drains its queue. */
export function acknowledge(state: SignalState, watcher: string, around: Surroundings): SignalState {
	const targets = unique(state.notices.filter(notice => notice.watcher === watcher).map(notice => notice.target));
	let next = dropNotices(state, watcher);
	for (const target of targets) {
		const cursor = findCursor(next, watcher, target);
		if (cursor && !isStranded(cursor, around)) next = move(next, cursor, afterAcknowledgement(cursor), around);
	}
	return next;
}

export const resetSession = (state: SignalState, key: string): SignalState => ({
	...dropNotices(state, key),
	cursors: state.cursors.filter(cursor => cursor.watcher !== key),
});

export function deleteSession(state: SignalState, {sessionKey, agentId}: Subject): SignalState {
	const isOther = (row: Subject) => row.sessionKey !== sessionKey || row.agentId !== agentId;
	const next = resetSession(state, sessionKey);
	return {
		...next,
		events: next.events.filter(isOther),
		heads: next.heads.filter(isOther),
		cursors: next.cursors.filter(cursor => cursor.target !== sessionKey),
	};
}

export function prune(state: SignalState, now: number): SignalState {
	const events = state.events.filter(event => event.occurredAt >= now - retention).slice(-mostEvents);
	const kept = new Set(events);
	const marks = new Map<string, number>();
	for (const event of state.events) {
		if (!kept.has(event)) marks.set(`${event.agentId} ${event.sessionKey}`, event.sequence);
	}
	const heads = state.heads.map(head => {
		const mark = marks.get(`${head.agentId} ${head.sessionKey}`) ?? 0;
		return mark > head.prunedMaxSequence ? {...head, prunedMaxSequence: mark, updatedAt: now} : head;
	});
	return {...state, events, heads, cursors: state.cursors.filter(cursor => cursor.updatedAt >= now - retention)};
}

export function restart(state: SignalState, exists: (key: string) => boolean, around: Surroundings): SignalState {
	let next: SignalState = {...state, notices: []};
	for (const cursor of state.cursors) {
		if (stateOf(cursor) !== 'caught-up' && exists(cursor.watcher))
			next = move(next, cursor, afterRestart(cursor), around);
	}
	return prune(next, around.now);
}

/** After `session.store` changes, the queued notices belong to stores that are no longer in use. */
export const moveStores = (state: SignalState): SignalState => ({...state, notices: []});
