import {withoutThreads, type Channel} from './channel.js';

export const qqbot: Channel = {
	id: 'qqbot',
	login: {keys: ['appId'], variable: 'QQBOT_APP_ID'},
	route: withoutThreads,
	idOf: address => address.replace(/^c2c:/, ''),

	chatOf({to, keyPeer}, {peer}) {
		if (peer.kind !== 'direct') return {peer: {kind: 'group', id: peer.id}};
		// A DM inside a guild is addressed to the guild, so only the key can name the sender.
		return to?.startsWith('qqbot:dm:') && keyPeer?.kind === 'direct' ? {peer: keyPeer} : {};
	},
};
