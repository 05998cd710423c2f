import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {lastTouchedVersion} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import type {Environment, Location} from '../config/files/locate.js';
import {isGatewayRunning, unasked, type Connection} from '../model/connection.js';
import type {Observation} from '../model/observe.js';
import {rulesFor} from '../model/releases.js';
import {usageError} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {systemZone} from '../util/zone.js';
import {isMissing, realPath} from './files/file-system.js';
import {ConfigWatch} from './install/config-watch.js';
import {admit, discoverStores, type StorePlace, type Territory} from './install/discover.js';
import {probeGateway, type Gateway} from './install/gateway.js';
import {detectRelease} from './install/release.js';
import {gatewayZone, withOffset, type Zone} from './install/time-zone.js';
import {Observer} from './observer.js';
import {configProblem, storeProblem} from './problems.js';
import {SharedStore} from './shared/shared-store.js';
import {snapshotAt, type Directory, type Snapshot} from './snapshot.js';
import type {Problem} from '../model/problem.js';
import {KnownSecrets} from './known-secrets.js';
import {Cache} from '../util/derived.js';
import {Input} from '../util/inputs.js';
import {AgentStores} from './sessions/agent-stores.js';

export type ReaderOptions = {
	readonly location: Location;
	readonly env: Environment;
	readonly agentId?: string;
	readonly release?: string;
	readonly zone?: string;
	readonly edits?: readonly Edit[];
	readonly outsideStores?: boolean;
	/** The time to stamp on observations that have none of their own. */
	readonly clock?: () => number;
	/** The reader stays open, and has to notice every change. One reading for a command does without. */
	readonly follows?: boolean;
};

/** Reads a state directory, and afterwards only what has changed in it. */
export class StateReader {
	readonly #facts: Directory['facts'] = new Input();
	readonly #cache?: Cache;
	readonly #shared: SharedStore;
	readonly #stores: AgentStores;
	readonly #observer = new Observer();
	readonly #secrets = new KnownSecrets();
	readonly #openedAt: number;
	readonly #existed: boolean;
	readonly #config: ConfigWatch;
	#gateway: Gateway = {state: 'down'};
	#connection = unasked;
	#zone: Zone = {zone: systemZone, zoneSource: 'host'};
	#discoveryProblem?: Problem;
	#isRereadDue = false;
	#hasPolled = false;
	#hasRescanned = false;
	#hasLoaded = false;
	#snapshot?: Snapshot;

	/** `patience` is how long a read may wait for a lock, or for a write to end. */
	constructor(
		readonly options: ReaderOptions,
		patience: number,
	) {
		const {location, agentId, follows = false} = options;
		const {hide} = this.#secrets;
		this.#cache = follows ? new Cache(true) : undefined;
		this.#openedAt = this.#now();
		this.#shared = new SharedStore(location.stateDir, patience, hide);
		this.#stores = new AgentStores({
			...{patience, hide, follows, audit: this.#shared.auditSenders, admit: this.#admit},
			prefersJson: () => {
				const {startedBy, isMigratedSince} = this.#shared.install;
				return startedBy !== undefined && !isMigratedSince && rulesFor(startedBy).store === 'json';
			},
		});
		this.#config = new ConfigWatch(location, options.env, options.edits ?? []);
		this.#existed = !isMissing(location.stateDir);
		this.#facts.update({location, agentId, realStateDir: realPath(location.stateDir)});
		this.poll();
	}

	get isRereadDue(): boolean {
		return this.#isRereadDue;
	}

	get needsRescan(): boolean {
		return this.#isRereadDue || this.#stores.all.some(store => store.needsRescan);
	}

	/** Rises when a poll finds that a store was written, whatever was written to it. */
	get commits(): number {
		return this.#stores.all.reduce((sum, store) => sum + store.commits, this.#shared.commits);
	}

	/** The folders in which a change is worth a poll. */
	get folders(): string[] {
		const {stateDir, configPath} = this.options.location;
		const shared = [path.join(stateDir, 'agents'), path.dirname(this.#shared.path), path.dirname(configPath)];
		return [...shared, ...this.#stores.all.flatMap(store => store.folders)];
	}

	/** Notices changes and reads the likeliest ones. Given the folders that had file events, it skips the other stores. */
	poll(woken?: ReadonlySet<string>): void {
		const isConfigNew = this.#config.poll() || !this.#hasPolled;
		if (isConfigNew) this.#learnSecrets();
		const changes = [isConfigNew, this.#probeGateway()];
		if (this.#shared.poll(this.#admit)) changes.push(true, this.#probeGateway());
		changes.push(this.#stores.poll(changes.includes(true) ? undefined : woken), this.#discover());
		this.#observeRows();
		const before = this.#config.configs;
		if (changes.includes(true)) this.#judge();
		this.#hasPolled = true;
		// The last good config may name other stores and secrets than the file does.
		if (before !== this.#config.configs && this.#config.configs.rejectedConfig) {
			this.#learnSecrets();
			this.poll();
		}
	}

	/** Has the next rescan look for the changes that a poll cannot see, too. */
	requestReread(): void {
		this.#isRereadDue = true;
	}

	/** Adds events that analysis has worked out. */
	observe(observations: readonly Observation[], isHistory: boolean): void {
		this.#observer.add(observations, this.#shared.live.read('signals'), isHistory);
	}

	/** Adds what the running gateway has said. */
	setConnection(connection: Connection): void {
		this.#connection = connection;
	}

	/** For a caller that saw a transcript file change, which a poll does not look at. */
	noticeFile(folder: string, name: string): void {
		for (const store of this.#stores.all) if (store.folder.path === folder) store.folder.notice(name);
	}

	/** Finishes what `poll` began: the rest of the rows at first, and later the changes far from the newest. */
	*rescan(): Task<void> {
		const [isReread, wasComplete] = [this.#isRereadDue, this.#stores.isComplete];
		this.#isRereadDue = false;
		if (this.options.follows && (isReread || !this.#hasRescanned)) this.#shared.reread();
		this.#hasRescanned = true;
		for (const store of this.#stores.all) {
			for (const task = store.rescan(isReread); !task.next().done;) {
				this.#observeRows();
				yield;
			}
		}
		this.#observeRows();
		if (!wasComplete) this.#judge();
	}

	/** It is the same object until something in it has changed. */
	snapshot(): Snapshot {
		const [facts, shared, stores] = [this.#facts, this.#shared, this.#stores];
		const {config, savedConfig, rejectedConfig} = this.#config.configs;
		const problems = [this.#discoveryProblem, shared.problem, ...stores.all.flatMap(store => store.problems)];
		facts.update({
			gateway: this.#gateway,
			connection: this.#connection,
			...withOffset(this.#zone, this.#connection.utcOffset),
			complete: stores.isComplete,
			problems: [...problems, configProblem(this.#config.file)].filter(problem => problem !== undefined),
		});
		// These keep their identity until they change, and are too large to compare.
		facts.setAll({config, savedConfig, rejectedConfig, agentStores: stores.all, sessions: stores.sessions});
		facts.set('observed', this.#observer.handOut());
		for (const store of stores.all) store.publish();
		const inputs = [facts, this.#secrets.revision, ...shared.inputs, ...stores.all.flatMap(store => store.inputs)];
		const last = this.#snapshot;
		if (last && inputs.every(input => input.freeze() === last.moment.values.get(input))) return last;
		const moment = {values: new Map(inputs.map(input => [input, input.freeze()])), now: this.#now(), isPaused: false};
		return (this.#snapshot = snapshotAt({facts, shared, cache: this.#cache}, moment));
	}

	close(): void {
		this.#shared.close();
		for (const store of this.#stores.all) store.close();
	}

	get #territory(): Territory {
		const {location, outsideStores = false} = this.options;
		return {location, followsOutside: outsideStores || location.isDefault || this.#gateway.state === 'up'};
	}

	readonly #admit = (file: string) => admit(this.#territory, file);

	#now(): number {
		return this.options.clock?.() ?? Date.now();
	}

	#learnSecrets(): void {
		const learned = [this.#config.file, this.#config.configs.savedConfig].map(config => this.#secrets.learn(config));
		if (!learned.includes(true)) return;
		for (const store of this.#stores.all) store.table.hideAgain();
		this.#shared.close();
	}

	/** Says whether the gateway's state has changed. */
	#probeGateway(): boolean {
		const before = this.#gateway;
		this.#gateway = probeGateway(this.options.location, this.options.env, this.#shared);
		return !isDeepStrictEqual(before, this.#gateway);
	}

	/** Says whether the list of stores has changed. */
	#discover(): boolean {
		const {agentId, location} = this.options;
		let places: StorePlace[];
		try {
			if (this.#existed && isMissing(location.stateDir))
				throw new Error(`${location.stateDir} was deleted, moved or unmounted.`);
			places = discoverStores(this.#territory, this.#config.configs.savedConfig.loaded, this.#shared.install.registry);
		} catch (error) {
			this.#discoveryProblem = storeProblem(path.join(location.stateDir, 'agents'), error);
			return false;
		}
		this.#discoveryProblem = undefined;
		const agentIds = places.map(place => place.agentId);
		if (agentId && !this.#hasPolled && !agentIds.includes(agentId))
			throw usageError(`There is no agent "${agentId}" here. The agents are: ${agentIds.join(', ')}.`);
		return this.#stores.moveTo(places.filter(place => !agentId || place.agentId === agentId));
	}

	/** Works out the release, the config that is in force under it, and the gateway's time zone. */
	#judge(): void {
		const {location, zone, release: flag} = this.options;
		const [shared, stores, gateway] = [this.#shared, this.#stores.all, this.#gateway];
		this.#facts.update({
			release: detectRelease(flag, shared.install, stores, lastTouchedVersion(this.#config.file.loaded)),
		});
		const {rules, source, version} = this.#facts.read('release');
		const {startedBy = version, lastBootAt = 0} = shared.install;
		// Under another release, the question is what a start of that one would do.
		const isRunning = isGatewayRunning(gateway.state) && (source !== 'flag' || startedBy === version);
		const awaitsImport =
			!rules.startImportsJson && stores.some(({backend}) => backend && backend.format !== rules.store);
		this.#config.judge(rules, isRunning ? lastBootAt : undefined, awaitsImport);
		const {config} = this.#config.configs;
		this.#zone = zone ? {zone, zoneSource: 'flag'} : gatewayZone({location, gateway, config, shared, stores});
	}

	#observeRows(): void {
		// Until the first load is done, a row that appears was there all along, and only its latest times can be news.
		this.#observer.note(this.#stores.takeChanges(), this.#now(), this.#hasLoaded ? -Infinity : this.#openedAt);
		this.#hasLoaded ||= this.#stores.isComplete;
		const liveOf = (agentId: string) => this.#stores.all.find(store => store.agentId === agentId)?.backend;
		this.#observer.publish(liveOf, this.#shared.live.read('signals'));
	}
}
