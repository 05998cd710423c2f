import type {CleanupPlan} from '../analysis/cleanup.js';
import {describeIssue} from '../config/config.js';
import {fileConfigOf} from '../config/last-good.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {refusal, type ActionContext, type Call, type Request} from './context.js';
import {previewCleanup, upkeepDue} from './preview-cleanup.js';
import {previewSession} from './preview-session.js';
import type {ReachedTie} from './session/action.js';

/** What the operator is shown, and the only thing that may then be done. */
export type Preview = {
	readonly request: Request;
	readonly stateDir: string;
	readonly madeAt: number;
	readonly sessions?: readonly Session[];
	readonly leftOut?: ReadonlyArray<{readonly key: string; readonly reason: string}>;
	readonly plan?: CleanupPlan;
	readonly consequences: readonly string[];
	/** By session id. A tie may end before its call runs, but a new one calls for a new preview. */
	readonly reached: ReadonlyMap<string, readonly ReachedTie[]>;
	/** Each with the stamps that it rests on. */
	readonly calls: ReadonlyArray<Call & {readonly covers: readonly string[]}>;
	/** For each session, or each agent's store, everything shown that must still hold when its call runs. */
	readonly stamps: ReadonlyMap<string, string>;
};

export function requireAllowed({readOnly, whatIfs}: Pick<ActionContext, 'readOnly' | 'whatIfs'>): void {
	if (readOnly) throw refusal('read-only', 'clawloupe is read-only here (--read-only or CLAWLOUPE_READ_ONLY).');
	if (whatIfs.length > 0)
		throw refusal(
			'what-if',
			`this is a what-if (${whatIfs.join(', ')}), and openclaw would act on the real settings. Leave it out to act.`,
		);
}

/** Plans an action, or refuses it with its cause. It changes nothing and starts no process. */
export function previewAction(context: ActionContext, snapshot: Snapshot, request: Request): Preview {
	requireAllowed(context);
	const problem = snapshot.problems.find(
		({agentId}) =>
			request.kind === 'enforce' || request.targets.some(target => (agentId ?? target.agentId) === target.agentId),
	);
	if (problem) throw refusal(problem.code, problem.message);
	const config = fileConfigOf(snapshot);
	const [issue] = config.issues;
	if (issue) throw refusal('config-invalid', `the config is not valid as written: ${describeIssue(config, issue)}.`);
	const details =
		request.kind === 'enforce'
			? previewCleanup(context, snapshot, request.options)
			: previewSession(context, snapshot, request);
	const consequences = [
		...details.consequences,
		...(request.kind === 'enforce' ? [] : upkeepDue(snapshot, request, context.clock())),
	];
	return {request, stateDir: snapshot.location.stateDir, madeAt: context.clock(), ...details, consequences};
}
