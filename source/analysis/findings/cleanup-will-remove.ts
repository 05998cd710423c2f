import {commandFor} from '../../config/command-for.js';
import type {Edit} from '../../config/edits.js';
import {planCleanup, type PlannedRow} from '../../model/cleanup/plan.js';
import type {Task} from '../../util/task.js';
import {day} from '../../util/units.js';
import {count} from '../../util/values.js';
import {cleanupInput, nearlyFull} from '../cleanup.js';
import {reasonOf} from '../cleanup-reasons.js';
import {describeDisk, roomyBudget} from './cleanup-cannot-shrink.js';
import {ifAny, listed, maintenanceEdit, requirePlan, type Diagnosis, type Predictions} from './finding.js';

const daysAhead = 7;

/** Limits under which every one of the rows stays. */
function sparingEdits(rows: readonly PlannedRow[], predictions: Predictions): Edit[] {
	const {now} = predictions;
	const cleanup = requirePlan(predictions);
	const oldest = rows.reduce((earliest, row) => Math.min(earliest, row.session.updatedAt ?? now), now);
	const age = now - oldest + daysAhead * day;
	const largestStore = Math.max(...cleanup.stores.map(store => store.rows.length));
	return [
		...(age > cleanup.limits.pruneAfter ? [maintenanceEdit('pruneAfter', `${Math.ceil(age / day) + 30}d`)] : []),
		...(largestStore > cleanup.limits.maxEntries ? [maintenanceEdit('maxEntries', 2 * largestStore)] : []),
		...(rows.some(row => row.key.rest.startsWith('dashboard:')) && cleanup.limits.archiveDashboardAfter
			? [maintenanceEdit('archiveDashboardAfter', false)]
			: []),
	];
}

export function* cleanupWillRemove(predictions: Predictions): Task<Diagnosis[]> {
	const {snapshot, config} = predictions;
	const cleanup = requirePlan(predictions);
	if (cleanup.limits.mode === 'warn') return [];
	const later = {...cleanup, now: cleanup.now + daysAhead * day};
	let taken: PlannedRow[] = [];
	for (const {agentId, rows: planned} of cleanup.stores) {
		const sessions = planned.map(row => row.session);
		const rows = yield* planCleanup({...cleanupInput(config, agentId, sessions, later.now), automatic: true});
		taken = taken.concat(rows.filter(row => row.pass && !row.key.synthetic && !row.key.probe));
	}

	const rowsThat = (action: 'delete' | 'archive') => {
		const rows = taken.filter(row => row.action === action);
		return ifAny(rows, ({session}) => ({
			cause: action,
			severity: action === 'delete' ? 'warning' : 'info',
			title: `Automatic cleanup will ${action} ${count(rows.length, 'session')} within ${daysAhead} days`,
			basis: 'predicted',
			keys: rows.map(row => row.session.key),
			evidence: listed(rows, row => `${row.session.key}, by then ${reasonOf(row, later)}`),
			fix: {
				edits: sparingEdits(rows, predictions),
				summary:
					cleanup.rules.pinProtects === 'never'
						? 'Raise the limit. A pin protects nothing on this release.'
						: 'Pin the ones that matter, or raise the limit.',
				command:
					cleanup.rules.pinProtects === 'never'
						? undefined
						: commandFor(snapshot, 'clawloupe', '--agent', session.agentId, 'pin', '--', session.key),
			},
			lead: {to: 'cleanup', daysAhead},
		}));
	};
	const filling = cleanup.stores.filter(
		({disk}) => !disk.floor && disk.budget && disk.usedBytes > nearlyFull * disk.budget.maxBytes,
	);
	return [
		...rowsThat('delete'),
		...ifAny(filling, () => ({
			cause: 'disk',
			severity: 'warning',
			title: `Disk use is over ${nearlyFull * 100}% of the budget`,
			basis: 'observed',
			keys: [],
			evidence: [
				...filling.map(describeDisk),
				'Past the budget the gateway evicts history, until it reaches the high-water mark or has none left to evict.',
			],
			fix: {edits: [roomyBudget(filling)], summary: 'Raise the budget to keep that history.'},
			lead: {to: 'cleanup'},
		})),
		...rowsThat('archive'),
	];
}
