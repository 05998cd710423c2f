import {planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {findConversations} from '../analysis/conversations.js';
import {filterSessions, searchTextOf, type Filtered} from '../analysis/filter.js';
import type {Severity} from '../analysis/findings/finding.js';
import {diagnose, needsAttention, type Checkup} from '../analysis/findings/index.js';
import {baselineOf, compareScopes, proposedConfig, requireAccepted, type Simulation} from '../analysis/simulation.js';
import {sortSessions} from '../analysis/sort.js';
import type {Config} from '../config/config.js';
import type {PlannedRow} from '../model/cleanup/plan.js';
import type {Session} from '../model/session.js';
import {dmScopes, type DmScope} from '../model/settings.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Block} from '../terminal/flow.js';
import {memo, type Memo} from '../util/memo.js';
import {each, type Task} from '../util/task.js';
import {minute} from '../util/units.js';
import {rowsByAction} from '../wording/cleanup.js';
import {consequenceBlocks} from '../wording/simulation.js';
import {Background, type Host, type Result} from './background.js';
import {filterOf} from './state.js';
import type {Scene} from './view.js';

export type MarkedCheckup = Checkup & {
	/** The worst finding that needs attention, by key. */
	readonly marks: ReadonlyMap<string, Severity>;
	/** The rows of the cleanup plan, by session. */
	readonly planned: ReadonlyMap<string, PlannedRow>;
};
export type Scopes = Record<DmScope, Simulation & {readonly consequences: readonly Block[]}>;
export type ListedPlan = CleanupPlan & {readonly rows: readonly PlannedRow[]};

/** Analyses also rest on the time and on file sizes. The larger the store, the less often an idle program redoes them. */
const staleAfter = (sessions: number) => (sessions < 1000 ? minute : 15 * minute);

const loading = {isPending: true};

/** What an analysis of the whole snapshot depends on. The snapshot itself changes with every lease renewal. */
const dataOf = ({snapshot, clock}: Scene) => [
	snapshot.sessions,
	snapshot.config,
	snapshot.shared.cursors,
	snapshot.shared.runtimeBindings,
	snapshot.gateway,
	snapshot.problems.length,
	Math.floor(clock.now / staleAfter(snapshot.sessions.length)),
	snapshot.shared.lastBootAt,
	snapshot.rereads,
	snapshot.stores,
	snapshot.zone,
	snapshot.zoneSource,
];

function* markedCheckup(snapshot: Snapshot, now: number): Task<MarkedCheckup> {
	// Preparing these now spares the first key of a filter.
	yield* each(snapshot.sessions, searchTextOf);
	const checkup = yield* diagnose(snapshot, now);
	const marks = new Map<string, Severity>();
	for (const {keys, severity} of checkup.findings.filter(needsAttention).reverse())
		yield* each(keys, key => marks.set(key, severity));
	const planned = new Map<string, PlannedRow>();
	for (const {rows} of checkup.cleanup?.stores ?? []) yield* each(rows, row => planned.set(row.session.id, row));
	return {...checkup, marks, planned};
}

function* scopesUnder(snapshot: Snapshot, proposal: Config, now: number): Task<Scopes> {
	const baseline = yield* baselineOf(snapshot, yield* findConversations(snapshot), now);
	requireAccepted(snapshot.savedConfig, proposal);
	const described: Partial<Scopes> = {};
	const results = yield* compareScopes(baseline, proposal);
	// Wording them now spares the key that switches scope.
	for (const scope of dmScopes) {
		described[scope] = {...results[scope], consequences: consequenceBlocks(results[scope])};
		yield;
	}
	return described as Scopes;
}

function* listedPlan(snapshot: Snapshot, now: number, options: CleanupOptions): Task<ListedPlan> {
	const plan = yield* planStores(snapshot, now, options);
	yield;
	return {...plan, rows: rowsByAction(plan)};
}

/** The results of analysis that the views share, each redone only when its inputs change. */
export class Derived {
	readonly #sorted = memo<readonly Session[]>();
	readonly #filtered = memo<Filtered>();
	readonly #proposal = memo<Config>();
	readonly #memos = new Map<string, Memo<unknown>>();
	readonly #checkup: Background<MarkedCheckup>;
	readonly #scopes: Background<Scopes>;
	readonly #plan: Background<ListedPlan>;
	readonly #search: Background<readonly string[]>;

	constructor(host: Host) {
		this.#checkup = new Background(host);
		this.#scopes = new Background(host);
		this.#plan = new Background(host);
		this.#search = new Background(host);
	}

	/** A memo for one view's own use, kept under a name. */
	remember<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
		const remembered = this.#memos.get(name) ?? memo();
		this.#memos.set(name, remembered);
		return remembered(inputs, compute) as T;
	}

	sessions({state, snapshot, clock}: Scene): Filtered {
		const sorted = this.#sorted([snapshot.sessions, state.sort], () => sortSessions(snapshot.sessions, state.sort));
		const query = filterOf(state, 'sessions');
		const {config, zone, zoneSource, rereads} = snapshot;
		return this.#filtered([sorted, query, config, zone, zoneSource, rereads, Math.floor(clock.now / minute)], () =>
			filterSessions(snapshot, sorted, query, clock.now),
		);
	}

	checkup(scene: Scene): Result<MarkedCheckup> {
		return scene.snapshot.complete
			? this.#checkup.read([], dataOf(scene), () => markedCheckup(scene.snapshot, scene.clock.now))
			: loading;
	}

	search(
		question: readonly unknown[],
		data: readonly unknown[],
		task: () => Task<string[]>,
	): Result<readonly string[]> {
		return this.#search.read(question, data, task);
	}

	proposal({snapshot: {config}, setup, state}: Scene): Config {
		return this.#proposal([config, state.proposal], () => proposedConfig(config, setup.proposedSource, state.proposal));
	}

	scopes(scene: Scene): Result<Scopes> {
		const proposal = this.proposal(scene);
		return scene.snapshot.complete
			? this.#scopes.read([proposal], dataOf(scene), () => scopesUnder(scene.snapshot, proposal, scene.clock.now))
			: loading;
	}

	/** `question` is whatever the operator chose that went into the config, the time and the options. */
	plan(
		scene: Scene,
		question: readonly unknown[],
		config: Config,
		now: number,
		options: CleanupOptions,
	): Result<ListedPlan> {
		return scene.snapshot.complete
			? this.#plan.read(question, dataOf(scene), () => listedPlan({...scene.snapshot, config}, now, options))
			: loading;
	}
}
