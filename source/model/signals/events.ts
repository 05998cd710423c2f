export type SignalEvent = {
	readonly sequence: number;
	readonly sessionKey: string;
	readonly agentId: string;
	readonly kind: string;
	readonly actorType: string;
	readonly actorId: string | null;
	readonly runId: string | null;
	readonly occurredAt: number;
	readonly summary: string;
	readonly payload: unknown;
};

/** A session's place in the log. Its `lastSequence` is the state version. */
export type Head = {readonly agentId: string; readonly lastSequence: number; readonly prunedMaxSequence: number};

export type StoredHead = Head & {readonly sessionKey: string; readonly updatedAt: number};

/** The kinds that notify watchers. Every other kind is only logged. */
export const materialKinds: readonly string[] = ['human_direct_message', 'goal_changed', 'upstream_missing'];

export const isMaterial = (kind: string): boolean => materialKinds.includes(kind);

export const changesPageSize = 200;

export type Changes = {
	readonly stateVersion: number;
	readonly events: readonly SignalEvent[];
	readonly truncated: boolean;
	readonly historyGap: boolean;
	readonly earliestAvailableSequence: number;
};

/** The answer of `session_status`. `after` reads the session's retained events above a sequence, ascending. */
export function changesSince(
	since: number,
	head: Head | undefined,
	after: (sequence: number, limit: number) => readonly SignalEvent[],
): Changes {
	const events = after(since, changesPageSize + 1);
	return {
		stateVersion: head?.lastSequence ?? 0,
		events: events.slice(0, changesPageSize),
		truncated: events.length > changesPageSize,
		historyGap: since < (head?.prunedMaxSequence ?? 0),
		earliestAvailableSequence: after(0, 1)[0]?.sequence ?? (head ? head.lastSequence + 1 : 0),
	};
}
