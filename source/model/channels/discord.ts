import {routeCore} from '../routing/route.js';
import {admitDiscord} from './admission/discord.js';
import {noting, threadAsPeer, withoutThreads, type Channel} from './channel.js';

export const discord: Channel = {
	id: 'discord',
	login: {keys: ['token'], variable: 'DISCORD_BOT_TOKEN'},
	threadsAreRooms: true,

	admit: admitDiscord,
	// A DM and a thread are channels too.
	lane: (laneKey, messageId) => ({
		peer: {kind: 'channel', id: laneKey.replace(/^channel:/, '')},
		messageId,
		isOpaque: true,
	}),

	route(arrival) {
		const {router, message} = arrival;
		if (!message.threadId || message.peer.kind !== 'channel') return withoutThreads(arrival);
		return noting(
			routeCore(router, threadAsPeer(message, {kind: 'channel', id: message.threadId})),
			'a Discord thread is a channel of its own, with its parent as the parent peer',
		);
	},
	// A DM is held by the id of its channel, which is neither stored nor routed by.
	acpIds: ({peer, parentPeer}) => (peer.kind === 'direct' ? [] : [peer.id, parentPeer?.id]),

	chatOf({routed, space, threadId, parentKeyPeer}, {peer, parentPeer, guildId = space}) {
		if (peer.kind === 'direct') return {};
		const parent = parentPeer ?? (parentKeyPeer?.id === peer.id ? undefined : parentKeyPeer);
		return {
			// A group DM is stored as a channel, and is the only room outside a guild.
			peer: routed && !guildId ? {kind: 'group', id: peer.id} : peer,
			guildId,
			parentPeer: parent,
			lacksParent: !parent && threadId !== undefined,
		};
	},
};
