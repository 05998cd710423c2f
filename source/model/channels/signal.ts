import {withoutThreads, type Channel} from './channel.js';

const isUuid = (id: string) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);

export const signal: Channel = {
	id: 'signal',
	login: {keys: ['account', 'transport']},
	keepsRoomCase: true,
	route: withoutThreads,
	// A sender with a hidden number is routed with this prefix, and stored without it.
	idOf: address => (isUuid(address) ? `uuid:${address}` : address),
};
