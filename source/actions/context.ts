import type {CleanupOptions} from '../analysis/cleanup.js';
import type {HideSecrets} from '../model/secrets.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import type {Json} from '../util/values.js';
import type {Rpc} from './session/action.js';
import type {SessionActionName} from './session/index.js';

export type Target = {readonly agentId: string; readonly key: string};

export type SessionRequest = {
	readonly kind: SessionActionName;
	readonly targets: readonly Target[];
	/** A target that the action does not apply to is left out, where it would otherwise refuse them all. */
	readonly leavesOut?: boolean;
};

export type Request = SessionRequest | {readonly kind: 'enforce'; readonly options: CleanupOptions};

export const mostTargets = 1000;

/** One change, ready to make. */
export type Call = {
	/** The exact command. The demo has none. */
	readonly words?: readonly string[];
	/** For quoting from its reply. */
	readonly hide?: HideSecrets;
	/** It gives the gateway's reply. The signal cuts it off. */
	readonly run: (signal?: AbortSignal) => Promise<Json>;
};

/** Makes changes: the `openclaw` command, or the demo's gateway. Planning a call refuses one that is not safe. */
export type Executor = {
	/** Refuses unless a call would reach this directory's gateway. */
	requireGateway(snapshot: Snapshot): unknown;
	gatewayCall(snapshot: Snapshot, rpc: Rpc): Call;
	cleanupCall(snapshot: Snapshot, agentId: string, options: CleanupOptions): Call;
	/** The options that a cleanup of this store can really honour. */
	cleanupOptions(snapshot: Snapshot, agentId: string, options: CleanupOptions): CleanupOptions;
	/** Refuses unless it is of the same release as this store. */
	checkVersion(snapshot: Snapshot, signal?: AbortSignal): Promise<void>;
};

/** Everything an action needs from its surroundings. */
export type ActionContext = {
	/** Reads the whole directory afresh, whatever is on screen. */
	readonly withFreshSnapshot: <T>(use: (snapshot: Snapshot) => T) => Promise<Awaited<T>>;
	readonly executor: Executor;
	readonly clock: () => number;
	readonly readOnly: boolean;
	/** The flags that make the screen differ from what is really there. */
	readonly whatIfs: readonly string[];
};

export const refusal = (code: string, cause: string): Failure => new Failure(code, `Refused: ${cause}`, 1);
