import type {Task} from '../../util/task.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {SessionTable} from './session-table.js';

type Row = [key: string, stamp: string, entry: string | null];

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
	#newest = new Map<string, string | null>();

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly table: SessionTable,
	) {}

	/** The newest rows are where nearly all writes land, so they are compared in full. */
	readNewest(): void {
		const rows = this.database.tuples<Row>(`${selectRows} ORDER BY updated_at DESC LIMIT ${newestPage}`);
		for (const row of rows) {
			if (this.#newest.get(row[0]) !== row[2] || this.#stamps.get(row[0]) !== row[1]) this.#absorb(row);
		}
		this.#newest = new Map(rows.map(([key, , json]) => [key, json]));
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
		if (json === '{}') this.table.remove(key);
		else this.table.put(key, json === null ? undefined : JSON.parse(json));
	}
}
