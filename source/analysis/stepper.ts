import {parentOf} from '../model/session.js';
import {exclusionOf, reachesParent, type Exclusion, type Position} from '../model/signals/cursor.js';
import {materialKinds, type SignalEvent} from '../model/signals/events.js';
import type {SignalLog} from '../store/signal-log.js';
import type {Snapshot} from '../store/snapshot.js';
import {findSession} from './lookup.js';
import {watchesBy, type Watch} from './watchers.js';

/**
 * `notified`, `held` (behind an open notice) and `acknowledged` all mean the event reached the watcher.
 * `settled`: it is at or below what the watcher has seen, and disk cannot tell whether the watch had begun.
 */
export type Reach =
	| Exclusion
	| 'notified'
	| 'held'
	| 'acknowledged'
	| 'settled'
	| 'seeded'
	| 'not-yet-watching'
	| 'stranded'
	| 'no-cursor';

export type Recipient = {
	readonly watcher: string;
	readonly reach: Reach;
	/** The cursor just after the event. */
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

function replay(log: SignalLog, event: SignalEvent, {cursor}: Watch, start: number): Position {
	const reached = log
		.before(event.sequence + 1, 50, {key: cursor.target, kinds: materialKinds})
		.filter(earlier => earlier.sequence > start && !exclusionOf(earlier, cursor.watcher))
		.map(earlier => earlier.sequence);
	const [material = start, previous = start] = reached;
	if (material > cursor.lastSeen)
		return {lastSeen: cursor.lastSeen, notified: Math.min(cursor.notified, material), material};
	return {lastSeen: material === event.sequence ? previous : material, notified: material, material};
}

function reachOf(event: SignalEvent, {cursor, stranded}: Watch, spawnedAt: number | undefined): Reach {
	if (event.sequence === spawnedAt) return 'seeded';
	const exclusion = exclusionOf(event, cursor.watcher);
	if (exclusion) return exclusion;
	if (event.sequence <= cursor.lastSeen) return spawnedAt === undefined ? 'settled' : 'acknowledged';
	if (stranded) return 'stranded';
	if (event.sequence > cursor.material) return 'no-cursor';
	return event.sequence > cursor.notified ? 'held' : 'notified';
}

function recipientOf(log: SignalLog, event: SignalEvent, watch: Watch): Recipient {
	const {cursor} = watch;
	const {watcher} = cursor;
	// No spawn seeds an ambient cursor, and looking for one would read a busy room's whole history.
	const spawns =
		cursor.provenance === 'ambient-group'
			? []
			: log.before(cursor.lastSeen + 1, 20, {key: cursor.target, kinds: ['child_spawned']});
	const spawnedAt = spawns.find(spawn => spawn.actorId === watcher)?.sequence;
	if (event.sequence < (spawnedAt ?? 0)) return {watcher, reach: 'not-yet-watching'};
	const reach = reachOf(event, watch, spawnedAt);
	const hasMovedSince = event.sequence < cursor.material || (cursor.lastSeen >= event.sequence && reach !== 'seeded');
	return hasMovedSince
		? {watcher, reach, basis: 'replayed', position: replay(log, event, watch, spawnedAt ?? 0)}
		: {watcher, reach, basis: 'stored', position: cursor};
}

/** One event with who heard of it. Only watchers that still have a cursor, and the parent, can be known. */
export function stepAt(snapshot: Snapshot, log: SignalLog, event: SignalEvent): Step {
	const {sessionKey, agentId} = event;
	const recipients = watchesBy(snapshot, 'target', sessionKey).map(watch => recipientOf(log, event, watch));
	const parent = parentOf(findSession(snapshot, sessionKey, agentId));
	if (parent && reachesParent(event.kind) && !recipients.some(recipient => recipient.watcher === parent)) {
		recipients.push({watcher: parent, reach: exclusionOf(event, parent) ?? 'no-cursor'});
	}
	const head = log.head(sessionKey, agentId);
	return {event, recipients, stateVersion: head?.lastSequence ?? 0, prunedUpTo: head?.prunedMaxSequence ?? 0};
}
