import type {Config} from '../config/load.js';
import {usageError} from '../model/failure.js';
import {resetPolicy, resetTypeOf, type ResetPolicy, type ResetSubject, type ResetVerdict} from '../model/reset.js';
import {routeMessage, type ChannelRoute} from '../model/routing/channels.js';
import type {Message, Peer} from '../model/routing/message.js';
import {ambientWatcher, automationKey} from '../model/routing/route.js';
import type {DefaultOwner} from '../model/routing/roster.js';
import type {Session} from '../model/session.js';
import {peerKinds} from '../model/settings.js';
import {fold} from '../model/values.js';
import type {Snapshot} from '../store/snapshot.js';
import {freshnessOf} from './freshness.js';
import {findSession, isAbsent, routerOf} from './lookup.js';
import {sendersOf, type SenderReport} from './senders.js';

export type Destination = {
	readonly agentId: string;
	readonly key: string;
	readonly session?: Session;
	/** Unset while the agent's store is unread. */
	readonly exists?: boolean;
	readonly senders: readonly SenderReport[];
	readonly policy: ResetPolicy;
	readonly freshness?: ResetVerdict;
};

export type Trace = {
	readonly config: Config;
	readonly owner: DefaultOwner;
	/** Unset for a cron job or a hook, which no binding sees. */
	readonly route?: ChannelRoute;
	readonly automation?: {readonly kind: 'cron' | 'hook'; readonly agentGiven: boolean};
	/** Unset when no agent owns the message. */
	readonly destination?: Destination;
	readonly watcher?: string;
};

/** Reads `KIND:ID`, split at the first colon. */
export function parsePeer(text: string): Peer {
	const [, written = '', id] = /^([^:]*):(.*)$/s.exec(text) ?? [];
	const kind = peerKinds.find(known => known === fold(written).replace(/^dm$/, 'direct'));
	if (!kind || !id?.trim())
		throw usageError(`A peer is KIND:ID, where KIND is direct, group or channel. Got "${text}".`);
	return {kind, id};
}

function destinationOf(
	snapshot: Snapshot,
	agentId: string,
	key: string,
	subject: ResetSubject,
	now: number,
): Destination {
	const {settings, rules} = routerOf(snapshot.config);
	const session = findSession(snapshot, key, agentId);
	return {
		agentId,
		key,
		session,
		exists: session || isAbsent(snapshot, key, agentId) ? session !== undefined : undefined,
		senders: session ? sendersOf(snapshot, session) : [],
		policy: resetPolicy(settings.session ?? {}, subject, rules),
		freshness: session && freshnessOf(snapshot, session, now, subject),
	};
}

export function traceMessage(snapshot: Snapshot, message: Message, now: number): Trace {
	const {config} = snapshot;
	const router = routerOf(config);
	const route = routeMessage(router, message);
	const {agentId, sessionKey} = route;
	if (!agentId || !sessionKey) return {config, owner: router.owner, route};
	const inThread = Boolean(message.threadId?.trim()) && !route.quirks.includes('thread-ignored');
	const subject = {type: resetTypeOf(sessionKey, message.peer.kind, inThread), channel: message.channel};
	const destination = destinationOf(snapshot, agentId, sessionKey, subject, now);
	return {config, owner: router.owner, route, destination, watcher: ambientWatcher(router, route)};
}

/** A job or hook runs as the agent it names, else as the default one. */
export function traceAutomation(
	snapshot: Snapshot,
	kind: 'cron' | 'hook',
	id: string,
	now: number,
	named = snapshot.agentId,
): Trace {
	const {config} = snapshot;
	const {owner} = routerOf(config);
	const agentId = named ?? owner.agentId;
	const destination = agentId
		? destinationOf(snapshot, agentId, automationKey(kind, agentId, id), {type: 'direct'}, now)
		: undefined;
	return {config, owner, automation: {kind, agentGiven: named !== undefined}, destination};
}
