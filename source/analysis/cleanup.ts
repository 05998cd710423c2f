import {requireSettings, type Config} from '../config/config.js';
import {doubtAbout, unknownBecause, unsetAt} from '../config/doubts.js';
import {planDisk, type DiskPlan, type DiskUse} from '../model/cleanup/disk.js';
import {capTrigger, limitsOf, type Limits} from '../model/cleanup/limits.js';
import {
	countsTowardsCap,
	planCleanup,
	type CleanupAction,
	type CleanupInput,
	type PlannedRow,
} from '../model/cleanup/plan.js';
import type {Protection} from '../model/cleanup/protections.js';
import {isCronRunKey} from '../model/keys.js';
import type {Rules} from '../model/releases.js';
import type {Session} from '../model/session.js';
import type {LiveStore} from '../store/sessions/backend.js';
import type {Snapshot} from '../store/snapshot.js';
import {derivedTask} from '../util/derived.js';
import {finish, type Task} from '../util/task.js';
import {groupBy} from '../util/values.js';
import {rowsIn} from './lookup.js';

export type CleanupOptions = {
	readonly fixDmScope?: boolean;
	readonly fixMissing?: boolean;
	readonly activeKey?: string;
};

export type Totals = Readonly<Record<CleanupAction, number>> & {readonly before: number; readonly left: number};

/** What the gateway does without being asked. */
export type Upkeep = {
	/** Rows that count towards `maxEntries` now, and the count at which the gateway applies the cap. */
	readonly counted: number;
	readonly trigger: number;
	/** Those of them that the cap cannot take. */
	readonly protected: number;
	/** Rows that are past `pruneAfter` and stay, by what protects them. */
	readonly exempt: Partial<Record<Protection, number>>;
	/** Rows that the age and dashboard passes take at the gateway's next maintenance. */
	readonly overdue: number;
	/** The kept row that one of those passes reaches first. */
	readonly next?: PlannedRow;
	readonly cronRuns: number;
	readonly cronRunsExpired: number;
};

/** A key with earlier transcripts. Each run of a cron job leaves one, which only the disk budget ever removes. */
export type History = {readonly key: string; readonly windows: number; readonly oldestAt: number};

export type StorePlan = {
	readonly agentId: string;
	readonly path: string;
	readonly rows: readonly PlannedRow[];
	readonly totals: Totals;
	readonly disk: DiskPlan;
	readonly upkeep: Upkeep;
	/** The longest first. */
	readonly histories: readonly History[];
};

export type CleanupPlan = {
	readonly now: number;
	readonly rules: Rules;
	readonly limits: Limits;
	readonly options: CleanupOptions;
	readonly stores: readonly StorePlan[];
	readonly totals: Totals;
};

/** From this share of its disk budget on, a store is worth a warning. */
export const nearlyFull = 0.9;

export const maintenancePath = ['session', 'maintenance'];

export const areLimitsKnown = (config: Config): boolean =>
	config.settings !== undefined && unsetAt(config, maintenancePath) === undefined;

function limitsIn(config: Config): Limits {
	const limits = limitsOf(requireSettings(config), config.rules);
	if (!areLimitsKnown(config)) throw unknownBecause(unsetAt(config, maintenancePath));
	const cronDoubt = doubtAbout(config, ['cron', 'sessionRetention']) ?? doubtAbout(config, ['cron', 'enabled']);
	return cronDoubt ? {...limits, cronRetention: undefined, cronDoubt} : limits;
}

export function cleanupInput(config: Config, agentId: string, sessions: readonly Session[], now: number): CleanupInput {
	const settings = requireSettings(config);
	const {rules} = config;
	return {agentId, sessions, rules, now, limits: limitsIn(config), dmScope: settings.session?.dmScope ?? 'main'};
}

function totalsOf(rowLists: ReadonlyArray<readonly PlannedRow[]>): Totals {
	const totals = {keep: 0, archive: 0, delete: 0};
	for (const rows of rowLists) for (const row of rows) totals[row.action]++;
	return {...totals, before: totals.keep + totals.archive + totals.delete, left: totals.keep + totals.archive};
}

function upkeepOf(rows: readonly PlannedRow[], {limits, rules, now}: CleanupInput): Upkeep {
	const runs = rows.filter(({key, session}) => key.rest.startsWith('cron:') && isCronRunKey(session.key));
	const exempt = rows.filter(
		({protection, action, session: {updatedAt = now}}) =>
			protection && protection !== 'archived' && action === 'keep' && now - updatedAt > limits.pruneAfter,
	);
	const dueAt = (row: PlannedRow | undefined) => (row?.due && row.due.pass !== 'reaper' ? row.due.at : Infinity);
	return {
		counted: rows.filter(({session}) => countsTowardsCap({session, action: 'keep'}, rules)).length,
		trigger: capTrigger(limits.maxEntries),
		protected: rows.filter(row => row.protection && countsTowardsCap(row, rules)).length,
		exempt: Object.fromEntries(
			[...groupBy(exempt, row => row.protection ?? 'held')].map(([name, {length}]) => [name, length]),
		),
		overdue: rows.filter(row => row.pass === 'age' || row.pass === 'dashboard').length,
		next: rows.reduce<PlannedRow | undefined>((first, row) => (dueAt(row) < dueAt(first) ? row : first), undefined),
		cronRuns: runs.length,
		cronRunsExpired: runs.filter(({session}) => now - (session.updatedAt ?? now) > (limits.cronRetention ?? Infinity))
			.length,
	};
}

const historiesIn = ({pastTranscripts}: DiskUse): History[] =>
	[...groupBy(pastTranscripts, ({key}) => key)]
		.map(([key, past]) => ({key, windows: past.length + 1, oldestAt: past[0]?.updatedAt ?? 0}))
		.sort((a, b) => b.windows - a.windows);

const diskUseOf = derivedTask(function* (_: Snapshot, live: LiveStore, measuredAbove: number | undefined) {
	const use = yield* live.diskUse(measuredAbove);
	return {use, histories: historiesIn(use)};
});

/** What an enforcing run would do to every readable store, whatever `maintenance.mode` says. */
export function* planStores(
	snapshot: Snapshot,
	now: number,
	options: CleanupOptions,
	optionsFor: (agentId: string) => CleanupOptions = () => options,
): Task<CleanupPlan> {
	const {config} = snapshot;
	const {rules} = config;
	const limits = limitsIn(config);
	const stores: StorePlan[] = [];
	for (const store of snapshot.stores) {
		const {agentId, live} = store;
		if (!live) continue;
		const {fixDmScope, fixMissing, activeKey} = optionsFor(agentId);
		const input = cleanupInput(config, agentId, rowsIn(snapshot, store), now);
		const lacksMessages = fixMissing ? live.lacksMessages.bind(live) : undefined;
		const rows = yield* planCleanup({...input, fixDmScope, activeKey, lacksMessages});
		const {use, histories} = yield* diskUseOf(snapshot, live, limits.disk && nearlyFull * limits.disk.maxBytes);
		const disk = planDisk(rows, {use, limits, rules, now});
		yield;
		stores.push({
			agentId,
			path: live.path,
			rows,
			disk,
			totals: totalsOf([rows]),
			upkeep: upkeepOf(rows, input),
			histories,
		});
	}
	return {now, rules, limits, options, stores, totals: totalsOf(stores.map(store => store.rows))};
}

/** What a plan would do with a row that has changed since. A row that was just written is last in line for the caps. */
export function planAlone({config}: Snapshot, {now}: CleanupPlan, session: Session): PlannedRow | undefined {
	const at = Math.max(now, session.updatedAt ?? 0);
	return areLimitsKnown(config)
		? finish(planCleanup(cleanupInput(config, session.agentId, [session], at)))[0]
		: undefined;
}

/** For an answer that is still of use without the plan. */
export function* planIfKnown(snapshot: Snapshot, now: number): Task<CleanupPlan | undefined> {
	return areLimitsKnown(snapshot.config) ? yield* planStores(snapshot, now, {}) : undefined;
}
