import {toSession} from '../../model/session.js';
import type {Task} from '../../util/task.js';
import {isRecord} from '../../util/values.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {SessionTable} from './session-table.js';

type Row = [key: string, stamp: string, entry: string | null];

const newestFew = 10;
const newestPage = 100;
const keysPerSlice = 500;
const rowsPerSlice = 100;

// `updated_at` does not rise with every write, so a row's stamp also holds its length and its mirrored columns.
const stamp = `concat_ws(' ', updated_at, octet_length(entry_json), current_session_id, status, pinned_at, archived_at,
	last_interaction_at, label)`;
// Most of an entry is prompt text, which is never needed.
const entry = `CASE WHEN json_valid(entry_json)
	THEN json_remove(entry_json, '$.systemPromptReport', '$.skillsSnapshot', '$.contextBudgetStatus', '$.delivery.route') END`;
const selectRows = `SELECT session_key, ${stamp}, ${entry} FROM session_nodes`;

/** Keeps a table in step with `session_nodes`, parsing only the rows that changed. */
export class SqliteRows {
	readonly #stamps = new Map<string, string>();
	#newest = new Map<string, string>();

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly table: SessionTable,
	) {}

	/** The newest rows are where nearly all writes land, so their stored text is compared. Says whether any differed. */
	readNewest(): boolean {
		const sql = 'SELECT session_key, entry_json FROM session_nodes ORDER BY updated_at DESC LIMIT ?';
		const differs = ([key, json]: [string, string]) => this.#newest.get(key) !== json || !this.#stamps.has(key);
		// Most commits are to other tables, and a row that is written nearly always becomes the newest.
		if (!this.database.tuples<[string, string]>(sql, newestFew).some(differs)) return false;
		const rows = this.database.tuples<[string, string]>(sql, newestPage);
		this.#reread(rows.filter(differs).map(([key]) => key));
		this.#newest = new Map(rows);
		return true;
	}

	/** Compares every row in full. Going by rowid reads the file front to back. */
	*load(): Task<void> {
		const last = Number(this.database.value('SELECT max(rowid) FROM session_nodes'));
		for (let from = -1; from < last;) {
			const sql = `SELECT session_key, ${stamp}, ${entry}, rowid FROM session_nodes WHERE rowid > ? ORDER BY rowid LIMIT ${rowsPerSlice}`;
			const rows = this.database.tuples<[...Row, number]>(sql, from);
			for (const [key, rowStamp, json] of rows) this.#absorb([key, rowStamp, json]);
			from = rows.at(-1)?.[3] ?? last;
			yield;
		}
	}

	/** Compares every row's stamp, and finds deleted rows. Going by key misses none that a write has moved. */
	*rescan(): Task<void> {
		const seen = new Set<string>();
		const suspects: string[] = [];
		for (let from: string | undefined = ''; from !== undefined;) {
			const sql = `SELECT session_key, ${stamp} FROM session_nodes WHERE session_key >= ? ORDER BY session_key LIMIT ${keysPerSlice}`;
			const rows: Array<[string, string]> = this.database.tuples(sql, from);
			for (const [key, rowStamp] of rows) {
				seen.add(key);
				if (this.#stamps.get(key) !== rowStamp) suspects.push(key);
			}
			from = rows.at(keysPerSlice - 1)?.[0];
			yield;
		}
		// A row that left no trace may have been deleted, or written behind the rescan. Asking for it by key settles that.
		for (const key of this.#stamps.keys()) {
			if (!seen.has(key)) suspects.push(key);
		}
		for (let start = 0; start < suspects.length; start += rowsPerSlice) {
			this.#reread(suspects.slice(start, start + rowsPerSlice));
			yield;
		}
	}

	#reread(keys: readonly string[]): void {
		const sql = `${selectRows} WHERE session_key IN (SELECT value FROM json_each(?))`;
		const found = new Map(this.database.tuples<Row>(sql, JSON.stringify(keys)).map(row => [row[0], row]));
		for (const key of keys) {
			const row = found.get(key);
			if (row) this.#absorb(row);
			else if (this.#stamps.delete(key)) this.table.remove(key);
		}
	}

	#absorb([key, rowStamp, json]: Row): void {
		this.#stamps.set(key, rowStamp);
		// An empty entry is no session: it only anchors transcripts that the gateway has kept.
		if (json === '{}') return this.table.remove(key);
		const stored: unknown = json && JSON.parse(json);
		this.table.put(key, isRecord(stored) ? toSession(this.table.agentId, key, stored) : undefined);
	}
}
