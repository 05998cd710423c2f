import {areLimitsKnown, planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {largestFirst, sizesOf, type StoreSizes} from '../analysis/sizes.js';
import {describeIssue, reviseConfig} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import {limitsOf, type Limits} from '../model/cleanup/limits.js';
import type {PlannedRow} from '../model/cleanup/plan.js';
import {isBusy} from '../model/connection.js';
import {nameOf} from '../model/session-name.js';
import {refOf, type SessionRef} from '../model/session.js';
import {blank, type Block} from '../terminal/flow.js';
import {usageError} from '../util/failure.js';
import {parseMoment} from '../util/moment.js';
import {matching} from '../util/values.js';
import {planLine, rowsByAction, storeBlocks, type PlanLine} from '../wording/cleanup.js';
import {analyse, type Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

type PlanParams = {
	readonly options: CleanupOptions;
	/** What-if limits, and a what-if date as it was typed. */
	readonly edits?: readonly Edit[];
	readonly date?: string;
};

export function cleanupPlan(context: Context, {options, edits = [], date}: PlanParams): CleanupPlan {
	const {snapshot, clock} = context;
	const whatIfs = JSON.stringify(edits);
	const config = context.remember('config', [snapshot.config, whatIfs], () => reviseConfig(snapshot.config, edits));
	const [issue] = config.blockers;
	if (issue && snapshot.config.settings) throw usageError(`${describeIssue(config, issue)}.`);
	const now = date ? parseMoment(date)(clock.now, clock.zone) : clock.now;
	return analyse(context, {
		name: 'plan',
		asked: [snapshot.config, whatIfs, date, JSON.stringify(options)],
		task: () => planStores({...snapshot, config}, now, options),
	});
}

export type PlanPage = Page<PlanLine & {readonly session: SessionRef}> &
	Pick<CleanupPlan, 'now' | 'totals'> & {
		readonly stored: number;
		readonly storeCount: number;
		readonly stores: readonly Block[];
	};

type RowsParams = PlanParams & {readonly filter: string; readonly bySize: boolean; readonly window: Window};

export const storeSizes = (context: Context): readonly StoreSizes[] =>
	analyse(context, {name: 'sizes', task: () => sizesOf(context.snapshot)});

/** The rows that go and then those that stay, with a summary of each store. */
export function cleanupRows(context: Context, {filter, bySize, window, ...params}: RowsParams): PlanPage {
	const {remember} = context;
	const plan = cleanupPlan(context, params);
	const sizes = bySize ? storeSizes(context) : undefined;
	const rows = remember('rows', [plan, sizes], () =>
		sizes ? largestFirst(rowsByAction(plan), sizes) : rowsByAction(plan),
	);
	const textOf = (row: PlannedRow) =>
		`${row.action} ${nameOf(row.session)} ${row.session.key} ${planLine(row, plan).reason}`;
	const shown = remember('shown', [rows, filter], () => matching(rows, filter, textOf));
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
		stores: remember('stores', [plan, sizes], () =>
			plan.stores.flatMap(store => [blank, ...storeBlocks(store, plan, sizes)]).slice(1),
		),
	};
}

export const cleanupLimits = ({snapshot: {config}}: Context): Limits | undefined =>
	config.settings && areLimitsKnown(config) ? limitsOf(config.settings, config.rules) : undefined;
