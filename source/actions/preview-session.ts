import {findSession, routerOf, storeOf} from '../analysis/lookup.js';
import {normalizeKey, parseAgentKey} from '../model/keys.js';
import {storedKey} from '../model/routing/route.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {refusal, type ActionContext, type Request} from './context.js';
import type {Rpc} from './session/action.js';
import {sessionAction} from './session/index.js';

/** The row that the gateway looks for when a call names this one. */
function gatewayKeyFor({key, agentId}: Session, {config}: Snapshot): string {
	if (key === 'global' || key === 'unknown') return key;
	return storedKey(routerOf(config), normalizeKey(parseAgentKey(key) ? key : `agent:${agentId}:${key}`));
}

/** Why the gateway would apply the call to a row other than this one. */
function wrongTarget(session: Session, {params}: Rpc, snapshot: Snapshot): string | undefined {
	const {key, agentId} = session;
	const meant = gatewayKeyFor(session, snapshot);
	// A guarded call is refused by the gateway itself if it finds another row there, or none.
	const isGuarded = params.expectedSessionId !== undefined;
	if (meant !== key && (!isGuarded || findSession(snapshot, meant, agentId)))
		return `the gateway would take this key to mean ${meant}.`;
	const isMisfiled = (parseAgentKey(key)?.agentId ?? agentId) !== agentId;
	return isMisfiled ? `the row is in the store of ${agentId}, and the gateway would look in another.` : undefined;
}

export function previewSession(
	{executor}: ActionContext,
	snapshot: Snapshot,
	{kind, agentId, key}: Exclude<Request, {kind: 'enforce'}>,
) {
	const action = sessionAction(kind);
	const {rules} = snapshot.release;
	const session = storeOf(snapshot, agentId)?.get(key);
	if (!session)
		throw refusal('no-such-session', `there is no session "${key}" in the store, and OpenClaw would create it.`);
	const rpc = action.rpc(session, rules);
	const call = executor.sessionCall(snapshot, session, rpc);
	const obstacle = wrongTarget(session, rpc, snapshot) ?? action.obstacle(session, rules);
	if (obstacle) throw refusal('not-possible', obstacle);

	const watches = snapshot.shared.cursors.filter(cursor => cursor.watcher === key).length;
	const consequences = action.consequences(session, rules, watches).flatMap(line => line || []);
	const {sessionId, lifecycleRevision, sessionStartedAt, lastInteractionAt} = session;
	const lastMessage = action.losesNewMessages && lastInteractionAt;
	const stamp = JSON.stringify([call.words, consequences, sessionId, lifecycleRevision, sessionStartedAt, lastMessage]);
	return {session, consequences, calls: [call], stamps: new Map([[agentId, stamp]])};
}
