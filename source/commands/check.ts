import {diagnose, needsAttention} from '../analysis/findings/index.js';
import {uncheckedIn, uncheckedInWords} from '../config/startup.js';
import type {Snapshot} from '../store/snapshot.js';
import {dim, good, warn, type Span} from '../terminal/line.js';
import {Failure} from '../util/failure.js';
import {finish} from '../util/task.js';
import {count, groupBy} from '../util/values.js';
import {findingBlocks, fragmentIn} from '../wording/findings.js';
import type {Command} from './command.js';

/** An unmounted volume looks like this, and must not pass for a healthy gateway. */
function requireSomethingToCheck({config, stores, problems, shared, location}: Snapshot): void {
	const hasConfig = config.source.texts.size > 0 || config.edits.length > 0;
	if (hasConfig || problems.length > 0 || shared.startedBy || stores.some(store => store.queries)) return;
	throw new Failure('no-state-dir', `There is nothing to check: ${location.stateDir} holds no config and no store.`);
}

function allClear({problems, stores}: Snapshot): Span {
	if (problems.length > 0) return warn('No findings in what could be read.');
	return stores.some(store => store.queries)
		? good('No findings.')
		: 'No findings in the config. No sessions are stored here.';
}

/** A running gateway has judged those settings itself. */
const hasUnchecked = ({config: {loaded}, gateway}: Snapshot) =>
	gateway.state !== 'up' && (loaded.channels ?? loaded.plugins) !== undefined;

export const runCheck: Command = ({snapshot, clock}) => {
	requireSomethingToCheck(snapshot);
	const {findings, skipped} = finish(diagnose(snapshot, clock.now));
	const tally = [...groupBy(findings, finding => finding.severity)].map(
		([severity, group]) => `${group.length} ${severity}`,
	);
	const gaps = [...groupBy(skipped, check => check.reason)].map(([reason, group]) => [
		warn(`Not checked: ${group.map(check => check.id).join(', ')}. ${reason}`),
	]);
	// An invalid config or an unset variable is itself a finding. Any other gap means the check could not run.
	const isIncomplete = skipped.some(check => !['config-invalid', 'variable-unset'].includes(check.code));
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
			unchecked: uncheckedIn(snapshot.config),
		}),
		text: () => [
			...findings.map(finding => ({prose: findingBlocks(finding)})),
			{
				prose: [
					...gaps,
					...(findings.length === 0 && hasUnchecked(snapshot) ? [[dim(uncheckedInWords(snapshot.config))]] : []),
					findings.length > 0 ? [`${count(findings.length, 'finding')}: ${tally.join(', ')}.`] : [allClear(snapshot)],
				],
			},
		],
	};
};
