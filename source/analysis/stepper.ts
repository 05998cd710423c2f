import {parentOf} from '../model/session.js';
import {exclusionOf, reachesParent, type Cursor, type Exclusion, type Position} from '../model/signals/cursor.js';
import {materialKinds, type SignalEvent} from '../model/signals/events.js';
import type {LiveSignals} from '../store/shared/signal-log.js';
import type {Snapshot} from '../store/snapshot.js';
import {findSession} from './lookup.js';
import {watchesBy, type Watch} from './watchers.js';

/**
 * `notified`, `held` (behind an open notice) and `settled` all mean the event reached the watcher.
 * `unknown`: it is at or below what the watcher has seen, and disk cannot tell whether the watch had begun.
 */
export type Reach = Exclusion | 'notified' | 'held' | 'settled' | 'unknown' | 'seeded' | 'stranded' | 'no-cursor';

export type Recipient = {
	readonly watcher: string;
	readonly reach: Reach;
	/** The cursor just after the event. Unset where the watch may not have begun by then. */
	readonly position?: Position;
	/** Disk holds only the latest position. An earlier one assumes that each notice was acknowledged before the next event. */
	readonly basis?: 'stored' | 'replayed';
};

export type Step = {
	readonly event: SignalEvent;
	readonly recipients: readonly Recipient[];
	/** The session's state version now. Just after the event it was the event's own sequence. */
	readonly stateVersion: number;
	readonly prunedUpTo: number;
};

const eventsPerPage = 50;

/** The last two events that moved the cursor, up to this one and above `start`, the later first. */
function lastMoves(log: LiveSignals, event: SignalEvent, {watcher, target}: Cursor, start: number): number[] {
	const moves: number[] = [];
	for (
		let before: number | undefined = event.sequence + 1;
		before !== undefined && before > start && moves.length < 2;
	) {
		const page: SignalEvent[] = log.before(before, eventsPerPage, {key: target, kinds: materialKinds});
		moves.push(...page.filter(item => item.sequence > start && !exclusionOf(item, watcher)).map(item => item.sequence));
		before = page.at(eventsPerPage - 1)?.sequence;
	}
	return moves;
}

function replay(log: LiveSignals, event: SignalEvent, cursor: Cursor, spawnedAt: number): Position {
	const {lastSeen, notified} = cursor;
	const start = event.sequence > lastSeen ? lastSeen : spawnedAt;
	const [material = start, previous = start] = lastMoves(log, event, cursor, start);
	if (material > lastSeen) return {lastSeen, notified: Math.min(notified, material), material};
	return {lastSeen: material === event.sequence ? previous : material, notified: material, material};
}

function reachOf(event: SignalEvent, {cursor, stranded}: Watch, isParent: boolean): Reach {
	const exclusion = exclusionOf(event, cursor.watcher);
	if (exclusion) return exclusion;
	// Any other watcher may have begun, or begun again, after the event.
	if (event.sequence <= cursor.lastSeen) return isParent && reachesParent(event.kind) ? 'settled' : 'unknown';
	if (stranded) return 'stranded';
	if (event.sequence > cursor.material) return 'no-cursor';
	return event.sequence > cursor.notified ? 'held' : 'notified';
}

function recipientOf(log: LiveSignals, event: SignalEvent, watch: Watch, parent: string | undefined): Recipient {
	const {cursor} = watch;
	const {watcher} = cursor;
	// No spawn seeds an ambient cursor, and looking for one would read a busy room's whole history.
	const spawns =
		cursor.provenance === 'ambient-group'
			? []
			: log.before(cursor.lastSeen + 1, 20, {key: cursor.target, kinds: ['child_spawned']});
	const spawnedAt = spawns.find(spawn => spawn.actorId === watcher)?.sequence;
	const isAfterSpawn = event.sequence >= (spawnedAt ?? Infinity);
	const isParent = isAfterSpawn || (spawnedAt === undefined && watcher === parent);
	const isOwnSpawn = event.kind === 'child_spawned' && event.actorId === watcher;
	const reach = isOwnSpawn ? 'seeded' : reachOf(event, watch, isParent);
	if (isOwnSpawn && !isAfterSpawn) return {watcher, reach};
	if (reach === 'unknown' || (event.sequence <= cursor.lastSeen && !isAfterSpawn)) return {watcher, reach};
	const hasMovedSince = event.sequence < cursor.material || (cursor.lastSeen >= event.sequence && reach !== 'seeded');
	return hasMovedSince
		? {watcher, reach, basis: 'replayed', position: replay(log, event, cursor, spawnedAt ?? 0)}
		: {watcher, reach, basis: 'stored', position: cursor};
}

/** One event with who heard of it. Only watchers that still have a cursor, and the parent, can be known. */
export function stepAt(snapshot: Snapshot, log: LiveSignals, event: SignalEvent): Step {
	const {sessionKey, agentId} = event;
	const parent = parentOf(findSession(snapshot, sessionKey, agentId));
	const recipients = watchesBy(snapshot, 'target', sessionKey).map(watch => recipientOf(log, event, watch, parent));
	if (parent && reachesParent(event.kind) && !recipients.some(recipient => recipient.watcher === parent)) {
		recipients.push({watcher: parent, reach: exclusionOf(event, parent) ?? 'no-cursor'});
	}
	const head = log.head(sessionKey, agentId);
	return {event, recipients, stateVersion: head?.lastSequence ?? 0, prunedUpTo: head?.prunedMaxSequence ?? 0};
}
