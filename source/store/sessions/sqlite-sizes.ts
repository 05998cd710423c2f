import type {DiskUse} from '../../model/cleanup/disk.js';
import type {Task} from '../../util/task.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {LiveSize} from '../sqlite/size.js';

const windowsPerSlice = 20;

/** The tables that hold a transcript's data, with the columns that make up nearly all of it. */
const bulk = {
	transcript_events: ['event_json', 'event_zstd', 'navigation_json'],
	trajectory_runtime_events: ['event_json'],
	session_transcript_cold_archives: ['archive_blob'],
};

type Contents = NonNullable<DiskUse['contents']>;

/** The bytes of each transcript with its traces, without indexes. Only lengths are read. */
function* readWindows(database: ReadOnlyDatabase): Task<Contents['windows']> {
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
	const windows: Array<Contents['windows'][number]> = [];
	for (let after: string | undefined = ''; after !== undefined;) {
		const rows: Array<[string, string, number]> = database.tuples(sql, after);
		for (const [sessionId, key, bytes] of rows) windows.push({sessionId, key, bytes});
		after = rows.at(windowsPerSlice - 1)?.[0];
		yield;
	}
	return windows;
}

export function* readSizes(database: ReadOnlyDatabase): Task<Map<string, number>> {
	const sizes = new Map<string, number>();
	for (const {key, bytes} of yield* readWindows(database)) sizes.set(key, (sizes.get(key) ?? 0) + bytes);
	return sizes;
}

export function* readContents(database: ReadOnlyDatabase, size: LiveSize): Task<Contents> {
	const tables = yield* size.ofTables();
	const otherTables = tables.filter(({name}) => !/^(session|transcript|trajectory|conversation|sqlite_)/.test(name));
	return {otherTables, windows: yield* readWindows(database)};
}
