import {parseAgentKey} from '../keys.js';
import {isMaterial, type SignalEvent} from './events.js';

export type Position = {readonly lastSeen: number; readonly notified: number; readonly material: number};

export type Cursor = Position & {
	readonly watcher: string;
	readonly target: string;
	readonly provenance: string;
	readonly updatedAt: number;
	/** The watcher's database when the watch began. Only newer releases record it. */
	readonly storePath: string | null;
};

export type CursorState = 'caught-up' | 'pending' | 'frozen';

export const positionAt = (sequence: number): Position => ({
	lastSeen: sequence,
	notified: sequence,
	material: sequence,
});

/** A notice is owed exactly when material is above seen. The head says nothing about it. */
export function stateOf({lastSeen, notified, material}: Position): CursorState {
	if (material <= lastSeen) return 'caught-up';
	return notified < material ? 'frozen' : 'pending';
}

/** An open notice keeps its watermark; later events wait behind it. */
export const afterMaterialEvent = ({lastSeen, notified}: Position, sequence: number): Position => ({
	lastSeen,
	notified: notified === lastSeen ? sequence : notified,
	material: sequence,
});

export const afterAcknowledgement = ({notified, material}: Position): Position => ({
	lastSeen: notified,
	notified: material,
	material,
});

export const afterRestart = ({lastSeen, material}: Position): Position => ({lastSeen, notified: material, material});

export const noticeText = (target: string, lastSeen: number): string =>
	`Session "${target}" changed (other actor). Reconcile before acting: session_status sessionKey "${target}" changesSince ${lastSeen}.`;

export const canBeNotified = (watcher: string): boolean => parseAgentKey(watcher) !== undefined;

export type Exclusion = 'log-only' | 'not-an-agent-key' | 'self';

/** Why an event does not reach a watcher of its session, if it does not. */
export function exclusionOf(event: Pick<SignalEvent, 'kind' | 'actorId'>, watcher: string): Exclusion | undefined {
	if (!isMaterial(event.kind)) return 'log-only';
	if (!canBeNotified(watcher)) return 'not-an-agent-key';
	return event.actorId === watcher ? 'self' : undefined;
}

/** Human messages and goal changes also reach the session's parent, even one with no cursor. */
export const reachesParent = (kind: string): boolean => kind === 'human_direct_message' || kind === 'goal_changed';

/** How many of the events that a watcher is owed are looked up. */
export const mostOwedEvents = 200;
