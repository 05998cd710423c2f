import {withoutThreads, type Channel} from './channel.js';

const idOf = (address: string) => address.replace(/^(imessage|sms|auto|chat_id):/i, '');

export const imessage: Channel = {
	id: 'imessage',
	login: {keys: ['cliPath', 'dbPath']},
	route: withoutThreads,
	acpIds: ({peer}) => [peer.id],
	acpId: written => idOf(written).toLowerCase(),
	idOf,
};
