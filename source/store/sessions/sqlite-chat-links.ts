import {routingId} from '../../model/channels/stored-chat.js';
import type {Lane} from '../../model/messages/arrival.js';
import type {PeerKind} from '../../model/settings.js';
import {fold} from '../../util/values.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

/** A session that a chat, or one of its threads, has written into. */
export type ChatLink = {
	readonly key: string;
	readonly ref: string;
	readonly kind: PeerKind;
	/** With any topic. */
	readonly peerId: string;
	readonly lastSeenAt: number;
};

export type ChatOnAccount = {readonly channel: string; readonly accountId: string; readonly lane: Lane};

const linksWhere = (condition: string) => `SELECT window_row.session_key AS key, c.conversation_id AS ref, c.kind,
		c.peer_id AS peerId, link.last_seen_at AS lastSeenAt
	FROM conversations AS c
	JOIN session_conversations AS link USING (conversation_id)
	JOIN session_windows AS window_row USING (session_id)
	WHERE c.channel = ? AND c.account_id = ? AND ${condition}`;

export function readChatLinks(database: ReadOnlyDatabase, {channel, accountId, lane}: ChatOnAccount): ChatLink[] {
	if (!database.hasTable('session_conversations')) return [];
	const {id} = lane.peer;
	const routed = (link: ChatLink) => ({...link, peerId: routingId(channel, link.peerId)});
	const startingWithId = linksWhere(`c.kind IN ('direct', 'group', 'channel') AND c.peer_id BETWEEN ? AND ?`);
	const byPeer = database
		.all<ChatLink>(startingWithId, channel, accountId, id, `${id};`)
		.map(routed)
		.filter(({peerId}) => fold(peerId) === fold(id) || peerId.startsWith(`${id}:`));
	if (byPeer.length > 0 || !lane.isOpaque || !database.columnsOf('conversations').includes('native_channel_id'))
		return byPeer;
	return database.all<ChatLink>(linksWhere('c.native_channel_id = ?'), channel, accountId, id).map(routed);
}
