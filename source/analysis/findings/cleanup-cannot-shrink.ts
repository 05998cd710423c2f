import {commandFor} from '../../config/command-for.js';
import {cite} from '../../config/config.js';
import {countsTowardsCap} from '../../model/cleanup/plan.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {count, groupBy} from '../../util/values.js';
import type {StorePlan} from '../cleanup.js';
import {floorInWords, protectionNames} from '../cleanup-reasons.js';
import {ifAny, maintenanceEdit, requirePlan, type Diagnosis, type Predictions} from './finding.js';

/** A disk budget that leaves these stores room to grow. */
export const roomyBudget = (stores: readonly StorePlan[]) =>
	maintenanceEdit(
		'maxDiskBytes',
		`${Math.ceil((2 * Math.max(...stores.map(store => store.disk.usedBytes))) / mebibyte)}mb`,
	);

export const describeDisk = ({agentId, disk}: StorePlan): string =>
	`Agent ${agentId} uses ${shortSize(disk.usedBytes)} of ${shortSize(disk.budget?.maxBytes ?? 0)}`;

export function cleanupCannotShrink(predictions: Predictions): Diagnosis[] {
	const {snapshot, config} = predictions;
	const {stores, limits, rules} = requirePlan(predictions);
	const common = {severity: 'warning', basis: 'predicted', keys: [], lead: {to: 'cleanup'}} as const;
	const floors = stores
		.map(({agentId, rows}) => ({agentId, kept: rows.filter(row => row.protection && countsTowardsCap(row, rules))}))
		.filter(({kept}) => kept.length > limits.maxEntries);
	const full = stores.filter(
		({disk}) => disk.floor ?? (disk.overBudget && disk.eviction.every(step => step.items.length === 0)),
	);
	const unenforced =
		limits.mode === 'warn' ? stores.filter(({totals, disk}) => totals.keep < totals.before || disk.overBudget) : [];

	return [
		...ifAny(floors, () => ({
			...common,
			cause: 'protected',
			title: 'Protected rows alone exceed maxEntries',
			evidence: [
				...floors.map(({agentId, kept}) => {
					const reasons = [...groupBy(kept, row => row.protection ?? 'held')].map(
						([name, rows]) => `${rows.length} ${protectionNames[name]}`,
					);
					return `Agent ${agentId} cannot go below ${kept.length} rows, and maxEntries is ${limits.maxEntries}: ${reasons.join(', ')}`;
				}),
				'So the cap takes every unprotected row, however fresh.',
			],
			fix: {
				edits: [maintenanceEdit('maxEntries', 2 * Math.max(...floors.map(({kept}) => kept.length)))],
				summary: 'Raise maxEntries, or remove protected rows yourself.',
			},
		})),
		...ifAny(full, () => ({
			...common,
			cause: 'disk',
			title: full.some(({disk}) => disk.floor)
				? 'What fills the disk budget cannot be evicted'
				: 'The store is over its disk budget with nothing to evict',
			evidence: full.flatMap(store => [describeDisk(store), floorInWords(store) ?? []].flat()),
			fix: {edits: [roomyBudget(full)], summary: 'Raise the budget, or remove what fills it.'},
		})),
		...ifAny(unenforced, () => ({
			...common,
			cause: 'warn-mode',
			title: 'A limit is exceeded, and maintenance only warns',
			evidence: [
				`${cite(config, ['session', 'maintenance', 'mode'])} is "warn"`,
				...unenforced.map(store =>
					store.disk.overBudget
						? describeDisk(store)
						: `Agent ${store.agentId}: enforcing would delete ${count(store.totals.delete, 'row')} and archive ${store.totals.archive}, leaving ${store.totals.left}`,
				),
			],
			fix: {
				edits: [maintenanceEdit('mode', 'enforce')],
				summary: 'Read the plan first: once the mode is enforce, the gateway carries it out by itself.',
				command: commandFor(snapshot, 'clawloupe', 'cleanup'),
			},
		})),
	];
}
