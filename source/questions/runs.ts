import {findSession} from '../analysis/lookup.js';
import {isFailure, jobsOf} from '../analysis/run-status.js';
import {jobNode, runFilter, runTree, type RunNode, type TreeRow} from '../analysis/run-tree.js';
import {findRuns, isInScope} from '../analysis/runs.js';
import {refOf, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import type {Task} from '../util/task.js';
import {ifReady, type Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

export type RunRow = TreeRow & {readonly session?: SessionRef};

/** The newest first. */
function* nodesOf(snapshot: Snapshot): Task<RunNode[]> {
	const hasSession = (key: string) => findSession(snapshot, key) !== undefined;
	const jobs = [...jobsOf(snapshot).values()]
		.filter(job => isInScope(snapshot, job))
		.map(job => jobNode(job, hasSession));
	return [...(yield* findRuns(snapshot)), ...jobs].sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
}

/** With the ancestors of whatever a filter keeps. */
const treeFrom = derived((_: Snapshot, nodes: readonly RunNode[], filter: string) =>
	runTree(nodes, filter.trim() ? runFilter(filter) : undefined),
);

const treeOf = (context: Context, filter: string) => treeFrom(context.snapshot, context.inBackground(nodesOf), filter);

export function runRows(
	context: Context,
	{filter, window}: {readonly filter: string; readonly window?: Window},
): Page<RunRow> {
	const toRow = (row: TreeRow) => {
		const session = row.hasSession ? findSession(context.snapshot, row.key ?? '', row.agentId) : undefined;
		return {...row, session: session && refOf(session)};
	};
	return pageOf(treeOf(context, filter), ({id}) => id, window, toRow);
}

/** Every run and job that passes a filter. */
export const runs = (context: Context, {filter}: {readonly filter: string}): RunNode[] =>
	context.inBackground(nodesOf).filter(runFilter(filter));

/** The place in the tree of the next failure. It goes round at either end. */
export function nextFailedRun(
	context: Context,
	{filter, from, by}: {filter: string; from: number; by: 1 | -1},
): number | undefined {
	const tree = ifReady(() => treeOf(context, filter)) ?? [];
	const failed = tree.flatMap(({status}, index) => (isFailure(status) ? index : []));
	return by > 0
		? (failed.find(index => index > from) ?? failed[0])
		: (failed.findLast(index => index < from) ?? failed.at(-1));
}
