import {noting, withoutThreads, type Channel} from './channel.js';

const isUser = (id: string) => id.startsWith('users/');

export const googlechat: Channel = {
	id: 'googlechat',
	login: {keys: ['serviceAccount', 'serviceAccountFile'], variable: 'GOOGLE_CHAT_SERVICE_ACCOUNT_FILE'},

	route(arrival) {
		const {message} = arrival;
		const {kind, id} = message.peer;
		if (kind !== 'direct') return withoutThreads({...arrival, message: {...message, peer: {kind: 'group', id}}});
		if (!isUser(id)) return withoutThreads(arrival);
		const route = withoutThreads({...arrival, message: {...message, peer: {kind, id: '<room>'}}});
		return {
			...noting(route, 'Google Chat routes a DM by its space, such as spaces/AAAA, and not by the user'),
			missing: route.sessionKey?.includes('<room>') ? 'room' : undefined,
		};
	},

	chatOf({from, to}, {peer}) {
		if (peer.kind !== 'direct') return {peer: {kind: 'group', id: peer.id}};
		const [space, senderId] = [to, from].map(address => address?.replace(/^googlechat:/, ''));
		return {peer: {kind: 'direct', id: space ?? peer.id}, senderId};
	},
};
