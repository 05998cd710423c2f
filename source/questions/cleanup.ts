import {areLimitsKnown, planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {largestFirst, sizesOf, type StoreSizes} from '../analysis/sizes.js';
import {describeIssue, reviseConfig} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import {limitsOf, type Limits} from '../model/cleanup/limits.js';
import type {PlannedRow} from '../model/cleanup/plan.js';
import {isBusy} from '../model/connection.js';
import {nameOf} from '../model/session-name.js';
import {refOf, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {blank, type Block} from '../terminal/flow.js';
import {derived} from '../util/derived.js';
import {usageError} from '../util/failure.js';
import {parseMoment} from '../util/moment.js';
import type {Task} from '../util/task.js';
import {matching} from '../util/values.js';
import {planLine, rowsByAction, storeBlocks, type PlanLine} from '../wording/cleanup.js';
import {type Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

type PlanParams = {
	readonly options: CleanupOptions;
	/** What-if limits, and a what-if date as it was typed. */
	readonly edits?: readonly Edit[];
	readonly date?: string;
};

function planWith(snapshot: Snapshot, {options, edits = [], date}: PlanParams): Task<CleanupPlan> {
	const config = reviseConfig(snapshot.config, edits);
	const [issue] = config.blockers;
	if (issue && snapshot.config.settings) throw usageError(`${describeIssue(config, issue)}.`);
	const now = date ? parseMoment(date)(snapshot.now, snapshot.zone) : snapshot.now;
	return planStores(snapshot.with({config}), now, options);
}

export const cleanupPlan = (context: Context, {options, edits, date}: PlanParams): CleanupPlan =>
	context.inBackground(planWith, {options, edits, date});

export type PlanPage = Page<PlanLine & {readonly session: SessionRef}> &
	Pick<CleanupPlan, 'now' | 'totals'> & {
		readonly stored: number;
		readonly storeCount: number;
		readonly stores: readonly Block[];
	};

type RowsParams = PlanParams & {readonly filter: string; readonly bySize: boolean; readonly window: Window};

export const storeSizes = (context: Context): readonly StoreSizes[] => context.inBackground(sizesOf);

const listingOf = derived((_: Snapshot, plan: CleanupPlan, sizes: readonly StoreSizes[] | undefined) => ({
	rows: sizes ? largestFirst(rowsByAction(plan), sizes) : rowsByAction(plan),
	stores: plan.stores.flatMap(store => [blank, ...storeBlocks(store, plan, sizes)]).slice(1),
}));

const matchingRows = derived((_: Snapshot, rows: readonly PlannedRow[], plan: CleanupPlan, filter: string) =>
	matching(
		rows,
		filter,
		row => `${row.action} ${nameOf(row.session)} ${row.session.key} ${planLine(row, plan).reason}`,
	),
);

/** The rows that go and then those that stay, with a summary of each store. */
export function cleanupRows(context: Context, {filter, bySize, window, ...params}: RowsParams): PlanPage {
	const plan = cleanupPlan(context, params);
	const sizes = bySize ? storeSizes(context) : undefined;
	const {rows, stores} = listingOf(context.snapshot, plan, sizes);
	const shown = matchingRows(context.snapshot, rows, plan, filter);
	const toRow = (row: PlannedRow) => ({
		...planLine(row, plan, sizes),
		isBusy: isBusy(context.snapshot.connection, row.session),
		session: refOf(row.session),
	});
	return {
		...pageOf(shown, row => row.session.id, window, toRow),
		now: plan.now,
		totals: plan.totals,
		stored: rows.length,
		storeCount: plan.stores.length,
		stores,
	};
}

export const cleanupLimits = ({snapshot: {config}}: Context): Limits | undefined =>
	config.settings && areLimitsKnown(config) ? limitsOf(config.settings, config.rules) : undefined;
