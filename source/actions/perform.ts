import {setTimeout as sleep} from 'node:timers/promises';
import {storeOf} from '../analysis/lookup.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {asList, asRecord, asText, count, type Json} from '../util/values.js';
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

const [mostReadings, readingInterval] = [20, 500];

export const previewAfresh = async (context: ActionContext, request: Request): Promise<Preview> =>
	context.withFreshSnapshot(snapshot => previewAction(context, snapshot, request));

function whatHappened(before: Session, after: Session | undefined, kind: Request['kind']): string {
	if (kind !== 'enforce' && sessionAction(kind).happened(before, after)) return kind;
	const candidates = kind === 'enforce' ? (['delete', 'archive'] as const) : [...sessionActions.keys()];
	return (
		candidates.find(name => sessionAction(name).happened(before, after)) ?? (kind === 'enforce' ? 'keep' : 'unchanged')
	);
}

function compare({request, sessions, plan}: Preview, snapshot: Snapshot): Omit<Outcome, 'failure'> {
	const expected =
		sessions?.map(session => ({session, planned: request.kind, mayGo: false})) ??
		(plan?.stores ?? []).flatMap(({rows, disk}) => {
			const atRisk = new Set(disk.rowsAtRisk);
			return rows.map(row => ({session: row.session, planned: row.action, mayGo: atRisk.has(row.session.key)}));
		});
	const session = sessions?.length === 1 ? sessions[0] : undefined;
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

/** A later call is checked by itself, since the earlier ones have changed their rows. */
function requestFor({request, sessions = []}: Preview, covers: readonly string[]): Request {
	const targets = sessions.filter(({id}) => covers.includes(id));
	return request.kind === 'enforce' ? request : {kind: request.kind, targets};
}

function declinedIn(reply: Json, {kind}: Request): string | undefined {
	const refused = asList(reply.outcomes)
		.map(asRecord)
		.find(({ok}) => ok === false);
	if (refused)
		return `${asText(refused.key) ?? ''}: ${asText(asRecord(refused.error).message) ?? 'no reason was given'}`;
	return kind === 'enforce' ? undefined : sessionAction(kind).declined?.(reply);
}

async function readOutcome(context: ActionContext, shown: Preview, mayShowLate: boolean) {
	for (let reading = 1; ; reading++) {
		const outcome = await context.withFreshSnapshot(snapshot => compare(shown, snapshot));
		if (!mayShowLate || reading === mostReadings || outcome.rows.every(row => row.asPlanned)) return outcome;
		await sleep(readingInterval);
	}
}

/** The request that takes back what was done, if there is one. */
export function undoOf({request: {kind}}: Preview, {rows}: Outcome): Request | undefined {
	const opposite = kind === 'enforce' ? undefined : sessionAction(kind).undoneBy;
	const undoing = [...sessionActions.keys()].find(name => name === opposite);
	const targets = rows.filter(row => row.asPlanned).map(({agentId, key}) => ({agentId, key}));
	return undoing && targets.length > 0 ? {kind: undoing, targets, leavesOut: true} : undefined;
}

/** Carries out exactly what was previewed, and then reports what the store shows, whatever the command said. */
export async function perform(
	context: ActionContext,
	shown: Preview,
	report: (progress: string) => void,
): Promise<Outcome> {
	const {request, calls, stamps} = shown;
	let hasRun = false;
	let failure: Failure | undefined;
	let declined: string | undefined;
	try {
		report('Checking the release of openclaw');
		await context.withFreshSnapshot(async snapshot => context.executor.checkVersion(snapshot));

		for (const [index, {covers}] of calls.entries()) {
			report('Reading the store again');
			const current = await previewAfresh(context, hasRun ? requestFor(shown, covers) : request);
			const ids = hasRun ? covers : [...stamps.keys(), ...current.stamps.keys()];
			const call = current.calls.find(other => other.covers[0] === covers[0]);
			if (!call || ids.some(id => current.stamps.get(id) !== stamps.get(id))) {
				if (!hasRun) return {rows: [], failure: changed(false), changedTo: current};
				throw changed(true);
			}
			report(calls.length > 1 ? `Running call ${index + 1} of ${calls.length}` : 'Running');
			hasRun = true;
			declined = declinedIn(await call.run(), request) ?? declined;
		}
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		failure = error;
	}
	if (!hasRun) return {rows: [], failure};

	report('Reading what happened');
	const showsLate = request.kind !== 'enforce' && sessionAction(request.kind).showsLate === true;
	const outcome = await readOutcome(context, shown, showsLate && !failure && !declined);
	const surprises = outcome.rows.filter(row => !row.asPlanned).length;
	const cause = declined ? ` The gateway said: ${declined.slice(0, 300)}` : '';
	if (surprises > 0)
		failure ??= new Failure('differs', `The result differs from the plan in ${count(surprises, 'row')}.${cause}`, 1);
	return {...outcome, failure};
}
