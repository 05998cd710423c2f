import {fold} from '../../util/values.js';
import type {SessionBlock} from '../settings.js';

export type IdentityLink = {readonly name: string; readonly item: string};
export type LinkFinder = (channel: string, peerId: string) => IdentityLink | undefined;

/** Looks a peer up in `identityLinks`. The first name wins, whether its item names the channel or not. */
export function linkFinder(links: SessionBlock['identityLinks'] = {}): LinkFinder {
	const byItem = new Map<string, IdentityLink & {order: number}>();
	for (const [order, [name, items]] of Object.entries(links).entries()) {
		for (const item of items) {
			if (fold(name) && fold(item) && !byItem.has(fold(item))) byItem.set(fold(item), {name, item, order});
		}
	}
	return (channel, peerId) => {
		if (byItem.size === 0) return undefined;
		const qualified = byItem.get(`${fold(channel)}:${fold(peerId)}`);
		const bare = byItem.get(fold(peerId));
		return bare && (!qualified || bare.order < qualified.order) ? bare : qualified;
	};
}

/** One value for one human: a link's name, else the id on its channel. */
export function personOf(findLink: LinkFinder, channel: string, peerId: string): string {
	const link = findLink(channel, peerId);
	return link ? fold(link.name) : `${fold(channel)}:${fold(peerId)}`;
}
