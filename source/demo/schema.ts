/** The tables and columns of OpenClaw 2026.9.6 that clawloupe reads, with the indexes that it relies on. */

const meta = 'CREATE TABLE schema_meta (meta_key TEXT PRIMARY KEY, app_version TEXT);';

export const agentSchema = `${meta}
	PRAGMA user_version = 23;
	CREATE TABLE session_nodes (
		session_key TEXT PRIMARY KEY, current_session_id TEXT, entry_json TEXT, updated_at INTEGER, status TEXT,
		label TEXT, pinned_at INTEGER, archived_at INTEGER, last_interaction_at INTEGER);
	CREATE INDEX nodes_by_update ON session_nodes (updated_at DESC, session_key);
	CREATE INDEX nodes_by_session_id ON session_nodes (current_session_id);
	CREATE TABLE session_windows (
		session_id TEXT PRIMARY KEY, session_key TEXT REFERENCES session_nodes ON DELETE CASCADE,
		created_at INTEGER, updated_at INTEGER);
	CREATE INDEX windows_by_key ON session_windows (session_key);
	CREATE TABLE conversations (
		conversation_id TEXT PRIMARY KEY, channel TEXT, account_id TEXT, kind TEXT, peer_id TEXT, delivery_target TEXT);
	CREATE TABLE session_conversations (
		session_id TEXT REFERENCES session_windows ON DELETE CASCADE, conversation_id TEXT, route_context_json TEXT,
		last_seen_at INTEGER, PRIMARY KEY (session_id, conversation_id));
	CREATE TABLE session_participants (
		session_key TEXT REFERENCES session_nodes ON DELETE CASCADE, identity_namespace TEXT, actor_id TEXT,
		contribution_count INTEGER, last_prompted_at INTEGER, PRIMARY KEY (session_key, identity_namespace, actor_id));
	CREATE TABLE transcript_events (
		session_id TEXT REFERENCES session_windows ON DELETE CASCADE, seq INTEGER, event_json TEXT, created_at INTEGER,
		event_zstd BLOB, event_utf8_bytes INTEGER, PRIMARY KEY (session_id, seq));`;

export const sharedSchema = `${meta}
	CREATE TABLE gateway_boot_lifecycle (started_at_ms INTEGER);
	CREATE TABLE session_state_events (
		sequence INTEGER PRIMARY KEY, session_key TEXT, agent_id TEXT, kind TEXT, actor_type TEXT, actor_id TEXT,
		run_id TEXT, occurred_at INTEGER, summary TEXT, payload_json TEXT);
	CREATE INDEX events_by_session ON session_state_events (session_key, sequence DESC);
	CREATE TABLE session_state_heads (
		session_key TEXT, agent_id TEXT, last_sequence INTEGER, pruned_max_sequence INTEGER, updated_at INTEGER,
		PRIMARY KEY (session_key, agent_id));
	CREATE TABLE session_watch_cursors (
		watcher_session_key TEXT, target_session_key TEXT, last_seen_sequence INTEGER, notified_sequence INTEGER,
		material_sequence INTEGER, provenance TEXT, updated_at INTEGER, watcher_store_path TEXT,
		PRIMARY KEY (watcher_session_key, target_session_key));
	CREATE TABLE channel_ingress_events (
		queue_name TEXT, event_id TEXT, channel_id TEXT, account_id TEXT, status TEXT, lane_key TEXT, received_at INTEGER,
		updated_at INTEGER, attempts INTEGER DEFAULT 0, last_error TEXT, failed_reason TEXT, failed_at INTEGER,
		completed_at INTEGER, PRIMARY KEY (queue_name, event_id));
	CREATE INDEX ingress_by_time ON channel_ingress_events (queue_name, status, received_at, event_id);
	CREATE TABLE plugin_state_entries (
		plugin_id TEXT, namespace TEXT, entry_key TEXT, value_json TEXT, created_at INTEGER,
		PRIMARY KEY (plugin_id, namespace, entry_key));
	CREATE INDEX plugin_state_by_time ON plugin_state_entries (plugin_id, namespace, created_at, entry_key);
	CREATE TABLE channel_pairing_requests (
		channel_key TEXT, account_id TEXT, request_id TEXT, code TEXT, created_at TEXT, last_seen_at TEXT, meta_json TEXT,
		PRIMARY KEY (channel_key, account_id, request_id));
	CREATE TABLE channel_pairing_allow_entries (channel_key TEXT, account_id TEXT, entry TEXT, updated_at INTEGER);
	CREATE TABLE audit_events (
		sequence INTEGER PRIMARY KEY, occurred_at INTEGER, kind TEXT, status TEXT, run_id TEXT, agent_id TEXT,
		session_key TEXT, session_id TEXT);
	CREATE INDEX audit_by_time ON audit_events (occurred_at DESC, sequence DESC);
	CREATE INDEX audit_by_session ON audit_events (session_key, sequence DESC);
	CREATE INDEX audit_by_run ON audit_events (run_id, sequence DESC);
	CREATE TABLE delivery_queue_entries (status TEXT, failed_at INTEGER);
	CREATE TABLE cron_jobs (
		job_id TEXT PRIMARY KEY, name TEXT, agent_id TEXT, enabled INTEGER, job_json TEXT, state_json TEXT,
		runtime_updated_at_ms INTEGER);
	CREATE TABLE worktrees (id TEXT PRIMARY KEY, path TEXT, branch TEXT, owner_kind TEXT, owner_id TEXT, removed_at INTEGER);
	CREATE TABLE task_runs (
		task_id TEXT PRIMARY KEY, runtime TEXT, source_id TEXT, agent_id TEXT, child_session_key TEXT,
		requester_session_key TEXT, label TEXT, status TEXT, delivery_status TEXT, created_at INTEGER, started_at INTEGER,
		ended_at INTEGER, last_event_at INTEGER, error TEXT);`;
