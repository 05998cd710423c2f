import {asRecord, asText, fold, type Json} from '../../util/values.js';
import {routeCore} from '../routing/route.js';
import {noting, peerExtendedByKey, threadRoot, withoutThreads, type Channel} from './channel.js';

/** A group's routed id is `<chat>[:topic:<t>][:sender:<s>]`. */
function partsOf(id: string) {
	const [, chat = '', topic, sender] = /^(.*?)(?::topic:(.*?))?(?::sender:(.*))?$/s.exec(id) ?? [];
	return {chat, topic, sender};
}

function groupSettings(account: Json, chat: string): Json {
	const groups = asRecord(account.groups);
	const name = Object.keys(groups).find(key => fold(key) === fold(chat)) ?? '*';
	return {...account, ...asRecord(groups[name])};
}

export const feishu: Channel = {
	id: 'feishu',
	login: {keys: ['appSecret']},

	route(arrival) {
		const {router, message, account} = arrival;
		if (message.peer.kind === 'direct') {
			const route = withoutThreads(arrival);
			const createsAgent = asRecord(account.dynamicAgentCreation).enabled === true && route.matchedBy === 'default';
			return noting(
				route,
				createsAgent && 'by dynamicAgentCreation, Feishu first gives this sender a new agent, and writes its binding',
			);
		}
		const {chat, topic = message.threadId, sender} = partsOf(message.peer.id);
		const {groupSessionScope, topicSessionMode, replyInThread} = groupSettings(account, chat);
		const scope = asText(groupSessionScope) ?? (topicSessionMode === 'enabled' ? 'group_topic' : 'group');
		const room = {kind: message.peer.kind, id: chat};
		const topicId = scope.includes('topic') ? (topic ?? (replyInThread === 'enabled' && threadRoot)) : undefined;
		const senderId = scope.endsWith('sender') ? (sender ?? '<sender>') : undefined;
		if (!topicId && !senderId)
			return withoutThreads({...arrival, message: {...message, peer: room, parentPeer: undefined}});

		const id = [chat, topicId && `topic:${topicId}`, senderId && `sender:${senderId}`].filter(Boolean).join(':');
		const parentPeer = topicId ? room : undefined;
		return {
			...noting(
				routeCore(router, {...message, peer: {...room, id}, parentPeer, threadId: undefined}),
				`Feishu’s scope ${scope} gives this ${senderId ? 'sender' : 'topic'} a peer of its own`,
				!topicId && 'outside a topic there is no parent, so a binding on the group does not match',
				topicId === threadRoot && `by replyInThread, each top-level message opens a topic; ${threadRoot} is its id`,
			),
			missing: senderId && !sender ? 'sender' : undefined,
			ignoresThread: !topicId,
		};
	},
	acpIds({peer}) {
		const {chat, topic} = partsOf(peer.id);
		if (peer.kind === 'direct') return [peer.id];
		return topic ? [peer.id, `${chat}:topic:${topic}`] : [];
	},
	bareBroadcastId: ({peer}) => (peer.kind === 'direct' ? undefined : partsOf(peer.id).chat),
	broadcastKeepsKey: true,

	idOf: address => address.replace(/^chat:/, ''),
	chatOf: (stored, chat) => ({peer: peerExtendedByKey(stored, chat)}),
};
