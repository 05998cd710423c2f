import {diagnose, needsAttention} from '../analysis/findings/index.js';
import {finish} from '../model/task.js';
import {count, groupBy} from '../model/values.js';
import {findingBlocks, fragmentIn} from '../text/findings.js';
import {good, warn} from '../text/line.js';
import type {Command} from './command.js';

export const runCheck: Command = ({snapshot, clock}) => {
	const {findings, skipped} = finish(diagnose(snapshot, clock.now));
	const tally = [...groupBy(findings, finding => finding.severity)].map(
		([severity, group]) => `${group.length} ${severity}`,
	);
	const gaps = [...groupBy(skipped, check => check.reason)].map(([reason, group]) => [
		warn(`Not checked: ${group.map(check => check.id).join(', ')}. ${reason}`),
	]);
	// An invalid config is itself a finding. Any other gap means the check could not run.
	const isIncomplete = skipped.some(check => check.code !== 'config-invalid');
	return {
		exitCode: isIncomplete ? 2 : findings.some(needsAttention) ? 1 : undefined,
		json: () => ({
			findings: findings.map(({id, cause, severity, title, basis, keys, evidence, fix}) => ({
				id,
				cause,
				severity,
				title,
				basis,
				keys,
				evidence,
				fix: {summary: fix.summary, fragment: fragmentIn(fix) ?? null, command: fix.command ?? null},
			})),
			skipped,
		}),
		text: () => [
			...findings.map(finding => ({prose: findingBlocks(finding)})),
			{
				prose: [
					...gaps,
					findings.length > 0
						? [`${count(findings.length, 'finding')}: ${tally.join(', ')}.`]
						: [snapshot.problems.length > 0 ? warn('No findings in what could be read.') : good('No findings.')],
				],
			},
		],
	};
};
