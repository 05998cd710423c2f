import {fold} from '../../util/values.js';
import {shapesOf} from '../keys.js';
import type {Peer} from '../routing/message.js';
import type {Chat, StoredChat} from './channel.js';
import {channelOf, isModelled} from './index.js';

/** The id that routing uses for a stored address. */
export function routingId(channel: string, address: string): string {
	const bare = address.startsWith(`${channel}:`) ? address.slice(channel.length + 1) : address;
	const id = bare.replace(/^(user|channel|group|conversation|room|dm|thread):/, '');
	return channelOf(channel).idOf?.(id) ?? id;
}

/** The peer that a key of this channel names. */
export function peerInKey(channel: string, key: string | undefined): Peer | undefined {
	const [shape] = key ? shapesOf(key) : [];
	return shape && (shape.channel ?? channel) === channel ? {kind: shape.kind, id: shape.peerId} : undefined;
}

/** Channels differ in which address is the routed id, so one that the key repeats comes first. */
function commonReading({channel, kind, from, to, routed, keyPeer: inKey}: StoredChat): Chat | undefined {
	const keyPeer = (inKey?.kind === 'direct') === (kind === 'direct') ? inKey : undefined;
	const addresses = (kind === 'direct' ? [from, to] : [to, from]).flatMap(address => address ?? []);
	const ids = routed ? [routed.peerId] : addresses.map(address => routingId(channel, address));
	const id = ids.find(candidate => fold(candidate) === keyPeer?.id) ?? ids[0];
	// A room's delivery fields can be about another chat, and its key cannot.
	const isAboutAnother =
		kind !== 'direct' && !routed && isModelled(channel) && !ids.some(other => keyPeer?.id.startsWith(fold(other)));
	if (keyPeer && (!id || isAboutAnother)) return {peer: keyPeer, caseLost: true};
	if (!id) return undefined;
	const {parentPeer, guildId, teamId, memberRoleIds} = routed ?? {};
	return {peer: {kind, id}, parentPeer, guildId, teamId, memberRoleIds};
}

/** Turns what was stored about a chat back into what its channel hands the router. */
export function chatFrom(stored: StoredChat): Chat | undefined {
	const common = commonReading(stored);
	if (!common) return undefined;
	const chat = {...common, ...channelOf(stored.channel).chatOf?.(stored, common)};
	const {keyPeer} = stored;
	// The stored kind follows the address. The key has the kind that was routed.
	const takesKind = keyPeer?.id === fold(chat.peer.id) && keyPeer.kind !== 'direct' && chat.peer.kind !== 'direct';
	return takesKind ? {...chat, peer: {kind: keyPeer.kind, id: chat.peer.id}} : chat;
}
