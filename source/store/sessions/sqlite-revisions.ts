import {optional} from '../../util/failure.js';
import type {Frozen} from '../../util/inputs.js';
import {each, type Task} from '../../util/task.js';
import {fromTable} from '../problems.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {SessionTable} from './session-table.js';

type Sums = Map<string, number>;

const rowsPerSlice = 500;

const addTo = (sums: Sums, key: string, amount: number) => sums.set(key, (sums.get(key) ?? 0) + amount);

/**
 * Finds out which sessions' transcripts and senders have changed. New events show at once, by their rowids. Any other
 * change shows when the checksums of each key are compared with those of the last time.
 */
export class SqliteRevisions {
	#last?: {readonly senders: Sums; readonly events: Sums; readonly rows: Frozen; readonly appended: Frozen};
	/** What the events since the last comparison add to each key's checksum. */
	#added: Sums = new Map();
	#lastRowid?: number;

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly table: SessionTable,
	) {}

	/** Says whether there were new events. */
	noticeAppends(): boolean {
		const last = this.database.from<[number | null]>('transcript_events', 'max(rowid)')[0]?.[0] ?? 0;
		const after = this.#lastRowid ?? last;
		const sql = `SELECT session_key, total(${this.#eventChecksum()}) FROM transcript_events AS event
			CROSS JOIN session_windows AS w USING (session_id) WHERE event.rowid > ? AND event.rowid <= ? GROUP BY 1`;
		for (const [key, sum] of last > after ? this.#sums(sql, after, last) : []) {
			addTo(this.#added, key, sum);
			this.table.appended.bump(key);
		}
		this.#lastRowid = last;
		this.table.whole.set('lastEventRowid', last);
		return last !== after;
	}

	*compareAll(): Task<void> {
		const {rows, appended, rewritten} = this.table;
		const [last, added, frozen] = [this.#last, this.#added, {rows: rows.freeze(), appended: appended.freeze()}];
		this.#added = new Map();
		const ofEvents = `(SELECT total(${this.#eventChecksum()}) FROM transcript_events AS event
			WHERE session_id = w.session_id AND +event.rowid <= :last)`;
		const events = yield* this.#sumsByKey('session_windows', ofEvents, new Map());
		const updatedAt = this.database.columnsOf('conversations').includes('updated_at') ? 'chat.updated_at' : '0';
		const ofChats = `1 + (SELECT total(1 + (last_seen_at + ${updatedAt}) % 1000003) FROM session_conversations
			JOIN conversations AS chat USING (conversation_id) WHERE session_id = w.session_id)`;
		const senders = yield* this.#sumsByKey('session_windows', ofChats, new Map());
		yield* this.#sumsByKey(
			'session_participants',
			'contribution_count + ifnull(last_prompted_at, 0) % 1000003',
			senders,
		);
		this.#last = {events, senders, ...frozen};
		if (!last) return;
		yield* each(new Set([...last.senders.keys(), ...senders.keys()]), key => {
			if ((events.get(key) ?? 0) !== (last.events.get(key) ?? 0) + (added.get(key) ?? 0)) return rewritten.bump(key);
			if (senders.get(key) === last.senders.get(key)) return;
			// A message changes the senders, and the row or the transcript with them.
			const hadMessage =
				last.rows.get(key) !== rows.latest.get(key) || last.appended.get(key) !== appended.latest.get(key);
			(hadMessage ? appended : rewritten).bump(key);
		});
	}

	/** The gateway moves a transcript's watermark when it edits events in place. */
	#eventChecksum(): string {
		const watermark = `SELECT updated_at % 1000003 FROM transcript_rewrite_watermarks WHERE session_id = w.session_id`;
		const hasWatermarks = this.database.columnsOf('transcript_rewrite_watermarks').includes('updated_at');
		return hasWatermarks ? `event.rowid + ifnull((${watermark}), 0)` : 'event.rowid';
	}

	*#sumsByKey(table: string, amount: string, sums: Sums): Task<Sums> {
		const last = this.#lastRowid ?? 0;
		const sql = `SELECT session_key, total(amount), max(id) FROM (SELECT rowid AS id, session_key, ${amount} AS amount
			FROM ${table} AS w WHERE rowid > :after ORDER BY rowid LIMIT ${rowsPerSlice}) GROUP BY 1`;
		for (let after = 0; after > -Infinity;) {
			const rows = this.#sums(sql, {after, last});
			for (const [key, sum] of rows) addTo(sums, key, sum);
			after = Math.max(...rows.map(([, , id]) => id));
			yield;
		}
		return sums;
	}

	/** A table that a release lacks has no changes. One with other columns fails whoever reads it. */
	#sums(sql: string, ...values: unknown[]): Array<[key: string, sum: number, lastRowid: number]> {
		return optional(fromTable(() => this.database.tuples<[string, number, number]>(sql, ...values))) ?? [];
	}
}
