import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import type {Edit} from '../config/edits.js';
import {judgeConfig, lastTouchedVersion, readConfigSource, reviseConfig, type Config} from '../config/load.js';
import type {Environment, Location} from '../config/locate.js';
import {usageError} from '../model/failure.js';
import {observe, type RowChange} from '../model/observe.js';
import {newestRules, rulesFor} from '../model/releases.js';
import type {Session} from '../model/session.js';
import type {Task} from '../model/task.js';
import {AgentStore} from './agent-store.js';
import {admit, discoverStores, type StorePlace, type Territory} from './discover.js';
import {fingerprintOf} from './files.js';
import {probeGateway, type Gateway} from './gateway.js';
import {storeProblem, type Problem} from './problems.js';
import {detectRelease, type Release} from './release.js';
import {withChanges} from './session-list.js';
import {SharedStore} from './shared-store.js';
import type {ObservedEvent, Snapshot} from './snapshot.js';
import {gatewayZone} from './time-zone.js';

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

const mostObserved = 2000;

/** Reads a state directory, and afterwards only what has changed in it. */
export class StateReader {
	readonly #shared: SharedStore;
	readonly #openedAt: number;
	#stores: AgentStore[] = [];
	#saved: Config;
	#config: Config;
	#configFiles: string;
	#gateway: Gateway = {state: 'down'};
	#release: Release = {version: newestRules.version, rules: newestRules, source: 'assumed'};
	#discoveryProblem?: Problem;
	#sessions: readonly Session[] = [];
	#unmerged: RowChange[] = [];
	#observed: readonly ObservedEvent[] = [];
	#hasLoaded = false;
	#snapshot?: Snapshot;

	/** `lockWait` is how long a read may block on a locked database. */
	constructor(
		readonly options: ReaderOptions,
		private readonly lockWait: number,
	) {
		this.#openedAt = this.#now();
		this.#shared = new SharedStore(options.location.stateDir, lockWait);
		this.#saved = judgeConfig(readConfigSource(options.location, options.env), newestRules);
		this.#config = reviseConfig(this.#saved, options.edits ?? []);
		this.#configFiles = this.#configFingerprint();
		this.poll();
	}

	get needsSweep(): boolean {
		return this.#stores.some(store => store.needsSweep);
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
		const changes = [this.#setGateway(gateway), this.#pollConfig()];
		if (this.#shared.poll(file => admit(this.#territory, file))) {
			changes.push(true, this.#setGateway(probeGateway(location, env, this.#shared)));
		}
		changes.push(this.#discover(), ...this.#stores.map(store => store.peek()));
		if (!changes.includes(true)) return;
		this.#collect();
		this.#judge();
	}

	/** Finishes what `poll` began: the rest of the rows at first, and later the changes far from the newest. */
	*sweep(): Task<void> {
		for (const store of this.#stores.filter(item => item.needsSweep)) {
			const before = [store.isLoaded, store.problems];
			for (const task = store.sweep(); !task.next().done;) {
				this.#collect(true);
				yield;
			}
			this.#collect(isDeepStrictEqual(before, [store.isLoaded, store.problems]));
		}
	}

	snapshot(): Snapshot {
		if (this.#snapshot) return this.#snapshot;
		const {location, agentId, zone} = this.options;
		this.#sessions = withChanges(this.#sessions, this.#unmerged.splice(0));
		const problems = [this.#discoveryProblem, this.#shared.problem, ...this.#stores.flatMap(store => store.problems)];
		return (this.#snapshot = {
			location,
			agentId,
			release: this.#release,
			gateway: this.#gateway,
			zone: zone ?? gatewayZone(this.#gateway, this.#config),
			config: this.#config,
			savedConfig: this.#saved,
			stores: this.#stores,
			sessions: this.#sessions,
			complete: this.#isComplete(),
			shared: {...this.#shared.facts, path: this.#shared.path, health: () => this.#shared.health()},
			observed: this.#observed,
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

	#isComplete(): boolean {
		return this.#stores.every(
			store => store.isLoaded || (!store.needsSweep && store.problems.length > 0 && !store.queries),
		);
	}

	#now(): number {
		return this.options.clock?.() ?? Date.now();
	}

	#configFingerprint(): string {
		return this.#saved.source.paths.map(fingerprintOf).join();
	}

	#setGateway(gateway: Gateway): boolean {
		if (isDeepStrictEqual(gateway, this.#gateway)) return false;
		this.#gateway = gateway;
		return true;
	}

	#setConfig(saved: Config): void {
		this.#saved = saved;
		this.#config = reviseConfig(saved, this.options.edits ?? []);
	}

	#pollConfig(): boolean {
		const files = this.#configFingerprint();
		if (files === this.#configFiles) return false;
		this.#configFiles = files;
		this.#setConfig(judgeConfig(readConfigSource(this.options.location, this.options.env), this.#release.rules));
		return true;
	}

	#wantedPlaces(): StorePlace[] {
		const {agentId} = this.options;
		const places = discoverStores(this.#territory, this.#saved.loaded, this.#shared.facts.registry);
		if (agentId && this.#stores.length === 0 && !places.some(place => place.agentId === agentId)) {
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
		// A store whose folder vanished stays, to report that. One that the config moved elsewhere goes.
		const isMoved = ({place}: AgentStore) =>
			places.some(other => other.agentId === place.agentId && !isDeepStrictEqual(other, place));
		const moved = this.#stores.filter(isMoved);
		const kept = this.#stores.filter(store => !moved.includes(store));
		const added = places
			.filter(place => !kept.some(store => store.agentId === place.agentId))
			.map(place => this.#open(place));
		for (const store of moved) {
			this.#unmerged = this.#unmerged.concat([...store.table.rows.values()].map(row => ({before: row})));
			store.close();
		}
		if (added.length > 0) this.#stores = [...kept, ...added];
		return added.length > 0 || before !== this.#discoveryProblem?.message;
	}

	#open(place: StorePlace): AgentStore {
		return new AgentStore(place, {
			lockWait: this.lockWait,
			audit: this.#shared.audit,
			admit: file => admit(this.#territory, file),
			prefersJson: () => {
				const {startedBy} = this.#shared.facts;
				return startedBy !== undefined && rulesFor(startedBy).store === 'json';
			},
		});
	}

	#judge(): void {
		const touchedBy = lastTouchedVersion(this.#saved.loaded);
		const release = detectRelease(this.options.release, this.#shared.facts, this.#stores, touchedBy);
		if (isDeepStrictEqual(release, this.#release)) return;
		this.#release = release;
		if (release.rules !== this.#saved.rules) this.#setConfig(judgeConfig(this.#saved.source, release.rules));
	}

	#collect(onlyIfRowsChanged = false): void {
		const changes = this.#stores.flatMap(store => store.table.takeChanges());
		if (changes.length > 0 || !onlyIfRowsChanged) this.#snapshot = undefined;
		for (const change of changes) this.#unmerged.push(change);

		// Until the first load is done, a row that appears was there all along, and only its latest times can be news.
		const since = this.#hasLoaded ? -Infinity : this.#openedAt;
		const news = changes.filter(({before, after}) => before ?? (after?.updatedAt ?? 0) > since);
		this.#hasLoaded ||= this.#isComplete();
		if (news.length === 0) return;
		const now = this.#now();
		const {latestSequence: afterSequence, log} = this.#shared.facts;
		let serial = this.#observed.at(-1)?.serial ?? 0;
		const observed = news
			.slice(-mostObserved)
			.flatMap(change => observe(change, now).filter(event => change.before ?? event.occurredAt > since))
			.filter(event => !log || event.kind !== 'compacted')
			.sort((a, b) => a.occurredAt - b.occurredAt)
			.map(event => ({...event, afterSequence, serial: ++serial}));
		if (observed.length > 0) this.#observed = [...this.#observed, ...observed].slice(-mostObserved);
	}
}

/** Reads everything once. The caller closes the reader when it has no more questions. */
export function* readState(options: ReaderOptions, lockWait = 2000): Task<StateReader> {
	const reader = new StateReader(options, lockWait);
	yield* reader.sweep();
	// A second look picks up what a busy gateway wrote behind the first.
	reader.poll();
	yield* reader.sweep();
	return reader;
}
