import type {Channel} from './channel.js';

export const irc: Channel = {
	id: 'irc',
	login: {keys: ['nick'], variable: 'IRC_NICK'},
	// The address is `nick!user@host`, and routing goes by the nick.
	idOf: address => address.replace(/(?<=.)!.*/s, ''),
};
