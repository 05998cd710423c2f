import {splitThread} from '../model/keys.js';
import type {BindingRule} from '../model/routing/bindings.js';
import {routeMessage, type ChannelRoute, type Missing} from '../model/routing/channels.js';
import type {Message} from '../model/routing/message.js';
import {storedKey, type Router} from '../model/routing/route.js';
import {sessionIdentity, type Session} from '../model/session.js';
import {each, type Task} from '../model/task.js';
import {fold, unique} from '../model/values.js';
import type {Snapshot} from '../store/snapshot.js';
import {chatIdOf, visitsOf, type NamedVisit} from './senders.js';

/** A conversation's traffic in one session. */
export type Stay = {readonly session: Session; readonly lastAt: number; readonly inContext: boolean};

/** One channel, account and peer, as recovered from the stores. */
export type Conversation = {
	readonly id: string;
	/** What its next message would look like. Facts that were not stored are unset. */
	message: Message & {readonly accountId: string};
	name?: string;
	caseLost: boolean;
	/** The latest first. */
	readonly stays: Stay[];
};

export type UnknownFact = 'guild' | 'team' | 'roles' | 'parent' | 'peer-case' | Missing;

/** Where a conversation's next message goes. */
export type Landing = {
	readonly route: ChannelRoute;
	/** Unset when nobody owns the message, or when it depends on a fact that was not stored. */
	readonly key?: string;
	/** The session's identity, since `global` is one key in several stores. */
	readonly id?: string;
	readonly unknown: readonly UnknownFact[];
};

export function messageFrom(visit: NamedVisit, known?: Message): Conversation['message'] {
	return {
		channel: visit.channel,
		accountId: visit.accountId,
		peer: visit.peer,
		parentPeer: known?.parentPeer ?? visit.parentPeer,
		guildId: known?.guildId ?? visit.guildId,
		teamId: known?.teamId ?? visit.teamId,
		memberRoleIds: known?.memberRoleIds ?? visit.memberRoleIds,
	};
}

export function* findConversations(snapshot: Snapshot): Task<Conversation[]> {
	const found = new Map<string, Conversation>();
	yield* each(snapshot.sessions, session => {
		for (const visit of visitsOf(snapshot, session)) {
			const id = chatIdOf(visit);
			const conversation = found.get(id) ?? {id, message: messageFrom(visit), caseLost: true, stays: []};
			const peer = conversation.caseLost ? visit.peer : conversation.message.peer;
			conversation.message = {...messageFrom(visit, conversation.message), peer};
			conversation.caseLost &&= visit.caseLost === true;
			conversation.name ??= visit.name;
			const stay = {session, lastAt: visit.lastAt ?? session.updatedAt ?? 0, inContext: visit.inContext};
			const place = conversation.stays.findLastIndex(other => other.lastAt >= stay.lastAt) + 1;
			conversation.stays.splice(place, 0, stay);
			found.set(id, conversation);
		}
	});
	return [...found.values()];
}

/** A Discord thread has a plain channel key, and only its delivery shows that it has a parent. */
const lacksParent = ({message, stays}: Conversation) =>
	message.channel === 'discord' &&
	!message.parentPeer &&
	stays.some(({session}) => session.delivery?.threadId !== undefined);

/** The message as it would be if the facts that were not stored are the ones the binding asks for. */
function supposing(rule: BindingRule, conversation: Conversation): {message: Message; facts: UnknownFact[]} {
	const {message, caseLost} = conversation;
	const inRoom = message.peer.kind !== 'direct';
	const guildId = inRoom && !message.guildId ? rule.guildId : undefined;
	const teamId = message.teamId ? undefined : rule.teamId;
	// Roles belong to whoever writes next, so even stored ones settle nothing for a room.
	const roles = inRoom && !rule.roles?.some(role => message.memberRoleIds?.includes(role)) ? rule.roles : undefined;
	const wanted = rule.peer?.id ?? '';
	const peerId = caseLost && wanted !== message.peer.id && fold(wanted) === message.peer.id ? wanted : undefined;
	const parent = lacksParent(conversation) && rule.peer?.kind !== 'direct' ? rule.peer : undefined;
	const supposed: Partial<Record<UnknownFact, unknown>> = {
		guild: guildId,
		team: teamId,
		roles,
		parent,
		'peer-case': peerId,
	};
	return {
		facts: (Object.keys(supposed) as UnknownFact[]).filter(fact => supposed[fact] !== undefined),
		message: {
			...message,
			guildId: guildId ?? message.guildId,
			teamId: teamId ?? message.teamId,
			parentPeer: parent ?? message.parentPeer,
			memberRoleIds: roles ?? message.memberRoleIds,
			peer: {...message.peer, id: peerId ?? message.peer.id},
		},
	};
}

export function landingOf(router: Router, conversation: Conversation): Landing {
	const route = routeMessage(router, conversation.message);
	const unknown = route.considered.flatMap(item => {
		const {guildId, teamId, roles} = item.rule;
		const mightMatch = item.outcome === 'mismatch' && item.mismatch !== 'channel' && item.mismatch !== 'account';
		if (!mightMatch || !(guildId ?? teamId ?? roles ?? (conversation.caseLost || lacksParent(conversation)))) return [];
		const {message, facts} = supposing(item.rule, conversation);
		const other = facts.length > 0 ? routeMessage(router, message) : route;
		return other.sessionKey === route.sessionKey && other.agentId === route.agentId ? [] : facts;
	});
	if (route.missing) unknown.push(route.missing);
	const key = unknown.length === 0 ? route.sessionKey : undefined;
	return {
		route,
		key,
		id: key && sessionIdentity(route.agentId ?? '', key),
		unknown: unknown.length > 0 ? unique(unknown) : unknown,
	};
}

/** Whether the conversation's messages, or those of one of its threads, lead to this session. */
export function leadsTo(router: Router, {route, key}: Landing, session: Session): boolean {
	if (!key || !route.baseKey || (session.key === 'global' && session.agentId !== route.agentId)) return false;
	if (session.key === key) return true;
	const {threadId} = splitThread(session.key);
	return threadId !== undefined && storedKey(router, route.baseKey, threadId) === session.key;
}

/** A conversation in a few words, such as `telegram 410000101 (Ada)`. */
export function nameOf({message: {channel, accountId, peer}, name}: Pick<Conversation, 'message' | 'name'>): string {
	const place = accountId === 'default' ? channel : `${channel}/${accountId}`;
	return `${place} ${peer.id}${name && !fold(name).startsWith(fold(peer.id)) ? ` (${name})` : ''}`;
}
