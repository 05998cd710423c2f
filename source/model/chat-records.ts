import {fold} from '../util/values.js';
import type {Chat} from './channels/channel.js';
import {channelOf} from './channels/index.js';
import {chatFrom, peerInKey} from './channels/stored-chat.js';
import {isRoomType, shapesOf, splitThread} from './keys.js';
import {isRoom, type Session} from './session.js';
import type {PeerKind} from './settings.js';

/** Stored evidence that a chat's messages landed in a session. */
export type ChatRecord = Chat & {
	readonly channel: string;
	readonly accountId: string;
	/** The chat's last message there. */
	readonly lastAt?: number;
	/** Whether it wrote since the last reset, where the store settles that outright. */
	readonly inContext?: boolean;
	/** `lastAt` is only an upper bound. */
	readonly roughTime?: boolean;
	/** Sending to a chat leaves the same record, and nothing beside it shows that this one wrote. */
	readonly isUnproven?: boolean;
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

/** The same for every record of one chat. */
export function chatIdOf({channel, accountId, peer}: Pick<ChatRecord, 'channel' | 'accountId' | 'peer'>): string {
	const keepsCase = peer.kind !== 'direct' && channelOf(channel).keepsRoomCase;
	return `${channel} ${fold(accountId)} ${peer.kind} ${keepsCase ? peer.id : fold(peer.id)}`;
}

/** The id under which a DM's writer appears among the participants and in the transcript. */
export const senderIdOf = ({senderId, peer}: Chat): string => senderId ?? peer.id;

/** Sending to a chat makes its row too, with a start and a delivery, and nothing that a turn leaves. */
export const wasOnlySentTo = ({delivery, sessionStartedAt, lastInteractionAt, status, totalTokens}: Session): boolean =>
	delivery !== undefined &&
	sessionStartedAt !== undefined &&
	(lastInteractionAt ?? status ?? totalTokens) === undefined;

/** The chat that the row delivers to, from its delivery fields or, failing that, its key. */
export function deliveryChatOf(session: Session): ChatRecord | undefined {
	const {delivery, key, lastInteractionAt} = session;
	const [shape] = shapesOf(key);
	const channel = delivery?.channel ?? shape?.channel;
	if (!channel || channel === 'webchat') return undefined;
	const chatType = delivery?.chatType ?? session.chatType;
	const kindInKey = shape?.kind ?? (isRoom(session) ? 'group' : 'direct');
	const chat = chatFrom({
		channel,
		kind: isRoomType(chatType) || chatType === 'direct' ? (chatType as PeerKind) : kindInKey,
		from: delivery?.from && splitThread(delivery.from).base,
		to: delivery?.to && splitThread(delivery.to).base,
		threadId: delivery?.threadId,
		space: session.space,
		keyPeer: peerInKey(channel, key),
		parentKeyPeer: peerInKey(channel, session.parentSessionKey),
	});
	return (
		chat && {
			...chat,
			channel,
			accountId: delivery?.accountId ?? shape?.accountId ?? 'default',
			lastAt: lastInteractionAt,
			inContext: lastInteractionAt !== undefined && lastInteractionAt >= (session.sessionStartedAt ?? 0),
			isUnproven: wasOnlySentTo(session),
		}
	);
}

/** Adds the writers that only an older kind of record names. */
export function withEarlierSenders(chats: readonly ChatRecord[], earlier: readonly ChatRecord[]): ChatRecord[] {
	const writerOf = (chat: ChatRecord) => fold(`${chat.channel} ${senderIdOf(chat)}`);
	const known = new Set(chats.filter(chat => !chat.isUnproven).map(writerOf));
	return [...chats, ...earlier.filter(chat => !known.has(writerOf(chat)))];
}
