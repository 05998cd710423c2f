import {asRecord, asText, own} from '../../util/values.js';
import {agentSlug} from '../keys.js';
import {buildRoute, chooseAgent, routeCore, type Choice} from '../routing/route.js';
import {admitTelegram} from './admission/telegram.js';
import {noting, peerExtendedByKey, threadAsPeer, type Incoming, type Channel, type ChannelRoute} from './channel.js';

const topicAgentNote = 'the topic’s agentId overrides the bindings';

/** `chats` is the account's `groups` or `direct`. A topic's block is laid over that of `*`. */
function topicAgent(chats: unknown, chat: string, topic: string | undefined): string | undefined {
	if (!topic) return undefined;
	const topics = asRecord(asRecord(own(asRecord(chats), chat) ?? asRecord(chats)['*']).topics);
	return asText({...asRecord(topics['*']), ...asRecord(own(topics, topic))}.agentId);
}

const givenTo = (choice: Choice, agentId: string | undefined): Choice =>
	agentId ? {...choice, agentId: agentSlug(agentId), isChannelsChoice: true} : choice;

function routeDirect({router, message, account, isDefaultAccount}: Incoming): ChannelRoute {
	const threadId = message.threadId && `${message.peer.id}:${message.threadId}`;
	const agentId = topicAgent(account.direct, message.peer.id, message.threadId);
	const choice = givenTo(chooseAgent(router, {...message, threadId}), agentId);
	const isolated = choice.matchedBy === 'default' && !isDefaultAccount;
	const scope = isolated
		? ({setting: 'dmScope', value: 'per-account-channel-peer', isChannelsOwn: true} as const)
		: undefined;
	return noting(
		buildRoute(router, choice, scope),
		isolated && 'Telegram isolates unbound DMs on an account other than its default, whatever dmScope says',
		threadId && 'a DM topic gets its own session, if the bot has topics switched on',
		agentId && topicAgentNote,
	);
}

function routeRoom({router, message, account}: Incoming): ChannelRoute {
	const [chat = '', topic = message.threadId] = message.peer.id.split(':topic:');
	if (!topic) return noting(routeCore(router, message));
	const {kind} = message.peer;
	const inTopic = threadAsPeer({...message, peer: {kind, id: chat}}, {kind, id: `${chat}:topic:${topic}`});
	const agentId = topicAgent(account.groups, chat, topic);
	return noting(
		buildRoute(router, givenTo(chooseAgent(router, inTopic), agentId)),
		'a Telegram topic is a peer of its own, with its group as the parent',
		agentId && topicAgentNote,
	);
}

export const telegram: Channel = {
	id: 'telegram',
	login: {keys: ['botToken', 'tokenFile'], variable: 'TELEGRAM_BOT_TOKEN'},
	preferredAccount({bindings, owner}) {
		const bound = bindings.find(
			({channel, agentId, accountId, binding}) =>
				channel === 'telegram' && agentId === owner.agentId && accountId !== '*' && binding.match.accountId?.trim(),
		);
		return owner.because === 'system-agent' ? undefined : bound?.accountId;
	},

	admit: admitTelegram,
	lane(laneKey) {
		const [, id, rest = ''] = /^telegram:(-?\d+)(.*)$/s.exec(laneKey) ?? [];
		if (!id) return undefined;
		const peer = {kind: id.startsWith('-') ? 'group' : 'direct', id} as const;
		return {peer, threadId: /:(?:direct-)?topic:(\d+)/.exec(rest)?.[1], isControl: /:(control|btw)\b/.test(rest)};
	},
	hasMessageCache: true,

	route: arrival => (arrival.message.peer.kind === 'direct' ? routeDirect : routeRoom)(arrival),
	acpIds: ({peer}) => (/^-.+:topic:/.test(peer.id) ? [peer.id] : []),
	runtimeIds: ({peer, threadId}) => [threadId?.replace(':', ':topic:') ?? peer.id],

	idOf: address => address.replace(/^tg:/, ''),
	chatOf: (stored, chat) => ({peer: peerExtendedByKey(stored, chat)}),
	threadIn: (suffix, peer) => suffix.replace(`${peer.id}:`, ''),
};
