import {storeOf} from '../analysis/lookup.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {count} from '../util/values.js';
import type {ActionContext, Request} from './context.js';
import {previewAction, type Preview} from './preview.js';
import {sessionAction, sessionActions} from './session/index.js';

export type RowOutcome = {
	readonly agentId: string;
	readonly key: string;
	readonly planned: string;
	readonly actual: string;
	readonly asPlanned: boolean;
};

export type Outcome = {
	/** What the store showed afterwards. Empty if nothing was run. */
	readonly rows: readonly RowOutcome[];
	readonly before?: Session;
	readonly after?: Session;
	readonly failure?: Failure;
	/** The target or plan changed before anything was run. This is how it stands now. */
	readonly changedTo?: Preview;
};

export const previewAfresh = async (context: ActionContext, request: Request): Promise<Preview> =>
	context.withFreshSnapshot(snapshot => previewAction(context, snapshot, request));

function whatHappened(before: Session, after: Session | undefined, kind: Request['kind']): string {
	if (!after) return 'delete';
	if (sessionAction('archive').happened(before, after)) return 'archive';
	if (kind === 'enforce') return 'keep';
	return [kind, ...sessionActions.keys()].find(name => sessionAction(name).happened(before, after)) ?? 'unchanged';
}

function compare({request, session, plan}: Preview, snapshot: Snapshot): Omit<Outcome, 'failure'> {
	const expected = session
		? [{session, planned: request.kind, mayGo: false}]
		: (plan?.stores ?? []).flatMap(({rows, disk}) => {
				const atRisk = new Set(disk.rowsAtRisk);
				return rows.map(row => ({session: row.session, planned: row.action, mayGo: atRisk.has(row.session.key)}));
			});
	const rows = expected.map(({session: before, planned, mayGo}) => {
		const {agentId, key} = before;
		const store = storeOf(snapshot, agentId);
		const after = store?.get(key);
		const isUnreadable = !store?.queries || (!after && store.problems.length > 0);
		const actual = isUnreadable ? 'unreadable' : whatHappened(before, after, request.kind);
		return {agentId, key, planned, actual, asPlanned: actual === planned || (mayGo && actual === 'delete')};
	});
	return {rows, before: session, after: session && storeOf(snapshot, session.agentId)?.get(session.key)};
}

const changed = (hasRun: boolean) =>
	new Failure(
		'changed',
		`The store changed since the preview, so ${hasRun ? 'the rest was not run' : 'nothing was run'}. Look at it again.`,
		1,
	);

/** Carries out exactly what was previewed, and then reports what the store shows, whatever the command said. */
export async function perform(
	context: ActionContext,
	shown: Preview,
	report: (progress: string) => void,
): Promise<Outcome> {
	let hasRun = false;
	let failure: Failure | undefined;
	try {
		report('Checking the release of openclaw');
		await context.withFreshSnapshot(async snapshot => context.executor.checkVersion(snapshot));

		for (const [index, {agentId}] of shown.calls.entries()) {
			report('Reading the store again');
			const current = await previewAfresh(context, shown.request);
			const agents = hasRun ? [agentId] : [...shown.stamps.keys(), ...current.stamps.keys()];
			const call = current.calls.find(other => other.agentId === agentId);
			if (!call || agents.some(id => current.stamps.get(id) !== shown.stamps.get(id))) {
				if (!hasRun) return {rows: [], failure: changed(false), changedTo: current};
				throw changed(true);
			}
			report(
				shown.calls.length > 1 ? `Running for agent ${agentId}, ${index + 1} of ${shown.calls.length}` : 'Running',
			);
			hasRun = true;
			await call.run();
		}
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		failure = error;
	}
	if (!hasRun) return {rows: [], failure};

	report('Reading what happened');
	const outcome = await context.withFreshSnapshot(snapshot => compare(shown, snapshot));
	const surprises = outcome.rows.filter(row => !row.asPlanned).length;
	if (surprises > 0)
		failure ??= new Failure('differs', `The result differs from the plan in ${count(surprises, 'row')}.`, 1);
	return {...outcome, failure};
}
