import type {RuntimeBinding} from '../../model/routing/runtime-bindings.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type Row = Omit<RuntimeBinding, 'parentConversationId' | 'expiresAt'> & {parent: string | null; expiry: number | null};

// A binding that a plugin owns hands the message to that plugin, and names no session.
const rowsSql = `SELECT channel, account_id AS accountId, conversation_id AS conversationId, parent_conversation_id AS parent,
		trim(target_session_key) AS targetKey, bound_at AS boundAt, expires_at AS expiry
	FROM current_conversation_bindings
	WHERE status = 'active' AND trim(target_session_key) != ''
		AND iif(json_valid(metadata_json), metadata_json ->> 'pluginBindingOwner', NULL) IS NOT 'plugin'
	ORDER BY bound_at`;

export function readRuntimeBindings(database: ReadOnlyDatabase): RuntimeBinding[] {
	if (!database.hasTable('current_conversation_bindings')) return [];
	return database
		.all<Row>(rowsSql)
		.map(({parent, expiry, ...row}) => ({
			...row,
			parentConversationId: parent ?? undefined,
			expiresAt: expiry ?? undefined,
		}));
}
