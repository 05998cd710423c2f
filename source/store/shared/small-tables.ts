import type {RuntimeBinding} from '../../model/routing/runtime-bindings.js';
import type {HideSecrets} from '../../model/secrets.js';
import type {Cursor} from '../../model/signals/cursor.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {LiveArrivals} from './arrivals.js';
import type {LiveAudit} from './audit.js';
import type {Pairing} from './pairing.js';
import {readJobs, readTasks, readWorktrees} from './run-records.js';

export type TableSources = {
	readonly database: ReadOnlyDatabase;
	readonly hide: HideSecrets;
	readonly pairing: Pairing;
	readonly arrivals: LiveArrivals;
	readonly audit: LiveAudit;
	readonly lastBootAt: number | undefined;
};

function readCursors({database}: TableSources): Cursor[] {
	const table = 'session_watch_cursors';
	// An upgraded database gains this column only when the gateway first writes a cursor.
	const storePath = database.columnsOf(table).includes('watcher_store_path') ? 'watcher_store_path' : 'NULL';
	const columns = `watcher_session_key, target_session_key, last_seen_sequence, notified_sequence, material_sequence,
		provenance, updated_at, ${storePath}`;
	return database
		.from<[string, string, number, number, number, string, number, string | null]>(table, columns, 'ORDER BY 1, 2')
		.map(([watcher, target, lastSeen, notified, material, provenance, updatedAt, storePath]) => ({
			...{watcher, target, lastSeen, notified, material, provenance, updatedAt, storePath},
		}));
}

/** A binding that a plugin owns hands the message to that plugin, and names no session. */
function readRuntimeBindings({database}: TableSources): RuntimeBinding[] {
	const columns = `channel, account_id AS accountId, conversation_id AS conversationId, parent_conversation_id AS parent,
		trim(target_session_key) AS targetKey, bound_at AS boundAt, expires_at AS expiry`;
	const clause = `WHERE status = 'active' AND trim(target_session_key) != ''
		AND iif(json_valid(metadata_json), metadata_json ->> 'pluginBindingOwner', NULL) IS NOT 'plugin' ORDER BY bound_at`;
	return database
		.rowsFrom<RuntimeBinding & {parent: string | null; expiry: number | null}>(
			'current_conversation_bindings',
			columns,
			clause,
		)
		.map(({parent, expiry, ...row}) => ({
			...row,
			parentConversationId: parent ?? undefined,
			expiresAt: expiry ?? undefined,
		}));
}

const summed =
	(table: string, columns: string, clause?: string) =>
	({database}: TableSources) =>
		database.from(table, columns, clause);

const cursorSum = 'sum(rowid + last_seen_sequence + notified_sequence + material_sequence + updated_at % 1000000007)';
const isFailed = `WHERE status = 'failed'`;

/**
 * The tables that a snapshot holds whole. After a commit each is read again if its `stamp` has changed, which is
 * cheaper to get than its rows.
 */
export const smallTables = {
	cursors: {read: readCursors, stamp: summed('session_watch_cursors', `count(*), ${cursorSum}`)},
	runtimeBindings: {read: readRuntimeBindings},
	jobs: {
		read: ({database, hide}) => readJobs(database, hide),
		stamp: summed('cron_jobs', 'count(*), total(enabled), total(length(state_json)), max(runtime_updated_at_ms)'),
	},
	tasks: {
		read: ({database, hide}) => readTasks(database, hide),
		stamp: ({database}) => ['max(last_event_at)', 'count(*)'].map(column => database.from('task_runs', column)),
	},
	worktrees: {read: ({database}) => readWorktrees(database), stamp: summed('worktrees', 'count(*), count(removed_at)')},
	pairingRequests: {read: ({pairing}) => pairing.requests(), stamp: ({pairing}) => pairing.stamp()},
	approvals: {read: ({pairing}) => pairing.approvals(), stamp: ({pairing}) => pairing.stamp()},
	unfinishedArrivals: {read: ({arrivals}) => arrivals.unfinished(), stamp: ({arrivals}) => arrivals.stamp()},
	/** When each run began that has no end on record. None outlives the gateway that started it. */
	openRuns: {
		read: ({audit, lastBootAt}) => (lastBootAt === undefined ? undefined : audit.openRunsSince(lastBootAt)),
		stamp: ({audit, lastBootAt}) => [audit.history.end.latest.get('rowid'), lastBootAt],
	},
	/** When each delivery was given up. A failed row is stripped of its session and target, so only its time is left. */
	lostDeliveries: {
		read: ({database}) => database.from<[number]>('delivery_queue_entries', 'failed_at', isFailed).flat(),
		stamp: summed('delivery_queue_entries', 'count(*), max(failed_at)', isFailed),
	},
} satisfies Record<string, {read(sources: TableSources): unknown; stamp?(sources: TableSources): unknown}>;

export type SmallTables = {
	readonly [Name in keyof typeof smallTables]: Readonly<ReturnType<(typeof smallTables)[Name]['read']>>;
};

export const emptyTables: SmallTables = {
	cursors: [],
	runtimeBindings: [],
	jobs: [],
	tasks: [],
	worktrees: [],
	pairingRequests: [],
	approvals: [],
	unfinishedArrivals: [],
	openRuns: undefined,
	lostDeliveries: [],
};
