import {normalizeKey, parseAgentKey} from '../model/keys.js';
import type {Snapshot} from '../store/snapshot.js';
import {usageError} from '../util/failure.js';
import {resolveSession} from './lookup.js';

/** The key and agent that a typed key means. Its row need not exist, since history outlives it. */
export function resolveKey(snapshot: Snapshot, typed: string): {key: string; agentId: string} {
	const session = resolveSession(snapshot, typed);
	if (session) return session;
	const key = snapshot.live.signals?.headsOf(typed).length ? typed : normalizeKey(typed);
	const owners = snapshot.live.signals?.headsOf(key).map(head => head.agentId) ?? [];
	const agentId = parseAgentKey(key)?.agentId ?? snapshot.agentId;
	if (!agentId && owners.length > 1)
		throw usageError(`The agents ${owners.join(', ')} each have "${key}". Choose one with --agent.`);
	return {key, agentId: agentId ?? owners[0] ?? 'main'};
}
