import type {Task} from '../../util/task.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

const windowsPerSlice = 20;

/** The tables that hold a transcript's data, with the columns that make up nearly all of it. */
const bulk = {
	transcript_events: ['event_json', 'event_zstd', 'navigation_json'],
	trajectory_runtime_events: ['event_json'],
	session_transcript_cold_archives: ['archive_blob'],
};

/** The bytes of each key's transcripts and traces, without indexes. Only lengths are read. */
export function* readSizes(database: ReadOnlyDatabase): Task<Map<string, number>> {
	const totals = Object.entries(bulk).flatMap(([table, wanted]) => {
		const sums = wanted
			.filter(name => database.columnsOf(table).includes(name))
			.map(name => `total(octet_length(${name}))`);
		return sums.length > 0 ? `(SELECT ${sums.join(' + ')} FROM ${table} WHERE session_id = w.session_id)` : [];
	});
	const entry = `ifnull((SELECT octet_length(entry_json) FROM session_nodes
		WHERE session_key = w.session_key AND current_session_id = w.session_id), 0)`;
	const sql = `SELECT session_id, session_key, ${[entry, ...totals].join(' + ')} FROM session_windows AS w
		WHERE session_id > ? ORDER BY 1 LIMIT ${windowsPerSlice}`;
	const sizes = new Map<string, number>();
	for (let after: string | undefined = ''; after !== undefined;) {
		const rows: Array<[string, string, number]> = database.tuples(sql, after);
		for (const [, key, bytes] of rows) sizes.set(key, (sizes.get(key) ?? 0) + bytes);
		after = rows.at(windowsPerSlice - 1)?.[0];
		yield;
	}
	return sizes;
}
