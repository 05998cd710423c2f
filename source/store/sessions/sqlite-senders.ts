import type {Participant, ChatRecord} from '../../model/chat-records.js';
import {chatsInRows, type ConversationRow} from '../../model/conversation-rows.js';
import type {Session} from '../../model/session.js';
import type {PeerKind} from '../../model/settings.js';
import {asList, asRecord, asText, parseRecord} from '../../util/values.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type StoredRow = Omit<ConversationRow, 'routed' | 'namesRecipient'> & {
	readonly context: string | null;
	readonly recipient: string | null;
};

const conversationsSql = (recipient: string) => `SELECT c.conversation_id AS ref, c.channel, c.account_id AS accountId,
		c.kind, c.peer_id AS "from", c.delivery_target AS "to", ${recipient} AS recipient,
		link.route_context_json AS context, link.last_seen_at AS lastSeenAt
	FROM session_windows AS window_row
	JOIN session_conversations AS link USING (session_id)
	JOIN conversations AS c USING (conversation_id)
	WHERE window_row.session_key = ?`;

const [withRecipients, withoutRecipients] = [conversationsSql('c.native_direct_user_id'), conversationsSql('NULL')];

const participantsSql = `SELECT identity_namespace, actor_id, contribution_count, last_prompted_at
	FROM session_participants WHERE session_key = ?`;

export function readParticipants(database: ReadOnlyDatabase, {key}: Session): Participant[] {
	if (!database.hasTable('session_participants')) return [];
	return database
		.tuples<[string, string, number, number | null]>(participantsSql, key)
		.map(([namespace, id, turns, lastAt]) => {
			const {type, pluginId, accountId} = parseRecord(namespace);
			const channel = type === 'agent' ? 'agent' : asText(pluginId);
			return {channel, accountId: asText(accountId), id, turns, lastAt: lastAt ?? undefined};
		});
}

function routeContextOf(json: string | null, kind: PeerKind): ConversationRow['routed'] {
	const context = asRecord(parseRecord(json).context);
	const [peerId, parentId] = [asText(context.peerId), asText(context.parentPeerId)];
	if (!peerId) return undefined;
	return {
		peerId,
		parentPeer: parentId ? {kind: kind === 'direct' ? 'channel' : kind, id: parentId} : undefined,
		guildId: asText(context.guildId),
		teamId: asText(context.teamId),
		memberRoleIds: context.memberRoleIds ? asList(context.memberRoleIds).map(String) : undefined,
	};
}

export function readChats(database: ReadOnlyDatabase, session: Session): ChatRecord[] {
	if (!database.hasTable('session_conversations')) return [];
	const hasRecipients = database.columnsOf('conversations').includes('native_direct_user_id');
	const rows = database
		.all<StoredRow>(hasRecipients ? withRecipients : withoutRecipients, session.key)
		.map(({context, recipient, ...row}) => ({
			...row,
			routed: routeContextOf(context, row.kind),
			namesRecipient: recipient !== null,
		}));
	return chatsInRows(session, rows, () => readParticipants(database, session));
}
