import {asRecord} from '../../util/values.js';
import type {Message} from '../routing/message.js';
import {buildRoute, chooseAgent, type Router} from '../routing/route.js';
import {noting, routeThreaded, type Channel, type ChannelRoute} from './channel.js';

const roomOf = ({peer, parentPeer}: Message) => (peer.kind === 'direct' ? parentPeer?.id : peer.id);

function routeByRoom(router: Router, message: Message): ChannelRoute {
	const choice = chooseAgent(router, message);
	const peer = {kind: 'channel', id: roomOf(message) ?? '<room>'} as const;
	const route = buildRoute(
		router,
		{...choice, message: {...choice.message, peer}},
		{setting: 'groupScope', value: 'per-group', isChannelsOwn: true},
	);
	return {
		...noting({...route, message: choice.message}, 'Matrix’s dm.sessionScope keys a DM by its room, its parent peer'),
		missing: message.parentPeer ? undefined : 'room',
	};
}

export const matrix: Channel = {
	id: 'matrix',
	login: {keys: ['accessToken', 'password'], variable: 'MATRIX_ACCESS_TOKEN'},
	mergedBlocks: ['dm'],
	keepsRoomCase: true,

	route(arrival) {
		const {account, message} = arrival;
		const dm = message.peer.kind === 'direct' ? asRecord(account.dm) : {};
		const mode = dm.threadReplies ?? account.threadReplies;
		const threading = mode === 'off' ? 'never' : mode === 'always' ? 'always' : 'replies';
		return routeThreaded(arrival, threading, 'threadReplies', dm.sessionScope === 'per-room' ? routeByRoom : undefined);
	},
	acpIds: message => [message.threadId, roomOf(message)],
	runtimeIds: message => [message.threadId ?? roomOf(message)],

	chatOf({to}, {peer}) {
		const room = peer.kind === 'direct' ? /^(?:matrix:)?room:(!.+)$/s.exec(to ?? '')?.[1] : undefined;
		return room ? {parentPeer: {kind: 'channel', id: room}} : {};
	},
	otherKeys: ({peer, parentPeer}) => (peer.kind === 'direct' && parentPeer ? [`matrix:channel:${parentPeer.id}`] : []),
};
