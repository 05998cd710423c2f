import type {Overview} from '../questions/overview.js';
import {dim, good, warn, type Span} from '../terminal/line.js';
import {count, groupBy} from '../util/values.js';
import {pairingHint} from '../wording/connection.js';
import {findingBlocks, fragmentIn, needsAttention} from '../wording/findings.js';
import type {Command} from './command.js';

function allClear({problems, hasReadableStore}: Overview, hasGaps: boolean): Span {
	if (problems.length > 0 || hasGaps) return warn('No findings in what could be read.');
	return hasReadableStore ? good('No findings.') : 'No findings in the config. No sessions are stored here.';
}

export const runCheck: Command = ({ask, overview}) => {
	const {unchecked, caveat} = ask('coverage', {});
	const {findings, skipped} = ask('findings', {});
	const tally = [...groupBy(findings, finding => finding.severity)].map(
		([severity, group]) => `${group.length} ${severity}`,
	);
	const gaps = [...groupBy(skipped, check => check.reason)].map(([reason, group]) => [
		warn(`Not checked: ${group.map(check => check.id).join(', ')}. ${reason}`),
	]);
	// An invalid config or an unset variable is itself a finding, and the disk is checked with no gateway.
	// Any other gap means the check could not run.
	const isIncomplete = skipped.some(
		check => !['config-invalid', 'variable-unset', 'no-connection'].includes(check.code),
	);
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
			unchecked,
		}),
		text: () => [
			...findings.map(finding => ({prose: findingBlocks(finding)})),
			{
				prose: [
					...gaps,
					...pairingHint(overview, 'whether channels are down or an edit is not in force'),
					...(findings.length === 0 && caveat ? [[dim(caveat)]] : []),
					findings.length > 0
						? [`${count(findings.length, 'finding')}: ${tally.join(', ')}.`]
						: [allClear(overview, skipped.length > 0)],
				],
			},
		],
	};
};
