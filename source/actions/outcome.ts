import {storeOf} from '../analysis/lookup.js';
import {Ties, type Tie} from '../analysis/ties.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {attempt, Failure} from '../util/failure.js';
import {unique} from '../util/values.js';
import type {Request} from './context.js';
import type {Preview} from './preview.js';
import {kindsIn} from './session/action.js';
import {sessionAction, sessionActions} from './session/index.js';

type Comparison = {readonly planned: string; readonly actual: string; readonly asPlanned: boolean};

export type RowOutcome = Comparison & {
	readonly agentId: string;
	readonly key: string;
	/** False if the action ended before it came to this row's call. */
	readonly attempted: boolean;
};

/** What became of a child, a job, a worktree or a binding of the session with this key. */
export type TieOutcome = Comparison & Tie & {readonly key: string};

/** What the store shows after an action, beside what its preview said. */
export type Observed = {
	/** Empty if nothing was run. */
	readonly rows: readonly RowOutcome[];
	readonly ties: readonly TieOutcome[];
	readonly before?: Session;
	readonly after?: Session;
};

function whatHappened(before: Session, after: Session | undefined, kind: Request['kind']): string {
	if (kind !== 'enforce' && sessionAction(kind).happened(before, after)) return kind;
	const candidates = kind === 'enforce' ? (['delete', 'archive'] as const) : [...sessionActions.keys()];
	return (
		candidates.find(name => sessionAction(name).happened(before, after)) ?? (kind === 'enforce' ? 'keep' : 'unchanged')
	);
}

const isSameTie = (a: Tie) => (b: Tie) => a.kind === b.kind && a.id === b.id;

/** Whether every tie that the later preview reaches was in the earlier one. */
export const reachesNoMore = (later: Preview, earlier: Preview): boolean =>
	[...later.reached].every(([id, ties]) => ties.every(tie => earlier.reached.get(id)?.some(isSameTie(tie))));

/** A call takes seconds to arrive, and in those a run, a child or a job can appear that the preview could not name. */
function unforeseen(
	{request: {kind}, madeAt}: Preview,
	session: Session,
	snapshot: Snapshot,
	ties: Ties,
): Array<Tie & {actual: string}> {
	const rules = kind === 'enforce' ? {} : (sessionAction(kind).ties?.(snapshot.release.rules) ?? {});
	if (kindsIn(rules).length === 0) return [];
	const forbidsJobs = rules.job !== undefined && 'refusal' in rules.job;
	return [
		...ties.stoppedSince(session, madeAt).flatMap(tie => (rules[tie.kind] ? {...tie, actual: 'ended'} : [])),
		...ties.of(session, forbidsJobs ? ['job'] : []).map(tie => ({...tie, actual: 'tied'})),
	];
}

function compareTies(shown: Preview, session: Session, snapshot: Snapshot, ties: Ties): TieOutcome[] {
	const {key} = session;
	const reached = (shown.reached.get(session.id) ?? []).filter(({kind}) => kind !== 'cache');
	const holding = ties.of(session, unique(reached.map(({kind}) => kind)));
	const foreseen = reached.map(({kind, id, name, ends}) => {
		const actual = holding.some(isSameTie({kind, id, name})) ? 'kept' : 'ended';
		const planned = ends === undefined ? 'either' : ends ? 'ended' : 'kept';
		return {key, kind, id, name, planned, actual, asPlanned: planned === 'either' || planned === actual};
	});
	const others = unforeseen(shown, session, snapshot, ties).filter(tie => !reached.some(isSameTie(tie)));
	return [...foreseen, ...others.map(tie => ({key, ...tie, planned: 'none', asPlanned: false}))];
}

/** `covered` holds what the calls that were run cover: the ids of sessions, or for a cleanup those of agents. */
export function observe(shown: Preview, covered: ReadonlySet<string>, snapshot: Snapshot, now: number): Observed {
	const {request, sessions, plan} = shown;
	const expected =
		sessions?.map(session => ({session, planned: request.kind, mayGo: false, attempted: covered.has(session.id)})) ??
		(plan?.stores ?? []).flatMap(({agentId, rows, disk}) => {
			const [atRisk, attempted] = [new Set(disk.rowsAtRisk), covered.has(agentId)];
			return rows.map(({session, action}) => ({session, planned: action, mayGo: atRisk.has(session.key), attempted}));
		});
	const finder = new Ties(snapshot, now);
	const ties: TieOutcome[] = [];
	const rows = expected.map(({session: before, planned, mayGo, attempted}) => {
		const {agentId, key} = before;
		const store = storeOf(snapshot, agentId);
		const after = store?.get(key);
		const isUnreadable = !store?.live || (!after && store.problems.length > 0);
		const actual = isUnreadable ? 'unreadable' : whatHappened(before, after, request.kind);
		const compared = attempted && actual === planned ? attempt(() => compareTies(shown, before, snapshot, finder)) : [];
		if (compared instanceof Failure) return {agentId, key, planned, actual: 'unreadable', asPlanned: false, attempted};
		ties.push(...compared);
		return {agentId, key, planned, actual, asPlanned: actual === planned || (mayGo && actual === 'delete'), attempted};
	});
	const session = sessions?.length === 1 ? sessions[0] : undefined;
	return {rows, ties, before: session, after: session && storeOf(snapshot, session.agentId)?.get(session.key)};
}
