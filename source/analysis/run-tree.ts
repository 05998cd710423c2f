import {jobIdOf} from '../model/session-name.js';
import type {CronJob} from '../store/shared/run-records.js';
import {everyWord, requireKnownField, stateNamed} from '../util/filter-words.js';
import {addTo, searchForm} from '../util/values.js';
import {isActive, isFailure, statusOfJob} from './run-status.js';
import {jobKeyOf, type Run} from './runs.js';

/** A run, or a cron job standing for its latest one. */
export type RunNode = Omit<Run, 'kind'> & {readonly kind: Run['kind'] | 'job'; readonly job?: CronJob};

export type TreeRow = RunNode & {readonly depth: number};

export const jobNode = (job: CronJob, hasSession: (key: string) => boolean): RunNode => {
	const {id, name, agentId = 'main', runningSince, lastRunAt, lastDuration, lastError, lastDelivery} = job;
	const key = jobKeyOf(agentId, id);
	return {
		id: `job ${id}`,
		kind: 'job',
		job,
		agentId,
		key,
		label: name,
		status: statusOfJob(job),
		startedAt: runningSince ?? lastRunAt,
		endedAt: runningSince || lastRunAt === undefined ? undefined : lastRunAt + (lastDuration ?? 0),
		error: lastError,
		delivery: lastDelivery === 'not-requested' ? undefined : lastDelivery,
		hasSession: hasSession(key),
	};
};

type Test = (node: RunNode) => boolean;

const states: Record<string, Test> = {failed: ({status}) => isFailure(status), running: ({status}) => isActive(status)};

function testOf(word: string): Test {
	const [, not, name, value = ''] = /^(!?)(is|kind):(.*)$/s.exec(word) ?? [];
	if (!name) {
		requireKnownField(word, ['is', 'kind']);
		return ({label, key, status, error}) =>
			searchForm(`${label} ${key ?? ''} ${status ?? ''} ${error ?? ''}`).includes(searchForm(word));
	}
	const test: Test =
		name === 'kind'
			? ({kind}) => kind.startsWith(value) || (kind === 'job' && 'cron'.startsWith(value))
			: stateNamed(states, value);
	return not ? node => !test(node) : test;
}

export const runFilter = (query: string): Test => everyWord(query, testOf);

/** Of a job's runs, a tree with no filter shows this many. */
const latestRuns = 3;

/**
 * The nodes that pass, each under its ancestors. What is running comes first, then what has failed, then the newest.
 * `nodes` come newest first.
 */
export function runTree(nodes: readonly RunNode[], passes: Test | undefined): TreeRow[] {
	const byKey = new Map(nodes.toReversed().map(node => [node.job?.id ?? node.key, node]));
	const parentOf = ({jobId, parent = ''}: RunNode) =>
		jobId ? byKey.get(jobId) : (byKey.get(parent) ?? byKey.get(jobIdOf(parent) ?? ''));
	const children = new Map<RunNode | undefined, RunNode[]>();
	for (const node of nodes) addTo(children, parentOf(node), node);

	const seen = new Set<RunNode>();
	const rowsUnder = (node: RunNode, depth: number): TreeRow[] => {
		if (seen.has(node)) return [];
		seen.add(node);
		const all = (children.get(node) ?? []).map(child => rowsUnder(child, depth + 1));
		const below = (node.job && !passes ? all.slice(0, latestRuns) : all).flat();
		return below.length > 0 || (passes?.(node) ?? true) ? [{...node, depth}, ...below] : [];
	};
	const urgency = (rows: readonly TreeRow[]) =>
		rows.some(({status}) => isActive(status))
			? 0
			: rows.some(({status, kind}) => kind !== 'cron' && isFailure(status))
				? 1
				: 2;
	// Damaged rows can be each other's parents, and then have no root.
	return [...(children.get(undefined) ?? []), ...nodes]
		.map(node => rowsUnder(node, 0))
		.map(rows => ({rows, urgency: urgency(rows)}))
		.sort((a, b) => a.urgency - b.urgency)
		.flatMap(({rows}) => rows);
}
