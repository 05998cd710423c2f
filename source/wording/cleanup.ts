import type {CleanupPlan, History, StorePlan} from '../analysis/cleanup.js';
import {floorInWords, lengthInWords, protectionNames, reasonOf} from '../analysis/cleanup-reasons.js';
import {sizeIn, type StoreSizes} from '../analysis/sizes.js';
import type {EvictionStep} from '../model/cleanup/disk.js';
import type {CleanupAction, PlannedRow} from '../model/cleanup/plan.js';
import {newestFirst} from '../model/session.js';
import {jobIdOf, nameOf} from '../model/session-name.js';
import {field, type Block} from '../terminal/flow.js';
import {gauge} from '../terminal/gauge.js';
import {bad, dim, good, strong, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {shortKey} from '../terminal/width.js';
import {exactDuration, shortSize} from '../util/units.js';
import {count} from '../util/values.js';
import {gatewayMark, pairingHint, type Standing} from './connection.js';
import {span} from './time.js';
import type {Protection} from '../model/cleanup/protections.js';

export const actionSpans: Record<CleanupAction, Span> = {
	keep: dim('keep'),
	archive: warn('archive'),
	delete: bad('delete'),
};

export type PlanLine = {
	readonly name: string;
	readonly key: string;
	readonly action: CleanupAction;
	readonly reason: string;
	readonly bytes?: number;
	/** The gateway has a run in it now. */
	readonly isBusy?: boolean;
};

type Sizes = readonly StoreSizes[] | undefined;

export const planLine = (row: PlannedRow, plan: CleanupPlan, sizes?: Sizes): PlanLine => ({
	name: nameOf(row.session),
	key: row.session.key,
	action: row.action,
	reason: reasonOf(row, plan),
	bytes: sizes && sizeIn(sizes, row.session),
});

export const verdictLine = ({action, reason}: PlanLine): Line => [actionSpans[action], `: ${reason}`];

const sizeColumn: Column<PlanLine> = {
	title: 'SIZE',
	width: 9,
	align: 'right',
	cell: ({bytes}) => (bytes === undefined ? [] : [shortSize(bytes)]),
};

export const planColumns = (hasSizes: boolean): Array<Column<PlanLine>> => [
	{title: 'NAME', share: 2, cell: row => [strong(row.name)]},
	{title: 'KEY', share: 4, cell: (row, width) => [shortKey(row.key, width)]},
	...(hasSizes ? [sizeColumn] : []),
	{title: 'ACTION', width: 7, cell: row => [actionSpans[row.action]]},
	{title: 'REASON', share: 5, cell: row => [warn(row.isBusy ? `${gatewayMark}busy now; ` : ''), row.reason]},
];

/** The rows that go, then the rows that stay, each newest first. */
export function rowsByAction({stores}: Pick<CleanupPlan, 'stores'>): PlannedRow[] {
	const rows = stores.flatMap(store => store.rows).sort((a, b) => newestFirst(a.session, b.session));
	return (['delete', 'archive', 'keep'] as const).flatMap(action => rows.filter(row => row.action === action));
}

export function totalsLine({totals}: Pick<CleanupPlan, 'totals'>): Line {
	const part = (amount: number, style: (text: string) => Span, word: string) =>
		(amount > 0 ? style : dim)(`${amount} ${word}`);
	return [
		part(totals.keep, good, 'kept'),
		', ',
		part(totals.archive, warn, 'archived'),
		', ',
		part(totals.delete, bad, 'deleted'),
		': ',
		strong(`${totals.left} of ${totals.before} left`),
	];
}

export function limitsLine({limits}: CleanupPlan): Line {
	const preserve = limits.preserveRecent === undefined ? 'off' : exactDuration(limits.preserveRecent);
	return [
		`pruneAfter ${exactDuration(limits.pruneAfter)}, maxEntries ${limits.maxEntries}, preserveRecent ${preserve}, mode ${limits.mode}`,
	];
}

const evictions: Record<EvictionStep['what'], string> = {
	'free-pages': 'free pages',
	blobs: 'orphaned prompt blobs',
	archives: 'archive files',
	'past-transcripts': 'past transcripts',
	rows: 'rows',
};

function evictionOrder({disk}: StorePlan): string {
	return disk.eviction
		.map(({what, items}) => {
			if (what === 'free-pages') return evictions[what];
			return `${evictions[what]} (${items.length}${what === 'rows' && items[0] ? `, first ${items[0]}` : ''})`;
		})
		.join(' → ');
}

/** What enforcing removes besides the rows in the plan. */
export function sideEffects(store: StorePlan): string[] {
	const {disk} = store;
	const eviction =
		floorInWords(store) ?? 'History is evicted until the high-water mark is reached, or none is left to evict';
	return [
		...(disk.strayFiles.length > 0
			? [`${count(disk.strayFiles.length, 'expired or unreferenced file')} will be removed`]
			: []),
		...(disk.overBudget ? [`over the disk budget. ${eviction}`] : []),
		...(disk.rowsAtRisk.length > 0
			? [`eviction may delete up to ${count(disk.rowsAtRisk.length, 'cap-archived row')} for good`]
			: []),
	];
}

function diskBlocks(store: StorePlan): Block[] {
	const {usedBytes, budget} = store.disk;
	const usage: Line = budget
		? [
				...gauge(usedBytes / budget.maxBytes, 16, budget.highWaterBytes / budget.maxBytes),
				` ${shortSize(usedBytes)} of ${shortSize(budget.maxBytes)},`,
				dim(` high water ${shortSize(budget.highWaterBytes)}`),
			]
		: [shortSize(usedBytes), dim(', no budget')];
	return [
		field('Disk', ...usage),
		...(budget ? [field('Evicts', dim(evictionOrder(store)))] : []),
		...sideEffects(store).map(effect => field('', warn(effect))),
	];
}

function automaticInWords({upkeep}: StorePlan, {limits, rules, now}: CleanupPlan): string {
	if (limits.mode === 'warn') return 'cleanup is off, since the mode is warn';
	const when = rules.maintenanceTimer ? 'within 30 minutes' : 'at the next write';
	const {next, overdue, counted, trigger} = upkeep;
	const ageing =
		overdue > 0
			? `will take ${count(overdue, 'aged row')} ${when}`
			: next?.due && `will ${next.due.action} ${next.session.key} in ${lengthInWords(next.due.at - now)}`;
	const [left, least] = [counted - overdue, Math.max(limits.maxEntries, upkeep.protected)];
	const short =
		least > limits.maxEntries ? `cannot reach maxEntries ${limits.maxEntries}, since ${least} rows are protected` : '';
	const cut = left > least ? `will cut ${left} rows back to ${least} ${when}${short && ', but '}${short}` : short;
	const cap =
		left >= trigger ? cut : `will apply the cap at ${trigger} rows (now ${counted})${short && ', but '}${short}`;
	return `cleanup ${[ageing, cap].filter(Boolean).join(', and ')}`;
}

function reaperInWords({upkeep}: StorePlan, {limits}: CleanupPlan): string {
	if (limits.cronDoubt) return `unknown: ${limits.cronDoubt}`;
	if (limits.cronRetention === undefined || !limits.isCronRunning)
		return `off; ${count(upkeep.cronRuns, 'cron run')} stored`;
	return `deletes cron runs older than ${exactDuration(limits.cronRetention)}, every 5 minutes: ${upkeep.cronRunsExpired} of ${upkeep.cronRuns} are due`;
}

export function historyInWords({key, windows, oldestAt}: History, now: number): string {
	const rule = jobIdOf(key) ? '; cron.sessionRetention does not govern windows, only the disk budget does' : '';
	return `${windows} windows, the oldest ${span(now - oldestAt)} old${rule}`;
}

function exemptBlocks({upkeep: {exempt}}: StorePlan): Block[] {
	const groups = Object.entries(exempt) as Array<[Protection, number]>;
	const total = groups.reduce((sum, [, size]) => sum + size, 0);
	const reasons = groups.map(([name, size]) => `${size} ${protectionNames[name]}`).join(', ');
	return total > 0
		? [
				field(
					'Exempt',
					`${count(total, 'row is', 'rows are')} past pruneAfter and kept, because these kinds are exempt from it: ${reasons}`,
				),
			]
		: [];
}

const longHistory = 20;
const mostListed = 4;

function fillingBlocks({agentId, histories}: StorePlan, {now}: CleanupPlan, sizes: Sizes): Block[] {
	const tables = sizes?.find(store => store.agentId === agentId)?.tables.slice(0, mostListed) ?? [];
	const long = histories.filter(({windows}) => windows >= longHistory).slice(0, sizes ? mostListed : 1);
	return [
		...(tables.length > 0
			? [field('Tables', tables.map(({name, bytes}) => `${name} ${shortSize(bytes)}`).join(', '))]
			: []),
		...long.map(history => field('History', `${history.key} holds ${historyInWords(history, now)}`)),
	];
}

export function storeBlocks(store: StorePlan, plan: CleanupPlan, sizes?: Sizes): Block[] {
	return [
		field('Agent', strong(store.agentId), ': ', ...totalsLine(store)),
		...fillingBlocks(store, plan, sizes),
		...diskBlocks(store),
		field('Automatic', automaticInWords(store, plan)),
		...exemptBlocks(store),
		field('Reaper', reaperInWords(store, plan)),
	];
}

export const unknowable: Line = [dim('Not visible from outside: rows a live gateway holds, and where eviction stops.')];

/** What the plan cannot know, less what the gateway has told. */
export function blindSpots(standing: Standing): Line[] {
	if (!standing.connection.runs) return [unknowable, ...pairingHint(standing, 'which rows are busy now')];
	const busy = standing.connection.runs.filter(({state}) => state !== 'stuck').length;
	return [
		[
			(busy > 0 ? warn : dim)(
				`${gatewayMark} The gateway has ${count(busy, 'session')} busy now. Cleanup spares a busy row.`,
			),
		],
		[dim('Not visible from outside: its other holds on rows, and where eviction stops.')],
	];
}
