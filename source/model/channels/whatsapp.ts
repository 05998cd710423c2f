import {storedKey} from '../routing/route.js';
import {admitWhatsapp} from './admission/whatsapp.js';
import {noting, withoutThreads, type Channel} from './channel.js';

/** A number in E.164, however it is written. A group's JID stays. */
function acpId(written: string): string {
	const address = written.replace(/^whatsapp:/i, '');
	const number = /^\+?([\d ()-]+?)((:\d+)?@(s\.whatsapp\.net|c\.us))?$/.exec(address)?.[1];
	return number ? `+${number.replaceAll(/\D/g, '')}` : address;
}

export const whatsapp: Channel = {
	id: 'whatsapp',
	login: {keys: ['authDir']},
	inheritsDefaultAccount: true,

	admit: admitWhatsapp,
	lane(jid) {
		const id = acpId(jid);
		// A chat can also go by a linked id, which hides the number.
		return jid.endsWith('@g.us') ? {peer: {kind: 'group', id}} : {peer: {kind: 'direct', id}, isOpaque: id === jid};
	},

	route(arrival) {
		const route = withoutThreads(arrival);
		const {accountId} = route.message;
		if (!route.baseKey || route.scope.value !== 'per-group' || accountId === 'default') return route;
		const baseKey = storedKey(arrival.router, route.baseKey, `whatsapp-account-${accountId}`);
		return noting({...route, baseKey, sessionKey: baseKey}, 'WhatsApp gives each named account its own group sessions');
	},
	acpIds: ({peer}) => [peer.id],
	acpId,
	bareBroadcastId: ({peer}) => peer.id,

	threadIn: () => undefined,
};
