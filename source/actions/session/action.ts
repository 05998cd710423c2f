import type {TieKind, Tie} from '../../analysis/ties.js';
import type {Rules} from '../../model/releases.js';
import type {Session} from '../../model/session.js';
import type {Json} from '../../util/values.js';

/** A gateway method, with its parameters other than the session's key. */
export type Rpc = {
	readonly method: string;
	readonly params: Json;
	/** The two parts of a patch, which many sessions can share a call for. */
	readonly change?: Json;
	readonly guards?: Json;
};

/**
 * What an action does about one kind of tie. It refuses the session, given the ties' names, or it says for each what
 * happens. `ends` is what the store must show afterwards, and is unset where either result would be as planned.
 */
export type TieRule =
	{readonly refusal: (names: string) => string} | {readonly effect: (name: string) => string; readonly ends?: boolean};

export type TieRules = Partial<Record<TieKind, TieRule>>;

export const kindsIn = (rules: TieRules): TieKind[] => Object.keys(rules) as TieKind[];

/** A tie that an action reaches, with what the preview says of it. */
export type ReachedTie = Tie & {readonly effect: string; readonly ends?: boolean};

/** All that is particular to one action on a session. Its command, key, preview and check are made from this. */
export type SessionAction = {
	/** Its line in `--help`. */
	readonly summary: string;
	readonly key: {
		readonly name: string;
		readonly description: string;
		readonly hint?: string;
		/** Which of the actions that share a key it means. */
		readonly when?: (sessions: ReadonlyArray<Pick<Session, 'pinnedAt' | 'archivedAt'>>) => boolean;
	};
	/** A release rejects any parameter that it does not know, so the guards are chosen by release. */
	readonly rpc: (session: Session, rules: Rules) => Rpc;
	/** Why the gateway would refuse, or must not be asked. */
	readonly obstacle: (session: Session, rules: Rules, isRunning: () => boolean) => string | undefined;
	readonly consequences: (session: Session, rules: Rules, watches: () => number) => ReadonlyArray<string | false>;
	/** What else of the session's the gateway reaches. */
	readonly ties?: (rules: Rules) => TieRules;
	/** A message that arrives after the preview would be lost unseen, so it calls for a new preview. */
	readonly losesNewMessages?: boolean;
	/** Whether two readings of the row show that it happened. */
	readonly happened: (before: Session, after: Session | undefined) => boolean;
	/** Why nothing was done, for a reply that says so and is no error. */
	readonly declined?: (reply: Json) => string | undefined;
	/** The row is written only after the gateway has replied. */
	readonly showsLate?: boolean;
	/** The name of the action that takes it back. */
	readonly undoneBy?: string;
};

export const archived = ({archivedAt}: Session): string | undefined =>
	archivedAt === undefined ? undefined : 'the session is archived.';

export function patch(change: Json, {sessionId, lifecycleRevision}: Session, rules: Rules): Rpc {
	const guards = rules.patchTakesGuards
		? {expectedSessionId: sessionId, expectedLifecycleRevision: lifecycleRevision}
		: {};
	return {method: 'sessions.patch', params: {...change, ...guards}, change, guards};
}

export const refusesRun: TieRule = {refusal: () => 'the session is running. Wait for its run to end, or abort it.'};

export const releasesBinding: TieRule = {
	effect: chat => `The run-time binding of ${chat} is released, so that chat is routed by the config again.`,
	ends: true,
};

/** What the gateway holds only in memory, or leaves to its plugins. */
export const closesTheRest =
	'Any queued messages are dropped, any browser tabs and ACP sessions of its own are closed, and threads that a plugin bound to it are released.';
