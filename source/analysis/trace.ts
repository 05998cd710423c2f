import type {Config} from '../config/config.js';
import {unknownBecause, unsetAt} from '../config/doubts.js';
import type {Admission, Writer} from '../model/admission/admission.js';
import {resetPolicy, resetTypeOf, type ResetPolicy, type ResetSubject, type ResetVerdict} from '../model/reset.js';
import type {BindingRule} from '../model/routing/bindings.js';
import {routeMessage, routesOf, type InboundRoute} from '../model/routing/inbound.js';
import type {Message} from '../model/routing/message.js';
import type {DefaultOwner} from '../model/routing/roster.js';
import {ambientWatcher, automationKey} from '../model/routing/route.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {admissionOf, withheldIn, type Withheld} from './admission.js';
import {freshnessOf, policySource} from './freshness.js';
import {doubtfulBindings} from './landing.js';
import {findSession, isAbsent, routerAt} from './lookup.js';
import {noSenders, sendersOf, type Senders} from './senders.js';

export type Destination = {
	readonly agentId: string;
	readonly key: string;
	readonly session?: Session;
	/** Unset while the agent's store is unread, or if the key lacks a part. */
	readonly exists?: boolean;
	readonly senders: Senders;
	readonly policy: ResetPolicy;
	readonly policySource: string;
	readonly freshness?: ResetVerdict;
	/** What would keep the reply from being posted, with its config line. */
	readonly withheld?: Withheld;
};

export type Trace = {
	readonly config: Config;
	readonly owner: DefaultOwner;
	/** Unset for a cron job or a hook, which no binding sees. */
	readonly route?: InboundRoute;
	readonly admission?: Admission;
	/** The message named no account, so it is on the channel's default one. */
	readonly isAccountAssumed?: boolean;
	/** Those that might take the message, depending on a variable that is not set. */
	readonly doubtful?: readonly BindingRule[];
	readonly automation?: {readonly kind: 'cron' | 'hook'; readonly agentGiven: boolean};
	/** None when no agent owns the message, and several under a broadcast. */
	readonly destinations: readonly Destination[];
	readonly watcher?: string;
};

function destinationOf(
	snapshot: Snapshot,
	agentId: string,
	key: string,
	subject: ResetSubject,
	now: number,
): Destination {
	const {settings, rules} = snapshot.config.router();
	const session = findSession(snapshot, key, agentId);
	const policy = resetPolicy(settings.session ?? {}, subject, rules);
	return {
		agentId,
		key,
		session,
		exists: session || isAbsent(snapshot, key, agentId) ? session !== undefined : undefined,
		senders: session ? sendersOf(snapshot, session) : noSenders,
		policy,
		policySource: policySource(policy, snapshot.config),
		freshness: session && freshnessOf(snapshot, session, now, subject),
	};
}

export function traceMessage(snapshot: Snapshot, message: Message, now: number, writer: Writer = {}): Trace {
	const {config} = snapshot;
	const router = routerAt(snapshot, config, now);
	const route = routeMessage(router, message);
	const {override, winner} = route;
	const decider = override?.kind === 'acp' ? override.rule : override ? undefined : winner;
	if (decider?.unsetFields?.includes('agentId'))
		throw unknownBecause(unsetAt(config, ['bindings', String(decider.index), 'agentId']));

	const inThread = Boolean(message.threadId?.trim()) && !route.ignoresThread;
	const destinations = routesOf(route).flatMap(({agentId, sessionKey, missing}) => {
		if (!agentId || !sessionKey) return [];
		const subject = {type: resetTypeOf(sessionKey, message.peer.kind, inThread), channel: message.channel};
		const found = destinationOf(snapshot, agentId, sessionKey, subject, now);
		const {channel, peer} = route.message;
		const next = {key: sessionKey, sendPolicy: found.session?.sendPolicy, chatType: peer.kind, delivery: {channel}};
		const destination = {...found, withheld: withheldIn(config, next, peer.kind !== 'direct')};
		return missing ? {...destination, exists: undefined} : destination;
	});
	const isBound = override?.kind === 'acp' || override?.kind === 'runtime';
	return {
		config,
		owner: router.owner,
		route,
		admission: admissionOf(snapshot, router, route, writer),
		isAccountAssumed: !message.accountId?.trim(),
		doubtful: doubtfulBindings(router, message, route),
		destinations,
		watcher: isBound ? undefined : ambientWatcher(router, route),
	};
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
	const {owner} = config.router();
	const agentId = named ?? owner.agentId;
	const destinations = agentId
		? [destinationOf(snapshot, agentId, automationKey(kind, agentId, id), {type: 'direct'}, now)]
		: [];
	return {config, owner, automation: {kind, agentGiven: named !== undefined}, destinations};
}
