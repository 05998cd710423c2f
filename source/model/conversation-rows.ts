import {fold, groupBy, unique} from '../util/values.js';
import type {StoredChat} from './channels/channel.js';
import {chatFrom, peerInKey, routingId} from './channels/stored-chat.js';
import {chatIdOf, senderIdOf, wasOnlySentTo, type ChatRecord, type Participant} from './chat-records.js';
import {isMainKey} from './keys.js';
import type {Session} from './session.js';

/** A conversation row, as it is linked to one session. */
export type ConversationRow = Pick<StoredChat, 'channel' | 'kind' | 'from' | 'to' | 'routed'> & {
	readonly ref: string;
	readonly accountId: string;
	readonly lastSeenAt: number;
	/** The row names its recipient, as a send to a person does. */
	readonly namesRecipient: boolean;
};

type Reading = {readonly row: ConversationRow; readonly record: ChatRecord};

/** The gateway records no more than this for a session. */
export const mostParticipants = 32;

/** A message is written twice. Where the ids differ, the first row stays behind with no route context. */
function withoutFirstWrites(rows: readonly ConversationRow[]): readonly ConversationRow[] {
	if (rows.length < 2) return rows;
	const place = ({channel, accountId, to = ''}: ConversationRow) => `${channel} ${accountId} ${to}`;
	const routed = new Set(rows.filter(row => row.routed).map(place));
	return rows.filter(row => row.routed ?? !routed.has(place(row)));
}

function readRow({key, parentSessionKey, space, delivery}: Session, row: ConversationRow): Reading[] {
	const {channel, accountId} = row;
	// A shared session's own fields are about its latest chat only.
	const ofSession = !isMainKey(key) && {
		space,
		threadId: delivery?.threadId,
		keyPeer: peerInKey(channel, key),
		parentKeyPeer: peerInKey(channel, parentSessionKey),
	};
	const chat = chatFrom({...row, ...ofSession});
	return chat ? [{row, record: {...chat, channel, accountId}}] : [];
}

/** Finds the participant who wrote a DM. */
function writerFinder(participants: readonly Participant[]): (record: ChatRecord) => Participant | undefined {
	const byId = groupBy(participants, ({channel = '', id}) => fold(`${channel} ${routingId(channel, id)}`));
	return record =>
		record.peer.kind === 'direct'
			? byId
					.get(fold(`${record.channel} ${senderIdOf(record)}`))
					?.find(({accountId = record.accountId}) => fold(accountId) === fold(record.accountId))
			: undefined;
}

/**
 * The chats behind a session's conversation rows. Sending makes a row too, so each needs a sign that it wrote: a route
 * context, a participant, or a turn in a session that has no other chat.
 */
export function chatsInRows(
	session: Session,
	rows: readonly ConversationRow[],
	readParticipants: () => readonly Participant[],
): ChatRecord[] {
	const readings = withoutFirstWrites(rows).flatMap(row => readRow(session, row));
	const isOwn = !isMainKey(session.key) && unique(readings.map(({record}) => chatIdOf(record))).length === 1;
	const isOwnRoom = isOwn && rows.every(row => row.kind !== 'direct');
	const participants = isOwnRoom || readings.length === 0 ? [] : readParticipants();
	const writerOf = writerFinder(participants);
	const matched = new Set(readings.map(({record}) => writerOf(record)));
	const channelsOfUnmatched = participants.filter(writer => !matched.has(writer)).map(({channel}) => channel);

	/** A plugin may record its writer under an id that no row shows. Each such writer accounts for one DM. */
	function mayHaveWritten({channel, kind, namesRecipient}: ConversationRow): boolean {
		if (wasOnlySentTo(session)) return false;
		if (isOwn) return true;
		if (namesRecipient) return false;
		const index = channelsOfUnmatched.indexOf(channel);
		if (index >= 0 && kind === 'direct') channelsOfUnmatched.splice(index, 1);
		return index >= 0 || participants.length === 0 || participants.length >= mostParticipants;
	}

	return readings.map(({row, record}) => {
		const writer = writerOf(record);
		return {
			...record,
			conversationRef: row.ref,
			// `last_seen_at` also moves on a send and when the next sender takes over, so it is only an upper bound.
			lastAt: writer?.lastAt ?? Math.min(row.lastSeenAt, session.lastInteractionAt ?? Infinity),
			roughTime: writer?.lastAt === undefined,
			isUnproven: !row.routed && !writer && !mayHaveWritten(row),
		};
	});
}
