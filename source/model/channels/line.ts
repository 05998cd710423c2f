import {withoutThreads, type Channel} from './channel.js';

export const line: Channel = {
	id: 'line',
	login: {keys: ['channelAccessToken', 'tokenFile'], variable: 'LINE_CHANNEL_ACCESS_TOKEN'},
	route: withoutThreads,
	acpIds: ({peer}) => [peer.id],
	acpId: written => written.replace(/^line:((user|group|room):)?/i, ''),
};
