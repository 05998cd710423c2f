import {wasReset, type Session} from './session.js';

export type RowChange = {readonly before?: Session; readonly after?: Session};

/** Something the signal log leaves out, worked out from two readings of a row. */
export type Observation = {
	readonly kind: string;
	readonly agentId: string;
	readonly sessionKey: string;
	readonly occurredAt: number;
	readonly summary: string;
	readonly actorId?: string;
	/** Set for a message that was dropped or failed. One that reached no session has an empty key. */
	readonly arrivalId?: string;
};

/** An observation, numbered, with the place in the signal log at which it was made. */
export type ObservedEvent = Observation & {readonly serial: number; readonly afterSequence: number};

const failedStatuses = new Set(['failed', 'killed', 'timeout']);

/** All but turns, whose sender a row does not show; see `turns.ts`. */
export function observe({before, after}: RowChange, now: number): Observation[] {
	const row = after ?? before;
	if (!row) return [];
	const seen: Observation[] = [];
	const note = (kind: string, summary: string, occurredAt = now, actorId?: string) =>
		seen.push({kind, summary, occurredAt, actorId, agentId: row.agentId, sessionKey: row.key});

	if (!after) {
		note('deleted', 'session deleted');
		return seen;
	}
	if (!before) note('created', 'session created', after.sessionStartedAt);
	else if (wasReset(before, after)) note('reset', 'session reset', after.sessionStartedAt);

	if (!before) return seen;

	if (after.pinnedAt && !before.pinnedAt) note('pinned', 'session pinned', after.pinnedAt);
	if (before.pinnedAt && !after.pinnedAt) note('unpinned', 'session unpinned');
	if (after.archivedAt && !before.archivedAt) {
		note('archived', after.archiveReason ? `archived: ${after.archiveReason}` : 'session archived', after.archivedAt);
	}
	if (before.archivedAt && !after.archivedAt) note('restored', 'session restored from the archive');
	if ((after.compactionCount ?? 0) > (before.compactionCount ?? 0)) note('compacted', 'session compacted');
	if (after.status !== before.status && failedStatuses.has(after.status ?? '')) {
		note('turn_failed', `turn ended: ${after.status ?? ''}`, after.endedAt);
	}
	return seen;
}
