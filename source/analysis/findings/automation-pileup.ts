import {commandFor} from '../../config/command-for.js';
import {countsTowardsCap} from '../../model/cleanup/plan.js';
import {isCronRunKey} from '../../model/keys.js';
import {roleOf} from '../../model/session.js';
import {jobIdOf} from '../../model/session-name.js';
import {collect, type Task} from '../../util/task.js';
import {day, exactDuration, shortDuration} from '../../util/units.js';
import {count, groupBy} from '../../util/values.js';
import {ifAny, listed, requirePlan, type Diagnosis, type Predictions} from './finding.js';

const manyWindows = 200;
const automationRoles = new Set(['cron', 'hook', 'child']);

export function* automationPileup(predictions: Predictions): Task<Diagnosis[]> {
	const {snapshot, now} = predictions;
	const {stores, limits, rules} = requirePlan(predictions);
	const rows = yield* collect(
		stores.flatMap(store => store.rows),
		({session}) => {
			const role = roleOf(session);
			return automationRoles.has(role) && countsTowardsCap({session, action: 'keep'}, rules)
				? {session, role}
				: undefined;
		},
	);
	const crowded = [...groupBy(rows, row => row.session.agentId)].filter(
		([, group]) => group.length > limits.maxEntries / 2,
	);
	const runs = rows.map(row => row.session).filter(session => isCronRunKey(session.key));
	const {cronRetention = Infinity} = limits;
	const overdue = runs.filter(run => now - (run.updatedAt ?? now) > 2 * cronRetention);
	const hoards = stores
		.flatMap(({histories}) => histories)
		.filter(({key, windows}) => windows >= manyWindows && jobIdOf(key));
	const shortensRuns = runs.length > 0 && !limits.cronDoubt && cronRetention > day;

	return [
		...ifAny(crowded, () => ({
			cause: 'crowding',
			severity: 'warning',
			title: 'Cron, hook and child rows fill over half of maxEntries',
			basis: 'observed',
			keys: crowded.flatMap(([, group]) => group.map(row => row.session.key)),
			evidence: crowded.map(([agentId, group]) => {
				const kinds = [...groupBy(group, row => row.role)].map(([role, ofRole]) => `${ofRole.length} ${role}`);
				return `Agent ${agentId} has ${kinds.join(', ')}, against a maxEntries of ${limits.maxEntries}`;
			}),
			fix: {
				edits: shortensRuns ? [{path: ['cron', 'sessionRetention'], value: '24h'}] : undefined,
				summary: `${shortensRuns ? 'Keep cron runs for a day. ' : ''}Still to do: the rows go only as they age. Preview a shorter pruneAfter.`,
				command: commandFor(snapshot, 'clawloupe', 'cleanup', '--set', 'session.maintenance.pruneAfter=7d'),
			},
			lead: {to: 'cleanup'},
		})),
		...ifAny(overdue, first => ({
			cause: 'orphan-runs',
			severity: 'warning',
			title: `${count(overdue.length, 'cron run')} outlived twice the retention`,
			basis: 'observed',
			keys: overdue.map(run => run.key),
			evidence: [
				`cron.sessionRetention is ${exactDuration(cronRetention)}`,
				...listed(overdue, run => `${run.key}, ${shortDuration(now - (run.updatedAt ?? now))} old`),
			],
			fix: {
				summary: 'The reaper runs only while the gateway’s cron service does. Check that, or clean up the orphans.',
				command: commandFor(snapshot, 'openclaw', 'cron', 'status'),
			},
			lead: {to: 'session', key: first.key},
		})),
		...ifAny(hoards, first => ({
			cause: 'windows',
			severity: 'info',
			title: `${count(hoards.length, 'cron job keeps', 'cron jobs keep')} the transcripts of hundreds of runs`,
			basis: 'observed',
			keys: hoards.map(({key}) => key),
			evidence: listed(
				hoards,
				({key, windows, oldestAt}) =>
					`${key} holds ${windows} windows, the oldest ${shortDuration(now - oldestAt)} old`,
			),
			fix: {
				summary:
					'cron.sessionRetention does not govern windows. Only the disk budget, session.maintenance.maxDiskBytes, removes them.',
				command: commandFor(snapshot, 'clawloupe', 'cleanup', '--sizes'),
			},
			lead: {to: 'session', key: first.key},
		})),
	];
}
