import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {lastTouchedVersion} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import type {Environment, Location} from '../config/files/locate.js';
import {isGatewayRunning, unasked, type Connection} from '../model/connection.js';
import type {Observation, RowChange} from '../model/observe.js';
import {newestRules, rulesFor} from '../model/releases.js';
import type {Session} from '../model/session.js';
import {usageError} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {systemZone} from '../util/zone.js';
import {isMissing, realPath} from './files/file-system.js';
import {ConfigWatch} from './install/config-watch.js';
import {admit, discoverStores, type StorePlace, type Territory} from './install/discover.js';
import {probeGateway, type Gateway} from './install/gateway.js';
import {detectRelease, type Release} from './install/release.js';
import {gatewayZone, withOffset, type Zone} from './install/time-zone.js';
import {Observer} from './observer.js';
import {configProblem, storeProblem} from './problems.js';
import {AgentStore} from './sessions/agent-store.js';
import {withChanges} from './sessions/session-list.js';
import {SharedStore} from './shared/shared-store.js';
import type {Snapshot} from './snapshot.js';
import type {Problem} from '../model/problem.js';
import {KnownSecrets} from './known-secrets.js';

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
};

/** Reads a state directory, and afterwards only what has changed in it. */
export class StateReader {
	readonly #shared: SharedStore;
	readonly #observer = new Observer();
	readonly #secrets = new KnownSecrets();
	readonly #openedAt: number;
	readonly #existed: boolean;
	readonly #config: ConfigWatch;
	#stores: AgentStore[] = [];
	#gateway: Gateway = {state: 'down'};
	#connection = unasked;
	#release: Release = {version: newestRules.version, rules: newestRules, source: 'assumed'};
	#discoveryProblem?: Problem;
	#sessions: readonly Session[] = [];
	#unmerged: RowChange[] = [];
	#zone: Zone = {zone: systemZone, zoneSource: 'host'};
	#isRereadDue = false;
	#rereads = 0;
	#rereadStamp = '';
	#hasPolled = false;
	#hasLoaded = false;
	#snapshot?: Snapshot;

	/** `patience` is how long a read may wait for a lock, or for a write to end. */
	constructor(
		readonly options: ReaderOptions,
		private readonly patience: number,
	) {
		this.#openedAt = this.#now();
		this.#shared = new SharedStore(options.location.stateDir, patience, this.#secrets.hide);
		this.#config = new ConfigWatch(options.location, options.env, options.edits ?? []);
		this.#existed = !isMissing(options.location.stateDir);
		this.poll();
	}

	get isRereadDue(): boolean {
		return this.#isRereadDue;
	}

	get needsRescan(): boolean {
		return this.#isRereadDue || this.#stores.some(store => store.needsRescan);
	}

	/** Rises when a poll finds that a store was written, whatever was written to it. */
	get commits(): number {
		return this.#stores.reduce((sum, store) => sum + store.commits, this.#shared.commits);
	}

	/** The folders in which a change is worth a poll. */
	get folders(): string[] {
		const files = this.#stores.flatMap(({place}) => [place.sqlitePath, place.jsonPath]);
		const agents = path.join(this.options.location.stateDir, 'agents');
		return [agents, ...[this.#shared.path, this.options.location.configPath, ...files].map(file => path.dirname(file))];
	}

	/** Notices changes and reads the likeliest ones. It is cheap enough to call many times a second. */
	poll(): void {
		const {location, env} = this.options;
		const gateway = probeGateway(location, env, this.#shared);
		const isConfigNew = this.#config.poll();
		if (isConfigNew || !this.#hasPolled) this.#learnSecrets();
		const changes = [this.#setGateway(gateway), isConfigNew];
		if (this.#shared.poll(file => admit(this.#territory, file))) {
			changes.push(true, this.#setGateway(probeGateway(location, env, this.#shared)));
		}
		changes.push(this.#discover(), ...this.#stores.map(store => store.readRecent()));
		const hasChanged = changes.includes(true) || !this.#hasPolled;
		this.#collect(!hasChanged);
		const before = this.#config.configs;
		if (hasChanged) this.#judge();
		// The last good config may name other stores and secrets than the file does.
		if (before !== this.#config.configs && this.#config.configs.rejectedConfig) {
			this.#learnSecrets();
			if (this.#discover()) this.#judge();
			this.#collect(true);
		}
		this.#hasPolled = true;
	}

	/** Has the next rescan look for the changes that give no cheap sign, too. */
	requestReread(): void {
		this.#isRereadDue = true;
	}

	/** Adds events that analysis has worked out. */
	observe(observations: readonly Observation[], isHistory: boolean): void {
		this.#observer.add(observations, this.#shared.facts, isHistory);
		this.#snapshot = undefined;
	}

	/** Adds what the running gateway has said. */
	setConnection(connection: Connection): void {
		if (isDeepStrictEqual(connection, this.#connection)) return;
		this.#connection = connection;
		this.#snapshot = undefined;
	}

	/** For a caller that saw a transcript file change, which a poll does not look at. */
	noteTranscriptWrite(): void {
		this.#snapshot = undefined;
	}

	/** Finishes what `poll` began: the rest of the rows at first, and later the changes far from the newest. */
	*rescan(): Task<void> {
		const isReread = this.#isRereadDue;
		this.#isRereadDue = false;
		const written = isReread ? this.#stores.filter(store => store.isWritten && store.queries) : [];
		for (const store of this.#stores.filter(item => item.needsRescan || written.includes(item))) {
			const before = [store.isLoaded, store.problems];
			for (const task = store.rescan(written.includes(store)); !task.next().done;) {
				this.#collect(true);
				yield;
			}
			this.#collect(isDeepStrictEqual(before, [store.isLoaded, store.problems]));
			if (!before[0]) this.#judge();
		}
		if (isReread) yield* this.#rereadFiles();
	}

	snapshot(): Snapshot {
		if (this.#snapshot) return this.#snapshot;
		const {location, agentId} = this.options;
		this.#sessions = withChanges(this.#sessions, this.#unmerged.splice(0));
		const problems = [
			this.#discoveryProblem,
			this.#shared.problem,
			...this.#stores.flatMap(store => store.problems),
			configProblem(this.#config.file),
		];
		return (this.#snapshot = {
			location,
			realStateDir: realPath(location.stateDir),
			agentId,
			release: this.#release,
			gateway: this.#gateway,
			connection: this.#connection,
			...withOffset(this.#zone, this.#connection.utcOffset),
			...this.#config.configs,
			stores: this.#stores,
			sessions: this.#sessions,
			complete: this.#isComplete(),
			shared: {...this.#shared.facts, path: this.#shared.path, health: () => this.#shared.health()},
			observed: this.#observer.handOut(),
			rereads: this.#rereads,
			problems: problems.filter(problem => problem !== undefined),
		});
	}

	close(): void {
		this.#shared.close();
		for (const store of this.#stores) store.close();
	}

	get #territory(): Territory {
		const {location, outsideStores = false} = this.options;
		return {location, followsOutside: outsideStores || location.isDefault || this.#gateway.state === 'up'};
	}

	*#rereadFiles(): Task<void> {
		const {cursors} = this.#shared.facts;
		const stamps = [this.#shared.reread()];
		for (const store of this.#stores) stamps.push(yield* store.filesStamp());
		const stamp = stamps.join('\n');
		if (stamp === this.#rereadStamp && cursors === this.#shared.facts.cursors) return;
		this.#rereadStamp = stamp;
		this.#rereads++;
		this.#snapshot = undefined;
	}

	#learnSecrets(): void {
		const learned = [this.#config.file, this.#config.configs.savedConfig].map(config => this.#secrets.learn(config));
		if (!learned.includes(true)) return;
		for (const store of this.#stores) store.table.hideAgain();
		this.#rereads++;
	}

	#isComplete(): boolean {
		return this.#stores.every(
			store => store.isLoaded || (!store.needsRescan && store.problems.length > 0 && !store.queries),
		);
	}

	#now(): number {
		return this.options.clock?.() ?? Date.now();
	}

	#setGateway(gateway: Gateway): boolean {
		if (isDeepStrictEqual(gateway, this.#gateway)) return false;
		this.#gateway = gateway;
		return true;
	}

	#wantedPlaces(): StorePlace[] {
		const {agentId, location} = this.options;
		if (this.#existed && isMissing(location.stateDir))
			throw new Error(`${location.stateDir} was deleted, moved or unmounted.`);
		const places = discoverStores(
			this.#territory,
			this.#config.configs.savedConfig.loaded,
			this.#shared.facts.registry,
		);
		if (agentId && !this.#hasPolled && !places.some(place => place.agentId === agentId)) {
			throw usageError(
				`There is no agent "${agentId}" here. The agents are: ${places.map(place => place.agentId).join(', ')}.`,
			);
		}
		return places.filter(place => !agentId || place.agentId === agentId);
	}

	#discover(): boolean {
		const before = this.#discoveryProblem?.message;
		let places = this.#stores.map(store => store.place);
		try {
			places = this.#wantedPlaces();
			this.#discoveryProblem = undefined;
		} catch (error) {
			this.#discoveryProblem = storeProblem(path.join(this.options.location.stateDir, 'agents'), error);
		}
		const kept = this.#stores.filter(store => places.some(place => isDeepStrictEqual(place, store.place)));
		const gone = this.#stores.filter(store => !kept.includes(store));
		const changes: RowChange[] = [];
		for (const store of gone) {
			store.table.keepOnly(() => false);
			for (const change of store.table.takeChanges()) changes.push(change);
			store.close();
		}
		this.#take(changes);
		const stores = places.map(place => kept.find(store => store.agentId === place.agentId) ?? this.#open(place));
		const isSame = stores.length === this.#stores.length && stores.every((store, at) => store === this.#stores[at]);
		if (!isSame) this.#stores = stores;
		return !isSame || before !== this.#discoveryProblem?.message;
	}

	#open(place: StorePlace): AgentStore {
		return new AgentStore(place, {
			patience: this.patience,
			audit: this.#shared.audit,
			hide: this.#secrets.hide,
			admit: file => admit(this.#territory, file),
			prefersJson: () => {
				const {startedBy, isMigratedSince} = this.#shared.facts;
				return startedBy !== undefined && !isMigratedSince && rulesFor(startedBy).store === 'json';
			},
		});
	}

	#judge(): void {
		const touchedBy = lastTouchedVersion(this.#config.file.loaded);
		const release = detectRelease(this.options.release, this.#shared.facts, this.#stores, touchedBy);
		if (!isDeepStrictEqual(release, this.#release)) this.#release = release;
		const {startedBy = release.version} = this.#shared.facts;
		// Under another release, the question is what a start of that one would do.
		const isOtherRelease = release.source === 'flag' && startedBy !== release.version;
		const isRunning = isGatewayRunning(this.#gateway.state) && !isOtherRelease;
		const {rules} = this.#release;
		const awaitsImport =
			!rules.startImportsJson && this.#stores.some(({queries}) => queries && queries.format !== rules.store);
		this.#config.judge(rules, isRunning ? (this.#shared.facts.lastBootAt ?? 0) : undefined, awaitsImport);
		const {location, zone} = this.options;
		const install = {
			location,
			gateway: this.#gateway,
			config: this.#config.configs.config,
			shared: this.#shared,
			stores: this.#stores,
		};
		this.#zone = zone ? {zone, zoneSource: 'flag'} : gatewayZone(install);
		this.#snapshot = undefined;
	}

	#take(changes: readonly RowChange[]): void {
		for (const change of changes) this.#unmerged.push(change);
		// Until the first load is done, a row that appears was there all along, and only its latest times can be news.
		this.#observer.note(changes, this.#now(), this.#hasLoaded ? -Infinity : this.#openedAt);
	}

	#collect(onlyIfChanged: boolean): void {
		const changes = this.#stores.flatMap(store => store.table.takeChanges());
		this.#take(changes);
		this.#hasLoaded ||= this.#isComplete();
		const queriesOf = (agentId: string) => this.#stores.find(store => store.agentId === agentId)?.queries;
		const hasNews = this.#observer.publish(queriesOf, this.#shared.facts);
		if (hasNews || changes.length > 0 || !onlyIfChanged) this.#snapshot = undefined;
	}
}
