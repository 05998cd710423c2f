import {accountSlug, agentSlug} from '../keys.js';
import {asRecord, asText, fold, own} from '../values.js';
import {accountsOf, channelBlock} from './accounts.js';
import type {Message, Peer} from './message.js';
import {buildRoute, chooseAgent, routeCore, storedKey, type Route, type Router} from './route.js';

/** Where a channel's plugin departs from the core rules. */
export type Quirk =
	| 'telegram-topic'
	| 'telegram-topic-agent'
	| 'telegram-dm-topic'
	| 'telegram-named-account'
	| 'whatsapp-named-account'
	| 'discord-thread'
	| 'feishu-scope'
	| 'matrix-room'
	| 'thread-ignored';

/** A part of the key that the message did not give. It stands in the key as `<room>` or `<sender>`. */
export type Missing = 'room' | 'sender';

export type ChannelRoute = Route & {readonly quirks: readonly Quirk[]; readonly missing?: Missing};
type Plugin = (router: Router, message: Message) => ChannelRoute;

const having = (route: Route, ...quirks: Array<Quirk | false>): ChannelRoute => ({
	...route,
	quirks: quirks.filter(quirk => quirk !== false),
});

/** The thread becomes a peer of its own, with the room as its parent. */
const threadAsPeer = (message: Message, peer: Peer): Message => ({
	...message,
	peer,
	parentPeer: message.parentPeer ?? message.peer,
	threadId: undefined,
});

const suffixOnlyIf = (router: Router, message: Message, keepsThread: boolean) =>
	keepsThread || !message.threadId
		? having(routeCore(router, message))
		: having(routeCore(router, {...message, threadId: undefined}), 'thread-ignored');

function defaultTelegramAccount({settings, bindings, owner}: Router): string {
	const bound = bindings.find(
		rule =>
			rule.channel === 'telegram' &&
			rule.agentId === owner.agentId &&
			rule.accountId !== '*' &&
			rule.binding.match.accountId?.trim(),
	);
	if (bound && owner.because !== 'system-agent') return bound.accountId;
	const accounts = [...accountsOf(settings, 'telegram').keys()].sort();
	const preferred = accountSlug(asText(channelBlock(settings, 'telegram').defaultAccount));
	return [preferred, 'default'].find(id => accounts.includes(id)) ?? accounts[0] ?? 'default';
}

function telegramDirect(router: Router, message: Message): ChannelRoute {
	const threadId = message.threadId && `${message.peer.id}:${message.threadId}`;
	const choice = chooseAgent(router, {...message, threadId});
	const isolated = choice.matchedBy === 'default' && choice.message.accountId !== defaultTelegramAccount(router);
	const route = buildRoute(
		router,
		choice,
		isolated ? {setting: 'dmScope', value: 'per-account-channel-peer'} : undefined,
	);
	return having(route, isolated && 'telegram-named-account', Boolean(threadId) && 'telegram-dm-topic');
}

function telegramRoom(router: Router, message: Message): ChannelRoute {
	const [chat = '', topic = message.threadId] = message.peer.id.split(':topic:');
	if (!topic) return having(routeCore(router, message));
	const {kind} = message.peer;
	const inTopic = threadAsPeer({...message, peer: {kind, id: chat}}, {kind, id: `${chat}:topic:${topic}`});
	const choice = chooseAgent(router, inTopic);
	const account = accountsOf(router.settings, 'telegram').get(choice.message.accountId);
	const groups = asRecord((account ?? channelBlock(router.settings, 'telegram')).groups);
	const topics = asRecord(asRecord(own(groups, chat) ?? groups['*']).topics);
	const agentId = asText(asRecord(own(topics, topic) ?? topics['*']).agentId);
	const route = buildRoute(router, agentId ? {...choice, agentId: agentSlug(agentId)} : choice);
	return having(route, 'telegram-topic', agentId !== undefined && 'telegram-topic-agent');
}

const plugins: Record<string, Plugin> = {
	telegram: (router, message) => (message.peer.kind === 'direct' ? telegramDirect : telegramRoom)(router, message),
	whatsapp(router, message) {
		const route = suffixOnlyIf(router, message, false);
		const {accountId} = route.message;
		if (!route.baseKey || route.scope.value !== 'per-group' || accountId === 'default') return route;
		const baseKey = storedKey(router, route.baseKey, `whatsapp-account-${accountId}`);
		return having({...route, baseKey, sessionKey: baseKey}, ...route.quirks, 'whatsapp-named-account');
	},
	discord: (router, message) =>
		message.threadId && message.peer.kind === 'channel'
			? having(routeCore(router, threadAsPeer(message, {kind: 'channel', id: message.threadId})), 'discord-thread')
			: suffixOnlyIf(router, message, false),
	slack(router, message) {
		const bindings = router.bindings.map(rule =>
			rule.peer ? {...rule, peer: {...rule.peer, id: rule.peer.id.replace(/^(user|channel):/i, '')}} : rule,
		);
		return suffixOnlyIf({...router, bindings}, message, message.peer.kind !== 'direct');
	},
	msteams: (router, message) => suffixOnlyIf(router, message, message.peer.kind === 'channel'),
	feishu(router, message) {
		const {peer, threadId} = message;
		const scope = asText(channelBlock(router.settings, 'feishu').groupSessionScope) ?? '';
		const topic = threadId && scope.includes('topic') ? `:topic:${threadId}` : '';
		const sender = scope.endsWith('sender') && !peer.id.includes(':sender:') ? ':sender:<sender>' : '';
		if (peer.kind === 'direct' || !(topic || sender)) return suffixOnlyIf(router, message, false);
		const route = routeCore(router, threadAsPeer(message, {...peer, id: peer.id + topic + sender}));
		return {...having(route, 'feishu-scope'), missing: sender ? 'sender' : undefined};
	},
	matrix(router, message) {
		const choice = chooseAgent(router, message);
		const account = accountsOf(router.settings, 'matrix').get(choice.message.accountId);
		if (message.peer.kind !== 'direct' || asRecord(account?.dm).sessionScope !== 'per-room')
			return having(buildRoute(router, choice));
		const room = {kind: 'channel', id: message.parentPeer?.id ?? '<room>'} as const;
		const route = buildRoute(
			router,
			{...choice, message: {...choice.message, peer: room}},
			{setting: 'groupScope', value: 'per-group'},
		);
		return {
			...having({...route, message: choice.message}, 'matrix-room'),
			missing: message.parentPeer ? undefined : 'room',
		};
	},
};

/** Routes a message as it arrives from its channel, the plugin's own adjustments included. */
export function routeMessage(router: Router, message: Message): ChannelRoute {
	const tidy = {...message, threadId: message.threadId?.trim() || undefined};
	return own(plugins, fold(message.channel))?.(router, tidy) ?? having(routeCore(router, tidy));
}
