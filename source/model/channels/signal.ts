import {withoutThreads, type Channel} from './channel.js';

const isUuid = (id: string) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);

export const signal: Channel = {
	id: 'signal',
	login: {keys: ['account', 'transport']},
	keepsRoomCase: true,
	lane(laneKey, eventId) {
		const [, kind, id] = /^(direct|group):(?:number:)?(.+)$/s.exec(laneKey) ?? [];
		if (!id) return undefined;
		// A sender is queued by a uuid even where routing goes by the number.
		const isOpaque = id.startsWith('uuid:');
		return {
			peer: {kind: kind === 'direct' ? 'direct' : 'group', id},
			messageId: /(\d+)\]$/.exec(eventId)?.[1],
			isOpaque,
		};
	},
	route: withoutThreads,
	// A sender with a hidden number is routed with this prefix, and stored without it.
	idOf: address => (isUuid(address) ? `uuid:${address}` : address),
};
