import {isRoomType, shapesOf, splitThread} from './keys.js';
import type {Message} from './routing/message.js';
import {isRoom, type Session} from './session.js';
import type {PeerKind} from './settings.js';

/** Stored evidence that a chat's messages landed in a session. */
export type Visit = Omit<Message, 'threadId' | 'accountId'> & {
	readonly accountId: string;
	/** The chat's last message there. */
	readonly lastAt?: number;
	/** Whether it wrote since the last reset, where the store settles that outright. */
	readonly inContext?: boolean;
	/** `lastAt` is only an upper bound. */
	readonly roughTime?: boolean;
	/** The peer id was stored in lower case only. */
	readonly caseLost?: boolean;
	readonly conversationRef?: string;
};

/** Someone who has written into a session, in a room too. */
export type Participant = {
	readonly channel?: string;
	readonly accountId?: string;
	readonly id: string;
	readonly turns?: number;
	readonly lastAt?: number;
};

/** The id that routing uses for a stored address. IRC stores `nick!user@host` but routes by the nick. */
export function routingId(channel: string, address: string): string {
	const bare = address.startsWith(`${channel}:`) ? address.slice(channel.length + 1) : address;
	const id = bare.replace(/^(user|group|channel|room):/, '');
	return channel === 'irc' ? id.replace(/!.*/s, '') : id;
}

/** The key holds a room's id in lower case. An address beside it usually has the original. */
function withStoredCase(id: string, addresses: ReadonlyArray<string | undefined>): string | undefined {
	const address = addresses.find(text => text?.toLowerCase().includes(id));
	const start = address?.toLowerCase().lastIndexOf(id) ?? 0;
	return address?.slice(start, start + id.length);
}

/** The chat that wrote last, from the row's own delivery fields or, failing that, its key. */
export function latestVisit(session: Session): Visit | undefined {
	const {delivery, key} = session;
	const [shape] = shapesOf(key);
	const channel = delivery?.channel ?? shape?.channel;
	if (!channel || channel === 'webchat') return undefined;
	const chatType = delivery?.chatType ?? session.chatType;
	const storedKind = isRoomType(chatType) ? (chatType as PeerKind) : isRoom(session) ? 'group' : 'direct';
	const kind = shape?.kind ?? storedKind;

	const address = kind === 'direct' ? (delivery?.from ?? delivery?.to) : (delivery?.to ?? delivery?.from);
	const fromAddress = address && routingId(channel, splitThread(address).base);
	const inKey = shape && withStoredCase(shape.peerId, [delivery?.to, delivery?.from]);
	// A DM's key can hold a link's name in place of the id, so there the address comes first.
	const storedId = kind === 'direct' || !shape ? fromAddress : inKey;
	const id = storedId ?? shape?.peerId;
	if (!id) return undefined;
	const [parent] = kind === 'direct' || !session.parentSessionKey ? [] : shapesOf(session.parentSessionKey);
	return {
		channel,
		accountId: delivery?.accountId ?? shape?.accountId ?? 'default',
		peer: {kind, id},
		parentPeer:
			parent?.channel === channel && parent.peerId !== shape?.peerId
				? {kind: parent.kind, id: parent.peerId}
				: undefined,
		lastAt: session.lastInteractionAt,
		inContext: session.lastInteractionAt !== undefined && session.lastInteractionAt >= (session.sessionStartedAt ?? 0),
		caseLost: !storedId,
	};
}
