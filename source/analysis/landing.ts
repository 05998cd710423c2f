import {threadRoot, type Missing} from '../model/channels/channel.js';
import {channelOf} from '../model/channels/index.js';
import {restOf, splitThread} from '../model/keys.js';
import type {BindingRule} from '../model/routing/bindings.js';
import {routeMessage, routesOf, type InboundRoute} from '../model/routing/inbound.js';
import type {Message} from '../model/routing/message.js';
import {storedKey, type Router} from '../model/routing/route.js';
import {sessionIdentity, type Session} from '../model/session.js';
import {fold, unique} from '../util/values.js';
import type {Conversation} from './conversations.js';
import {alternativesTo, decidingFacts, isSameSession, type UnstoredFact} from './unstored-facts.js';

/** `variable` is a `${VAR}` that is not set, and `not-modelled` a stored key that no rule explains. */
export type UnknownFact = UnstoredFact | Missing | 'variable' | 'not-modelled';

/** Where a conversation's next message goes. */
export type Landing = {
	readonly route: InboundRoute;
	/** Unset when nobody owns the message, or when it depends on something unknown. */
	readonly key?: string;
	/** The session's identity, since `global` is one key in several stores. */
	readonly id?: string;
	readonly unknown: readonly UnknownFact[];
	readonly conversation: Conversation;
};

/** The binding as it would be if its unset variables hold what the message has. */
function fittedTo(message: InboundRoute['message'], rule: BindingRule): BindingRule {
	const values = {...message, peer: rule.peer && {kind: rule.peer.kind, id: message.peer.id}, roles: undefined};
	return {...rule, ...Object.fromEntries(Object.entries(values).filter(([name]) => rule.unsetFields?.includes(name)))};
}

/** The bindings with an unset variable whose value could change where the message goes. */
export function doubtfulBindings(router: Router, message: Message, route: InboundRoute): BindingRule[] {
	return router.bindings.filter(rule => {
		if (!rule.unsetFields) return false;
		const fitted = fittedTo(route.message, rule);
		const bindings = router.bindings.map(other => (other === rule ? fitted : other));
		const other = routeMessage({...router, bindings}, message);
		const decides = (other.override?.kind === 'acp' ? other.override.rule : other.winner) === fitted;
		return !isSameSession(route, other) || (decides && rule.unsetFields.includes('agentId'));
	});
}

/** The chat was stored under a link whose items cannot all be read. */
function mayBeLinked({settings}: Router, {stays}: Conversation, route: InboundRoute): boolean {
	const name = route.link ? undefined : /(?:^|:)direct:([^:]+)/.exec(restOf(stays[0]?.session.key ?? ''))?.[1];
	if (!name || !settings.session?.identityLinks || route.scope.value === 'main') return false;
	return Object.entries(settings.session.identityLinks).some(
		([other, items]) => fold(other) === name && items.some(item => item.includes('${')),
	);
}

const landingAt = (route: InboundRoute, unknown: readonly UnknownFact[], conversation: Conversation) => {
	const key = unknown.length === 0 ? route.sessionKey : undefined;
	return {route, key, id: key && sessionIdentity(route.agentId ?? '', key), unknown, conversation};
};

export function landingOf(router: Router, conversation: Conversation): Landing {
	const {message, stays} = conversation;
	const route = routeMessage(router, message);
	const unknown: UnknownFact[] = decidingFacts(router, conversation, route);
	if (route.missing) unknown.push(route.missing);
	if (doubtfulBindings(router, message, route).length > 0 || mayBeLinked(router, conversation, route))
		unknown.push('variable');
	const [latest] = stays;
	if (latest && !latest.isExplained && !routeLeadsTo(router, route, latest.session)) unknown.push('not-modelled');
	return landingAt(route, unknown.length > 1 ? unique(unknown) : unknown, conversation);
}

/** One landing for each session that receives the message, which is several under a broadcast. */
export const eachSessionOf = (landing: Landing): readonly Landing[] =>
	landing.route.override?.kind === 'broadcast' && landing.key
		? routesOf(landing.route).map(route => landingAt(route, landing.unknown, landing.conversation))
		: [landing];

const placeholder = /<(?:root|room|sender)>/;

/** A placeholder stands for any id. */
function fits(pattern: string, key: string): boolean {
	if (pattern === key || !pattern.includes('<')) return pattern === key;
	const literals = pattern.split(placeholder).map(part => part.replaceAll(/[^\w]/g, '\\$&'));
	return new RegExp(`^${literals.join('.+')}$`, 's').test(key);
}

function routeLeadsTo(router: Router, route: InboundRoute, session: Session): boolean {
	// A run-time binding is for a while, so the chat's usual session is not astray.
	if (route.override?.kind === 'runtime' && routeLeadsTo(router, route.override.displaced, session)) return true;
	const {threadId} = splitThread(session.key);
	return routesOf(route).some(({agentId, baseKey, sessionKey, message}) => {
		if (!baseKey || !sessionKey || (session.key === 'global' && session.agentId !== agentId)) return false;
		const mayBeInBase = threadId !== undefined || message.threadId === threadRoot;
		return fits(sessionKey, session.key) || (mayBeInBase && fits(storedKey(router, baseKey, threadId), session.key));
	});
}

/** Whether the conversation's messages, or those of one of its threads, lead to this session or may do so. */
export function leadsTo(router: Router, {route, unknown, conversation}: Landing, session: Session): boolean {
	const {channel, peer} = route.message;
	const {threadIn} = channelOf(channel);
	const suffix = threadIn && splitThread(session.key).threadId;
	const threadId = suffix && threadIn(suffix, peer);
	// Such a thread can have an agent of its own.
	if (threadId) return routeLeadsTo(router, routeMessage(router, {...route.message, threadId}), session);
	if (routeLeadsTo(router, route, session)) return true;
	const alternatives = unknown.length > 0 ? alternativesTo(router, conversation, route) : [];
	return alternatives.some(other => routeLeadsTo(router, other, session));
}
