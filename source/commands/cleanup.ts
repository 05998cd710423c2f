import type {CleanupPlan, StorePlan} from '../analysis/cleanup.js';
import {reasonOf} from '../analysis/cleanup-reasons.js';
import {largestFirst, sizeIn, type StoreSizes} from '../analysis/sizes.js';
import {isBusy, type Connection} from '../model/connection.js';
import {field} from '../terminal/flow.js';
import {printNote} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {
	blindSpots,
	limitsLine,
	planColumns,
	planLine,
	rowsByAction,
	storeBlocks,
	totalsLine,
} from '../wording/cleanup.js';
import {act} from './act.js';
import type {Command} from './command.js';
import {withNulls} from './json-fields.js';

function storeFields(
	{agentId, path, rows, totals, disk, upkeep, histories}: StorePlan,
	plan: CleanupPlan,
	connection: Connection,
	sizes?: readonly StoreSizes[],
) {
	const {usedBytes, budget, overBudget, eviction, strayFiles, rowsAtRisk, floor} = disk;
	const {next, ...counts} = upkeep;
	return {
		agentId,
		path,
		totals,
		rows: rows.map(row => ({
			key: row.session.key,
			action: row.action,
			reason: reasonOf(row, plan),
			rule: row.pass ?? row.protection ?? null,
			busy: connection.runs && (isBusy(connection, row.session) ?? null),
			bytes: sizes && sizeIn(sizes, row.session),
		})),
		histories,
		tables: sizes?.find(store => store.agentId === agentId)?.tables.filter(({bytes}) => bytes > 0),
		disk: withNulls({
			floor,
			usedBytes,
			maxBytes: budget?.maxBytes,
			highWaterBytes: budget?.highWaterBytes,
			overBudget,
			eviction,
			rowsAtRisk,
			strayFiles: strayFiles.map(file => file.name),
		}),
		automatic: {
			...counts,
			...(plan.limits.cronDoubt && {cronRunsExpired: null}),
			next: next?.due ? {key: next.session.key, ...next.due} : null,
		},
	};
}

const planFields = (plan: CleanupPlan, connection: Connection, sizes?: readonly StoreSizes[]) => ({
	mode: plan.limits.mode,
	totals: plan.totals,
	stores: plan.stores.map(store => storeFields(store, plan, connection, sizes)),
});

export const runCleanup: Command = async invocation => {
	const {ask, flags, overview} = invocation;
	const {connection} = overview;
	const options = {fixDmScope: flags.fixDmScope, fixMissing: flags.fixMissing, activeKey: flags.activeKey};
	if (flags.activeKey && ask('lookUp', {key: flags.activeKey}).isAbsent)
		printNote(`there is no session "${flags.activeKey}", so --active-key protects no stored row.`);
	if (flags.enforce)
		return act(invocation, {kind: 'enforce', options}, ({plan}) => (plan ? planFields(plan, connection) : {}));
	if (flags.yes) throw usageError('--yes goes with --enforce. Without it, cleanup only shows the plan.');

	const plan = ask('cleanupPlan', {options});
	const sizes = flags.sizes ? ask('storeSizes', {}) : undefined;
	const rowsOf = (store: StorePlan) => (sizes ? largestFirst(store.rows, sizes) : rowsByAction({stores: [store]}));
	return {
		json: () => planFields(plan, connection, sizes),
		text: () => [
			{prose: [field('Enforcing', ...totalsLine(plan)), field('Limits', ...limitsLine(plan))]},
			...plan.stores.flatMap(store => [
				{prose: storeBlocks(store, plan, sizes)},
				{
					lines: printedTable(
						planColumns(sizes !== undefined),
						rowsOf(store).map(row => ({...planLine(row, plan, sizes), isBusy: isBusy(connection, row.session)})),
					),
				},
			]),
			{prose: blindSpots(overview)},
		],
	};
};
