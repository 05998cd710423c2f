import type {Config} from '../config/config.js';
import type {Location} from '../config/files/locate.js';
import type {Connection} from '../model/connection.js';
import type {Observation} from '../model/observe.js';
import type {Problem} from '../model/problem.js';
import type {Session} from '../model/session.js';
import {quietly} from './files/file-system.js';
import type {Gateway} from './install/gateway.js';
import type {Release} from './install/release.js';
import type {ZoneSource} from './install/time-zone.js';
import type {Store} from './sessions/agent-store.js';
import type {Transcripts} from './sessions/backend.js';
import type {SharedFacts} from './shared/shared-store.js';
import type {DatabaseHealth} from './sqlite/health.js';

/** An observation, numbered, with the place in the signal log at which it was made. */
export type ObservedEvent = Observation & {readonly serial: number; readonly afterSequence: number};

/** A state directory at one moment. Parts that did not change keep their identity from one snapshot to the next. */
export type Snapshot = {
	readonly location: Location;
	/** The state directory with its links resolved. */
	readonly realStateDir: string;
	readonly release: Release;
	readonly gateway: Gateway;
	/** What the running gateway has said, if it was asked. */
	readonly connection: Connection;
	/** The zone in which times are shown. It is the gateway's, unless that is unknown. */
	readonly zone: string;
	readonly zoneSource: ZoneSource;
	/** With the what-ifs of `--set`. */
	readonly config: Config;
	/** As it is on disk. While a running gateway rejects the file, both are its last good config. */
	readonly savedConfig: Config;
	/** The invalid file, with the what-ifs. Set only while `config` is the last good one. */
	readonly rejectedConfig?: Config;
	/** Set when only one agent is read. */
	readonly agentId?: string;
	readonly stores: readonly Store[];
	/** Newest `updatedAt` first. */
	readonly sessions: readonly Session[];
	/** False while rows are still being loaded. */
	readonly complete: boolean;
	readonly shared: SharedFacts & {readonly path: string; readonly health: () => DatabaseHealth | undefined};
	readonly observed: readonly ObservedEvent[];
	readonly problems: readonly Problem[];
	/** Rises when a full rereading finds that something was written. Whatever was worked out before it may be stale. */
	readonly rereads: number;
	/** Set on a snapshot that is kept on screen while the stores move on. By agent. */
	readonly heldTranscripts?: ReadonlyMap<string, Transcripts | undefined>;
};

/** The snapshot with its transcripts ending where they do now. */
export const frozen = (snapshot: Snapshot): Snapshot => ({
	...snapshot,
	heldTranscripts: new Map(
		snapshot.stores.map(({agentId, queries}) => [agentId, quietly(() => queries?.transcriptsAsOfNow())]),
	),
});
