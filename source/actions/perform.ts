import {setTimeout as sleep} from 'node:timers/promises';
import {Failure} from '../util/failure.js';
import {asList, asRecord, asText, count, type Json} from '../util/values.js';
import type {ActionContext, Request} from './context.js';
import {previewAction, type Preview} from './preview.js';
import {sessionAction, sessionActions} from './session/index.js';
import {Interruption} from '../util/interruption.js';
import {observe, reachesNoMore, type Observed} from './outcome.js';

export type Outcome = Observed & {
	readonly failure?: Failure;
	/** The target or plan changed before anything was run. This is how it stands now. */
	readonly changedTo?: Preview;
};

const [mostReadings, readingInterval] = [20, 500];

export const previewAfresh = async (context: ActionContext, request: Request): Promise<Preview> =>
	context.withFreshSnapshot(snapshot => previewAction(context, snapshot, request));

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

/** A stopped run shows in the store a moment after the gateway has replied. */
async function readOutcome(context: ActionContext, shown: Preview, covered: ReadonlySet<string>, mayWait: boolean) {
	const {kind} = shown.request;
	const rowsShowLate = kind !== 'enforce' && sessionAction(kind).showsLate === true;
	for (let reading = 1; ; reading++) {
		const observed = await context.withFreshSnapshot(snapshot => observe(shown, covered, snapshot, context.clock()));
		const isAwaited =
			(rowsShowLate && observed.rows.some(row => !row.asPlanned)) ||
			observed.ties.some(tie => tie.kind === 'child' && tie.planned === 'ended' && !tie.asPlanned);
		if (!mayWait || !isAwaited || reading === mostReadings) return observed;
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

const interrupted = (done: number, total: number) =>
	new Failure(
		'interrupted',
		done === 0 ? 'Interrupted before anything was run.' : `Interrupted after ${done} of ${count(total, 'call')}.`,
		1,
	);

function surprisesIn({rows, ties}: Observed, declined: string | undefined): Failure | undefined {
	const [inRows, inTies] = [rows, ties].map(outcomes => outcomes.filter(({asPlanned}) => !asPlanned).length);
	const places = [inRows && count(inRows, 'row'), inTies && `${count(inTies, 'thing')} tied to a session`].filter(
		Boolean,
	);
	const cause = declined ? ` The gateway said: ${declined.slice(0, 300)}` : '';
	return places.length > 0
		? new Failure('differs', `The result differs from the plan in ${places.join(' and ')}.${cause}`, 1)
		: undefined;
}

/** Carries out exactly what was previewed, and then reports what the store shows, whatever the command said. */
export async function perform(
	context: ActionContext,
	shown: Preview,
	report: (progress: string) => void,
	interruption = new Interruption(),
): Promise<Outcome> {
	const {request, calls, stamps} = shown;
	const covered = new Set<string>();
	let failure: Failure | undefined;
	let declined: string | undefined;
	try {
		report('Checking the release of openclaw');
		await context.withFreshSnapshot(async snapshot => context.executor.checkVersion(snapshot, interruption.asked));

		for (const [index, {covers}] of calls.entries()) {
			report('Reading the store again');
			const hasRun = index > 0;
			const current = await previewAfresh(context, hasRun ? requestFor(shown, covers) : request);
			const ids = hasRun ? covers : [...stamps.keys(), ...current.stamps.keys()];
			const call = current.calls.find(other => other.covers[0] === covers[0]);
			if (!call || ids.some(id => current.stamps.get(id) !== stamps.get(id)) || !reachesNoMore(current, shown)) {
				if (!hasRun) return {rows: [], ties: [], failure: changed(false), changedTo: current};
				throw changed(true);
			}
			// Reading the store held this thread, so a request to stop may be waiting to be heard.
			await sleep(1);
			if (interruption.asked.aborted) throw interrupted(index, calls.length);
			report(calls.length > 1 ? `Running call ${index + 1} of ${calls.length}` : 'Running');
			for (const id of covers) covered.add(id);
			const said = declinedIn(await call.run(interruption.insisted), request);
			if (said) declined = call.hide?.(said) ?? said;
		}
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		failure = covered.size === 0 && interruption.asked.aborted ? interrupted(0, calls.length) : error;
	}
	if (covered.size === 0) return {rows: [], ties: [], failure};

	report('Reading what happened');
	const observed = await readOutcome(context, shown, covered, !failure && !declined);
	const wasInterrupted = interruption.asked.aborted ? interrupted(calls.length, calls.length) : undefined;
	return {...observed, failure: failure ?? surprisesIn(observed, declined) ?? wasInterrupted};
}
