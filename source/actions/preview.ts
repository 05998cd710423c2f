import {planStores, type CleanupOptions, type CleanupPlan} from '../analysis/cleanup.js';
import {findSession, routerOf, storeOf} from '../analysis/lookup.js';
import {describeIssue} from '../config/config.js';
import {deliveryChatOf} from '../model/chat-records.js';
import {classifyKey, pinHolds} from '../model/cleanup/protections.js';
import {isMainKey, normalizeKey, parseAgentKey} from '../model/keys.js';
import {routeMessage} from '../model/routing/inbound.js';
import {storedKey} from '../model/routing/route.js';
import type {Session} from '../model/session.js';
import {fileConfigOf, type Snapshot} from '../store/snapshot.js';
import type {Task} from '../util/task.js';
import {count} from '../util/values.js';
import {refusal, type Call, type ActionContext, type Request, type SessionAction} from './context.js';

/** What the operator is shown, and the only thing that may then be done. */
export type Preview = {
	readonly request: Request;
	readonly stateDir: string;
	readonly session?: Session;
	readonly plan?: CleanupPlan;
	readonly consequences: readonly string[];
	readonly calls: readonly Call[];
	/** For each agent, everything shown that must still hold when its call runs. */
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

/** The row that the gateway looks for when a call names this one. */
function gatewayKeyFor({key, agentId}: Session, {config}: Snapshot): string {
	if (key === 'global' || key === 'unknown') return key;
	return storedKey(routerOf(config), normalizeKey(parseAgentKey(key) ? key : `agent:${agentId}:${key}`));
}

/** `--fix-dm-scope` goes by the top-level scope alone, so it also takes rows that a binding still routes to. */
function liveRowsRetired({stores}: CleanupPlan, {config}: Snapshot): string[] {
	const isInUse = (session: Session) => {
		const record = deliveryChatOf(session);
		return record !== undefined && routeMessage(routerOf(config), record).sessionKey === session.key;
	};
	const live = stores.flatMap(({rows}) => rows.filter(row => row.pass === 'dm-scope' && isInUse(row.session)));
	return live
		.slice(0, 1)
		.map(
			({session}) =>
				`--fix-dm-scope deletes ${count(live.length, 'session')} that messages are still routed to, such as ${session.key}.`,
		);
}

/** What the gateway itself would refuse, or would apply to a row other than this one. */
function obstacleTo(kind: SessionAction, session: Session, snapshot: Snapshot): string | undefined {
	const {rules} = snapshot.release;
	const {key, agentId} = session;
	const meant = gatewayKeyFor(session, snapshot);
	// A guarded call is refused by the gateway itself if it finds another row there, or none.
	const isGuarded =
		session.sessionId !== undefined && (kind === 'reset' ? rules.resetTakesSessionId : rules.patchTakesGuards);
	if (meant !== key && (!isGuarded || findSession(snapshot, meant, agentId)))
		return `the gateway would take this key to mean ${meant}.`;
	if ((parseAgentKey(key)?.agentId ?? agentId) !== agentId)
		return `the row is in the store of ${agentId}, and the gateway would look in another.`;
	if (session.archivedAt !== undefined && kind !== 'unpin') return 'the session is archived.';
	if (kind === 'reset' && rules.resetMarkers && session.modelSelectionLocked)
		return 'the gateway does not reset a model-locked session.';
	if (kind === 'archive' && isMainKey(key)) return 'the gateway does not archive a main session.';
	if (kind === 'unpin' && session.pinnedAt === undefined) return 'the session is not pinned.';
	if (kind !== 'pin') return undefined;
	if (session.pinnedAt !== undefined) return 'the session is pinned already.';
	return rules.pinsSubagents || pinHolds(session, classifyKey(key, rules), rules)
		? undefined
		: 'the gateway does not pin a child session.';
}

function consequencesOf(kind: SessionAction, session: Session, {shared, release: {rules}}: Snapshot): string[] {
	const watches = shared.cursors.filter(cursor => cursor.watcher === session.key).length;
	const isPinUseful = pinHolds(session, classifyKey(session.key, rules), rules);
	const lines = {
		reset: [
			'The agent loses this context. The transcript is kept.',
			session.goalStatus ? `Its goal (${session.goalStatus}) is dropped.` : 'A goal would be dropped; it has none.',
			watches > 0
				? `Its ${count(watches, 'watch', 'watches')} on other sessions ${watches > 1 ? 'are' : 'is'} dropped, with any notices owed.`
				: 'Its own watches would be dropped; it has none.',
			session.status === 'running' && 'Its run is interrupted.',
		],
		pin: [isPinUseful ? 'Cleanup will skip it.' : 'On this release the pin does not protect it from cleanup.'],
		unpin: ['Cleanup may take it once nothing else protects it. Its age counts from now.'],
		archive: [
			'It leaves the gateway’s session list, and cannot be reset. The transcript is kept.',
			session.pinnedAt !== undefined && 'Its pin is dropped.',
		],
	};
	return lines[kind].flatMap(line => line || []);
}

function previewSession(
	context: ActionContext,
	snapshot: Snapshot,
	{kind, agentId, key}: Exclude<Request, {kind: 'enforce'}>,
) {
	const session = storeOf(snapshot, agentId)?.get(key);
	if (!session)
		throw refusal('no-such-session', `there is no session "${key}" in the store, and OpenClaw would create it.`);
	const call = context.executor.sessionCall(snapshot, kind, session);
	const obstacle = obstacleTo(kind, session, snapshot);
	if (obstacle) throw refusal('not-possible', obstacle);
	const consequences = consequencesOf(kind, session, snapshot);
	const {sessionId, lifecycleRevision, sessionStartedAt, lastInteractionAt} = session;
	// A message that arrives while the dialog is open would be lost unseen by a reset.
	const stamp = JSON.stringify([
		call.words,
		consequences,
		sessionId,
		lifecycleRevision,
		sessionStartedAt,
		kind.endsWith('pin') || lastInteractionAt,
	]);
	return {session, consequences, calls: [call], stamps: new Map([[agentId, stamp]])};
}

function* previewEnforce({executor, clock}: ActionContext, snapshot: Snapshot, options: CleanupOptions) {
	const unmigrated = snapshot.stores.find(
		store => store.queries && store.queries.format !== snapshot.release.rules.store,
	);
	if (unmigrated)
		throw refusal(
			'not-possible',
			`the store of ${unmigrated.agentId} is not in this release’s format. Run "openclaw doctor --fix" first.`,
		);
	const optionsFor = (agentId: string) => executor.cleanupOptions(snapshot, agentId, options);
	const plan = yield* planStores(snapshot, clock(), options, optionsFor);
	const calls = plan.stores.map(({agentId}) => executor.cleanupCall(snapshot, agentId, optionsFor(agentId)));
	const stamps = plan.stores.map(({agentId, rows, disk}, index) => {
		const taken = rows
			.filter(row => row.action !== 'keep')
			.map(({session, action}) => `${action} ${session.updatedAt ?? ''} ${session.key}`);
		return [
			agentId,
			JSON.stringify([calls[index]?.words, taken.sort(), disk.rowsAtRisk, disk.overBudget, disk.strayFiles.length]),
		] as const;
	});
	const consequences = plan.stores
		.filter(({agentId}) => options.fixDmScope && !optionsFor(agentId).fixDmScope)
		.map(
			({agentId}) =>
				`--fix-dm-scope is left out for ${agentId}: this release can do that only through its running gateway.`,
		);
	return {plan, consequences: [...liveRowsRetired(plan, snapshot), ...consequences], calls, stamps: new Map(stamps)};
}

/** Plans an action, or refuses it with its cause. It changes nothing and starts no process. */
export function* previewAction(context: ActionContext, snapshot: Snapshot, request: Request): Task<Preview> {
	requireAllowed(context);
	const problem = snapshot.problems.find(
		({agentId}) => request.kind === 'enforce' || (agentId ?? request.agentId) === request.agentId,
	);
	if (problem) throw refusal(problem.code, problem.message);
	const config = fileConfigOf(snapshot);
	const [issue] = config.issues;
	if (issue) throw refusal('config-invalid', `the config is not valid as written: ${describeIssue(config, issue)}.`);
	const details =
		request.kind === 'enforce'
			? yield* previewEnforce(context, snapshot, request.options)
			: previewSession(context, snapshot, request);
	return {request, stateDir: snapshot.location.stateDir, ...details};
}
