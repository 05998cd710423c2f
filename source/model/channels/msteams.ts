import {routeThreaded, type Channel} from './channel.js';

export const msteams: Channel = {
	id: 'msteams',
	route: arrival => routeThreaded(arrival, arrival.message.peer.kind === 'channel' ? 'replies' : 'never'),
	// A reply target in a channel can name the thread's root.
	idOf: address => address.replace(/;messageid=.*/s, ''),
	chatOf: ({space}, {teamId = space}) => ({teamId}),
};
