import type {CleanupOptions} from '../analysis/cleanup.js';
import type {Session} from '../model/session.js';
import type {ReaderOptions} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';

export type SessionAction = 'reset' | 'pin' | 'unpin' | 'archive';

export type Request =
	| {readonly kind: SessionAction; readonly agentId: string; readonly key: string}
	| {readonly kind: 'enforce'; readonly options: CleanupOptions};

/** One change to one agent's store, ready to make. */
export type Call = {
	readonly agentId: string;
	/** The exact command. The demo has none. */
	readonly words?: readonly string[];
	readonly run: () => Promise<void>;
};

/** Makes changes: the `openclaw` command, or the demo's gateway. Planning a call refuses one that is not safe. */
export type Executor = {
	sessionCall(snapshot: Snapshot, kind: SessionAction, session: Session): Call;
	cleanupCall(snapshot: Snapshot, agentId: string, options: CleanupOptions): Call;
	/** The options that a cleanup of this store can really honour. */
	cleanupOptions(snapshot: Snapshot, agentId: string, options: CleanupOptions): CleanupOptions;
	/** Refuses unless it can be trusted with this store. */
	checkVersion(snapshot: Snapshot): Promise<void>;
};

/** Everything an action needs from its surroundings. */
export type ActionContext = {
	readonly reader: ReaderOptions;
	readonly executor: Executor;
	readonly clock: () => number;
	readonly readOnly: boolean;
	/** The flags that make the screen differ from what is really there. */
	readonly whatIfs: readonly string[];
};

export const refusal = (code: string, cause: string): Failure => new Failure(code, `Refused: ${cause}`, 1);
