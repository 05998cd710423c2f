import {mkdirSync, renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import type Sqlite from 'better-sqlite3';
import type {Message} from '../model/routing/message.js';
import {emptySignals, type SignalState} from '../model/signals/machine.js';
import {connect, type Connection} from '../store/sqlite/driver.js';
import type {Json} from '../util/values.js';
import {agentSchema, sharedSchema} from './schema.js';
import {rulesFor} from '../model/releases.js';

export type Entry = Json & {sessionId: string; updatedAt: number};

type Database = {readonly connection: Connection; readonly statements: Map<string, Sqlite.Statement>};

/** Writes a state directory of its own making. Nothing else in clawloupe writes a store. */
export class StateWriter {
	readonly #databases = new Map<string, Database>();
	#signals = emptySignals;

	constructor(
		readonly stateDir: string,
		private readonly release: string,
	) {
		this.#shared(`INSERT INTO schema_meta VALUES ('startup-migrations', ?)`, release);
		this.#shared(`PRAGMA user_version = ${rulesFor(release).sharedSchema}`);
	}

	agentPath(agentId: string): string {
		return path.join(this.stateDir, 'agents', agentId, 'agent', 'openclaw-agent.sqlite');
	}

	writeFile(name: string, content: unknown): void {
		const file = path.join(this.stateDir, name);
		mkdirSync(path.dirname(file), {recursive: true});
		writeFileSync(`${file}.tmp`, `${JSON.stringify(content, undefined, 2)}\n`);
		renameSync(`${file}.tmp`, file);
	}

	recordBoot(at: number): void {
		this.#shared('INSERT INTO gateway_boot_lifecycle VALUES (?)', at);
	}

	/** Adds a row to a table of the shared database, or replaces the one with its key. */
	putShared(table: string, row: Json): void {
		const columns = Object.keys(row);
		const marks = columns.map(() => '?');
		this.#shared(`INSERT OR REPLACE INTO ${table} (${columns.join()}) VALUES (${marks.join()})`, ...Object.values(row));
	}

	putSession(agentId: string, key: string, entry: Entry): void {
		const {sessionId, updatedAt, status, label, pinnedAt, archivedAt, lastInteractionAt} = entry;
		this.#agent(
			agentId,
			`INSERT INTO session_nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
				(current_session_id, entry_json, updated_at, status, label, pinned_at, archived_at, last_interaction_at) =
				(excluded.current_session_id, excluded.entry_json, excluded.updated_at, excluded.status, excluded.label,
				excluded.pinned_at, excluded.archived_at, excluded.last_interaction_at)`,
			...[key, sessionId, JSON.stringify(entry), updatedAt, status, label, pinnedAt, archivedAt, lastInteractionAt],
		);
		this.#agent(
			agentId,
			'INSERT OR IGNORE INTO session_windows VALUES (?, ?, ?, ?)',
			sessionId,
			key,
			updatedAt,
			updatedAt,
		);
	}

	deleteSession(agentId: string, key: string): void {
		this.#agent(agentId, 'DELETE FROM session_nodes WHERE session_key = ?', key);
	}

	appendTranscript(agentId: string, sessionId: string, at: number, event: Json): void {
		this.#agent(
			agentId,
			`INSERT INTO transcript_events (session_id, seq, event_json, created_at)
				SELECT ?, ifnull(max(seq) + 1, 0), ?, ? FROM transcript_events WHERE session_id = ?`,
			...[sessionId, JSON.stringify({...event, timestamp: new Date(at).toISOString()}), at, sessionId],
		);
	}

	/** Gives the conversation's ref, by which a turn names it. */
	recordSender(
		agentId: string,
		key: string,
		{sessionId, updatedAt: at}: Entry,
		message: Message,
		senderId: string,
	): string {
		const {channel, accountId = 'default', peer, parentPeer, guildId, teamId, memberRoleIds} = message;
		const ref = JSON.stringify([channel, accountId, peer]);
		const context = JSON.stringify({
			context: {peerId: peer.id, parentPeerId: parentPeer?.id, guildId, teamId, memberRoleIds},
		});
		const namespace = JSON.stringify({type: 'observation', pluginId: channel, accountId});
		this.#agent(
			agentId,
			'INSERT OR IGNORE INTO conversations VALUES (?, ?, ?, ?, ?, ?)',
			ref,
			channel,
			accountId,
			peer.kind,
			peer.id,
			`${channel}:${peer.id}`,
		);
		this.#agent(
			agentId,
			'INSERT OR REPLACE INTO session_conversations VALUES (?, ?, ?, ?)',
			sessionId,
			ref,
			context,
			at,
		);
		this.#agent(
			agentId,
			`INSERT INTO session_participants VALUES (?, ?, ?, 1, ?) ON CONFLICT DO UPDATE SET
				contribution_count = contribution_count + 1, last_prompted_at = excluded.last_prompted_at`,
			...[key, namespace, senderId, at],
		);
		return ref;
	}

	/** Brings the three signal tables to the machine's state, writing only the rows that differ. */
	putSignals(state: SignalState): void {
		const before = this.#signals;
		const notIn = <T>(rows: readonly T[], others: readonly T[]) => {
			const known = new Set(others);
			return rows === others ? [] : rows.filter(row => !known.has(row));
		};
		for (const {sequence} of notIn(before.events, state.events))
			this.#shared('DELETE FROM session_state_events WHERE sequence = ?', sequence);
		for (const {sequence, sessionKey, agentId, kind, actorType, actorId, runId, occurredAt, summary, payload} of notIn(
			state.events,
			before.events,
		)) {
			const values = [
				sequence,
				sessionKey,
				agentId,
				kind,
				actorType,
				actorId,
				runId,
				occurredAt,
				summary,
				payload && JSON.stringify(payload),
			];
			this.#shared('INSERT INTO session_state_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
		}
		for (const {sessionKey, agentId} of notIn(before.heads, state.heads)) {
			this.#shared('DELETE FROM session_state_heads WHERE session_key = ? AND agent_id = ?', sessionKey, agentId);
		}
		for (const {sessionKey, agentId, lastSequence, prunedMaxSequence, updatedAt} of notIn(state.heads, before.heads)) {
			this.#shared(
				'INSERT INTO session_state_heads VALUES (?, ?, ?, ?, ?)',
				sessionKey,
				agentId,
				lastSequence,
				prunedMaxSequence,
				updatedAt,
			);
		}
		for (const {watcher, target} of notIn(before.cursors, state.cursors)) {
			this.#shared(
				'DELETE FROM session_watch_cursors WHERE watcher_session_key = ? AND target_session_key = ?',
				watcher,
				target,
			);
		}
		for (const {watcher, target, lastSeen, notified, material, provenance, updatedAt, storePath} of notIn(
			state.cursors,
			before.cursors,
		)) {
			this.#shared(
				'INSERT INTO session_watch_cursors VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
				watcher,
				target,
				lastSeen,
				notified,
				material,
				provenance,
				updatedAt,
				storePath,
			);
		}
		this.#signals = state;
	}

	/** Makes everything written since the last commit visible at once. */
	commit(): void {
		for (const {connection} of this.#databases.values()) {
			if (connection.inTransaction) connection.exec('COMMIT');
		}
	}

	close(): void {
		this.commit();
		for (const {connection} of this.#databases.values()) connection.close();
		this.#databases.clear();
	}

	#shared(sql: string, ...values: unknown[]): void {
		this.#run(path.join(this.stateDir, 'state', 'openclaw.sqlite'), sharedSchema, sql, values);
	}

	#agent(agentId: string, sql: string, ...values: unknown[]): void {
		this.#run(
			this.agentPath(agentId),
			`${agentSchema} INSERT INTO schema_meta VALUES ('primary', '${this.release}');`,
			sql,
			values,
		);
	}

	#run(file: string, schema: string, sql: string, values: readonly unknown[]): void {
		let database = this.#databases.get(file);
		if (!database) {
			mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
			database = {connection: connect(file), statements: new Map()};
			database.connection.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN; ${schema} COMMIT;`);
			this.#databases.set(file, database);
		}
		const {connection, statements} = database;
		if (!connection.inTransaction) connection.exec('BEGIN');
		const statement = statements.get(sql) ?? connection.prepare(sql);
		statements.set(sql, statement);
		statement.run(...values.map(value => value ?? null));
	}
}
