import {findSession, keyMeantBy, storeOf} from '../analysis/lookup.js';
import {isRunning} from '../analysis/run-status.js';
import {Ties, type Tie} from '../analysis/ties.js';
import {watchesBy} from '../analysis/watchers.js';
import {parseAgentKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {groupBy, someOf} from '../util/values.js';
import {mostTargets, refusal, type ActionContext, type SessionRequest} from './context.js';
import {kindsIn, type ReachedTie, type Rpc, type TieRules} from './session/action.js';
import {sessionAction} from './session/index.js';

/** Why the gateway would apply the call to a row other than this one. */
function wrongTarget(session: Session, {params}: Rpc, snapshot: Snapshot): string | undefined {
	const {key, agentId} = session;
	const meant = keyMeantBy(snapshot, agentId, key);
	// A guarded call is refused by the gateway itself if it finds another row there, or none.
	const isGuarded = params.expectedSessionId !== undefined;
	if (meant !== key && (!isGuarded || findSession(snapshot, meant, agentId)))
		return `the gateway would take this key to mean ${meant}.`;
	const isMisfiled = (parseAgentKey(key)?.agentId ?? agentId) !== agentId;
	return isMisfiled ? `the row is in the store of ${agentId}, and the gateway would look in another.` : undefined;
}

/** The most sessions that one `sessions.patchMany` takes. */
const mostPerCall = 100;

type Planned = {
	readonly session: Session;
	readonly rpc: Rpc;
	readonly consequences: readonly string[];
	readonly reached: readonly ReachedTie[];
};

const addressOf = ({key, agentId}: Session) => (parseAgentKey(key) ? {key} : {key, agentId});

function oneCallFor([first, ...others]: readonly [Planned, ...Planned[]]): Rpc {
	const {method, params} = first.rpc;
	if (others.length === 0) return {method, params: {...addressOf(first.session), ...params}};
	const targets = [first, ...others].map(({session, rpc}) => ({...addressOf(session), ...rpc.guards}));
	return {method: 'sessions.patchMany', params: {targets, patch: first.rpc.change}};
}

/** What holds for only some of the sessions says for how many. */
function consequencesOf(planned: readonly Planned[]): string[] {
	const lines = groupBy(
		planned.flatMap(({consequences, reached}) => [
			...consequences.slice(0, 1),
			...reached.map(({effect}) => effect),
			...consequences.slice(1),
		]),
		line => line,
	);
	const share = (size: number) =>
		planned.length === 1 ? '' : size === planned.length ? 'Each: ' : `${size} of them: `;
	return [...lines].map(([line, {length}]) => share(length) + line);
}

/** Why the session's ties forbid the action, or else the ties that it reaches, each with its line of the preview. */
function judgeTies(ties: readonly Tie[], tieRules: TieRules): {refusal?: string; reached: ReachedTie[]} {
	const reached: ReachedTie[] = [];
	for (const [kind, alike] of groupBy(ties, tie => tie.kind)) {
		const rule = tieRules[kind];
		if (rule && 'refusal' in rule) return {refusal: rule.refusal(someOf(alike, 3, ({name}) => name)), reached};
		if (rule) reached.push(...alike.map(tie => ({...tie, effect: rule.effect(tie.name), ends: rule.ends})));
	}
	return {reached};
}

export function previewSession(
	{executor, clock}: ActionContext,
	snapshot: Snapshot,
	{kind, targets, leavesOut}: SessionRequest,
) {
	if (targets.length > mostTargets) throw refusal('not-possible', `one action takes at most ${mostTargets} sessions.`);
	const action = sessionAction(kind);
	const {rules} = snapshot.release;
	const tieRules = action.ties?.(rules) ?? {};
	const ties = new Ties(snapshot, clock());
	const planned = new Map<string, Planned>();
	const leftOut: Array<{key: string; reason: string}> = [];
	for (const {agentId, key} of targets) {
		const session = storeOf(snapshot, agentId)?.get(key);
		if (!session && !leavesOut)
			throw refusal('no-such-session', `there is no session "${key}" in the store. An action needs the whole key.`);
		if (!session) {
			leftOut.push({key, reason: 'it is no longer stored.'});
			continue;
		}
		const rpc = action.rpc(session, rules);
		const {refusal: forbidden, reached} = judgeTies(ties.of(session, kindsIn(tieRules)), tieRules);
		const reason =
			wrongTarget(session, rpc, snapshot) ??
			action.obstacle(session, rules, () => isRunning(snapshot, session)) ??
			forbidden;
		const watches = () => watchesBy(snapshot, 'watcher', key).length;
		const consequences = action.consequences(session, rules, watches).flatMap(line => line || []);
		if (reason) leftOut.push({key, reason});
		else planned.set(session.id, {session, rpc, consequences, reached});
	}

	executor.requireGateway(snapshot);
	const [obstacle] = leftOut;
	if (obstacle && (!leavesOut || planned.size === 0))
		throw refusal('not-possible', targets.length > 1 ? `${obstacle.key}: ${obstacle.reason}` : obstacle.reason);

	const all = [...planned.values()];
	const size = rules.patchesMany && all.every(({rpc}) => rpc.change) ? mostPerCall : 1;
	const calls = all.flatMap((first, index) => {
		const batch = index % size === 0 ? ([first, ...all.slice(index + 1, index + size)] as const) : undefined;
		return batch
			? {...executor.gatewayCall(snapshot, oneCallFor(batch)), covers: batch.map(({session}) => session.id)}
			: [];
	});
	const stamps = all.map(({session, rpc, consequences}) => {
		const {id, sessionId, lifecycleRevision, sessionStartedAt, lastInteractionAt} = session;
		const lastMessage = action.losesNewMessages && lastInteractionAt;
		return [
			id,
			JSON.stringify([rpc, consequences, sessionId, lifecycleRevision, sessionStartedAt, lastMessage]),
		] as const;
	});
	return {
		sessions: all.map(({session}) => session),
		leftOut,
		consequences: consequencesOf(all),
		calls,
		stamps: new Map(stamps),
		reached: new Map(all.map(({session, reached}) => [session.id, reached])),
	};
}
