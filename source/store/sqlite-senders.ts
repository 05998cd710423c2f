import type {Session} from '../model/session.js';
import type {PeerKind} from '../model/settings.js';
import {asList, asRecord, asText, fold, parseRecord} from '../model/values.js';
import {routingId, type Participant, type Visit} from '../model/visits.js';
import type {ReadOnlyDatabase} from './database.js';

type ConversationRow = {
	ref: string;
	channel: string;
	accountId: string;
	kind: PeerKind;
	peerId: string;
	target: string;
	context: string | null;
	lastSeenAt: number;
};

const conversationsSql = `SELECT c.conversation_id AS ref, c.channel, c.account_id AS accountId, c.kind, c.peer_id AS peerId,
		c.delivery_target AS target, link.route_context_json AS context, link.last_seen_at AS lastSeenAt
	FROM session_windows AS window_row
	JOIN session_conversations AS link USING (session_id)
	JOIN conversations AS c USING (conversation_id)
	WHERE window_row.session_key = ?`;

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

/** `peer_id` is not always the id that routing uses, so the stored route context comes first. */
function peerIdOf({channel, kind, peerId, target}: ConversationRow, routedId: string | undefined): string {
	if (routedId) return routedId;
	// Some channels deliver a DM to its room, which says nothing about the person.
	return kind === 'direct' ? routingId(channel, /(^|:)(channel|room):/.test(target) ? peerId : target) : peerId;
}

export function readVisits(database: ReadOnlyDatabase, session: Session): Visit[] {
	if (!database.hasTable('session_conversations')) return [];
	const rows = database.all<ConversationRow>(conversationsSql, session.key);
	const senders = rows.some(row => row.kind === 'direct') ? readParticipants(database, session) : [];
	const lastMessages = new Map(
		senders.map(({channel, accountId, id, lastAt}) => [fold(`${channel ?? ''} ${accountId ?? ''} ${id}`), lastAt]),
	);

	return rows.map(row => {
		const context = asRecord(parseRecord(row.context).context);
		const id = peerIdOf(row, asText(context.peerId));
		const parentId = asText(context.parentPeerId);
		const [lastAt] = [row.peerId, id].flatMap(
			actor => lastMessages.get(fold(`${row.channel} ${row.accountId} ${actor}`)) ?? [],
		);
		return {
			channel: row.channel,
			accountId: row.accountId,
			peer: {kind: row.kind, id},
			parentPeer: parentId ? {kind: row.kind === 'direct' ? 'channel' : row.kind, id: parentId} : undefined,
			guildId: asText(context.guildId),
			teamId: asText(context.teamId),
			memberRoleIds: context.memberRoleIds ? asList(context.memberRoleIds).map(String) : undefined,
			conversationRef: row.ref,
			// `last_seen_at` also moves when the next sender takes over, so it is only an upper bound.
			lastAt: lastAt ?? row.lastSeenAt,
			roughTime: lastAt === undefined,
		};
	});
}
