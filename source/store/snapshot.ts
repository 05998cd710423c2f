import type {Config} from '../config/config.js';
import type {Location} from '../config/files/locate.js';
import type {Connection} from '../model/connection.js';
import type {ObservedEvent} from '../model/observe.js';
import type {Problem} from '../model/problem.js';
import type {Session} from '../model/session.js';
import {Cache} from '../util/derived.js';
import {Failure} from '../util/failure.js';
import {readClock, type Input, type Moment} from '../util/inputs.js';
import type {Gateway} from './install/gateway.js';
import type {Release} from './install/release.js';
import type {ZoneSource} from './install/time-zone.js';
import type {AgentStore, Store} from './sessions/agent-store.js';
import type {LiveReaders, SharedFacts, SharedStore} from './shared/shared-store.js';

/** What is known of a state directory as a whole. */
export type DirectoryFacts = {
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
	readonly rejectedConfig: Config | undefined;
	/** Set when only one agent is read. */
	readonly agentId: string | undefined;
	/** Newest `updatedAt` first. */
	readonly sessions: readonly Session[];
	/** False while rows are still being loaded. */
	readonly complete: boolean;
	readonly observed: readonly ObservedEvent[];
	readonly problems: readonly Problem[];
};

/** A state directory at one moment. Only what is under `live`, here and in each store, reads the files when called. */
export type Snapshot = DirectoryFacts & {
	readonly now: number;
	readonly stores: readonly Store[];
	/** The small tables of the shared database. Using one that could not be read throws its failure. */
	readonly shared: SharedFacts;
	readonly live: LiveReaders;
	readonly moment: Moment;
	readonly cache: Cache;
	/** The same directory at another time, paused, or under another config. */
	with(changes: Partial<DirectoryFacts & Pick<Moment, 'now' | 'isPaused'>>): Snapshot;
};

export type Directory = {
	readonly facts: Input<DirectoryFacts & {readonly agentStores: readonly AgentStore[]}>;
	readonly shared: SharedStore;
	/** Unset for a single reading, in which each snapshot has its own. */
	readonly cache?: Cache;
};

/** An object with a field for each key of an input, where using a field records the dependency. */
function viewOf<Values>(input: Input<Values>, moment: Moment): Values {
	const view = {};
	for (const key of input.latest.keys() as Iterable<keyof Values & string>) {
		const value = moment.values.get(input)?.get(key);
		const failure = value instanceof Failure ? value : undefined;
		function get() {
			input.track(key);
			if (failure) throw failure;
			return value;
		}
		Object.defineProperty(view, key, {enumerable: true, get});
	}
	return view as Values;
}

export function snapshotAt(directory: Directory, moment: Moment): Snapshot {
	const {facts, shared, cache = new Cache(false)} = directory;
	let stores: readonly Store[] | undefined;
	const view = viewOf(facts, moment);
	const revised: Snapshot['with'] = ({now = moment.now, isPaused = moment.isPaused, ...changes}) => {
		const values = new Map(moment.values);
		const frozen = values.get(facts);
		if (frozen) values.set(facts, frozen.with(changes));
		return snapshotAt(directory, {values, now, isPaused});
	};
	return Object.defineProperties(view, {
		now: {get: () => readClock(moment)},
		stores: {
			get() {
				const {agentStores} = view;
				return (stores ??= agentStores.map(store => store.at(moment)));
			},
		},
		shared: {value: viewOf(shared.facts, moment)},
		live: {value: viewOf(shared.live, moment)},
		moment: {value: moment},
		cache: {value: cache},
		with: {value: revised},
	}) as never;
}
