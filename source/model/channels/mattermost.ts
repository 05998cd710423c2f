import {asRecord} from '../../util/values.js';
import {routeThreaded, type Channel} from './channel.js';

export const mattermost: Channel = {
	id: 'mattermost',
	login: {keys: ['botToken'], variable: 'MATTERMOST_BOT_TOKEN'},

	route(arrival) {
		const {account, message} = arrival;
		const isDirect = message.peer.kind === 'direct';
		const ofKind = asRecord(account.replyToModeByChatType)[message.peer.kind];
		const mode = ofKind ?? (isDirect ? undefined : account.replyToMode) ?? 'off';
		if (mode !== 'off') return routeThreaded(arrival, 'always', ofKind ? 'replyToModeByChatType' : 'replyToMode');
		return routeThreaded(arrival, isDirect ? 'never' : 'replies');
	},

	chatOf: ({space}, {teamId = space}) => ({teamId}),
};
