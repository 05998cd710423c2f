import {hitIn, SearchResult, type Query, type Search} from '../../model/search.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import {type Task} from '../../util/task.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {readEvent} from './sqlite-transcript.js';

type Row = [
	rowid: number,
	text: string,
	key: string | null,
	role: string,
	at: number | string,
	sessionId: string,
	eventId: string,
];

const rowsPerPage = 100;
const rowsPerScan = 2000;
const windowsPerPage = 500;

const index = 'session_transcript_fts';
const indexState = 'session_transcript_index_state';

/** A session whose index is being rebuilt gets no key here, and is read from its transcript. */
const selectRows = `SELECT rowid, text, (SELECT session_key FROM session_windows AS w LEFT JOIN ${indexState} USING (session_id)
	WHERE w.session_id = ${index}.session_id AND NOT ifnull(needs_rebuild, 0)), role, timestamp, session_id, message_id FROM ${index}`;

/** The index is in the order of indexing and not of time, so every match is looked at. Most are too old to be fetched. */
const isWanted = 'CAST(timestamp AS REAL) >= ?';

function* matching(database: ReadOnlyDatabase, phrases: string, found: SearchResult): Generator<Row[]> {
	const rowids = JSON.parse(
		String(database.value(`SELECT json_group_array(rowid) FROM ${index} WHERE ${index} MATCH ?`, phrases)),
	) as number[];
	const sql = `${selectRows} WHERE rowid IN (SELECT value FROM json_each(?)) AND ${isWanted}`;
	while (rowids.length > 0) {
		const page = rowids.splice(-(found.isFull ? rowsPerScan : rowsPerPage));
		yield database.tuples(sql, JSON.stringify(page), found.oldestWanted);
	}
}

const isNotAscii = 'octet_length(text) > length(text)';
const hasAccents = `${isNotAscii} AND text GLOB '*[\u00C0-\u036F\u1E00-\u1EFF]*'`;
/** CJK, Thai or a newer emoji, to which the index joins any word that touches it. */
const hasWideRuns = `text GLOB '*[\u0E00-\u19FF\u2E80-\u{10FFFF}]*'`;

/** Reads the index's own copy of the text. With `phrases`, only the rows in which its tokens can miss a word. */
function* scanning(database: ReadOnlyDatabase, {fragment, phrases}: Query, found: SearchResult): Generator<Row[]> {
	const mayMatch = `(text LIKE ? ESCAPE '\\'${/[a-z]/.test(fragment) ? ` OR ${hasAccents}` : ''})`;
	const sql = `${selectRows} WHERE rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
		AND ${isWanted} AND ${phrases ? `${isNotAscii} AND ${mayMatch} AND ${hasWideRuns}` : mayMatch} ORDER BY rowid DESC`;
	const pattern = `%${fragment.replaceAll(/[%_\\]/g, String.raw`\$&`)}%`;
	const lastBefore = `SELECT rowid FROM ${index} WHERE rowid < CAST(? AS INTEGER) ORDER BY rowid DESC LIMIT 1`;
	for (let last = database.value(lastBefore, Number.MAX_SAFE_INTEGER); typeof last === 'number';) {
		yield database.tuples<Row>(sql, last - rowsPerScan, last, found.oldestWanted, pattern);
		last = database.value(lastBefore, last - rowsPerScan);
	}
}

function* addHits(
	database: ReadOnlyDatabase,
	pages: Iterable<Row[]>,
	{query, part}: Search,
	found: SearchResult,
): Task<void> {
	for (const rows of pages) {
		for (const [, text, key, role, at, sessionId, id] of rows) {
			const isStillWanted = key !== null && Number(at) >= found.oldestWanted;
			const hit = isStillWanted ? hitIn(query, key, {kind: 'turn', id, role, at: Number(at), text}) : undefined;
			if (!hit) continue;
			// Only the transcript marks the gateway's copy of a reply.
			const isMirror = role === 'assistant' && readEvent(database, sessionId, id).some(entry => entry.isMirror);
			found.add({...hit, isMirror});
		}
		// The rows that were indexed last are most often the newest, so they are shown first.
		if (part === 'indexed' && found.isFull) return;
		yield;
	}
}

/** The transcripts that the index does not cover in full, which include those in cold storage. */
function* unindexed(database: ReadOnlyDatabase, hasIndex: boolean): Task<Array<[sessionId: string, key: string]>> {
	const lastSeq = '(SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id)';
	const isCovered = hasIndex
		? `EXISTS (SELECT 1 FROM ${indexState} WHERE session_id = w.session_id AND NOT needs_rebuild AND indexed_seq >= ${lastSeq})`
		: '0';
	const sql = `SELECT session_id, session_key, ${isCovered} FROM session_windows AS w WHERE session_id > ? ORDER BY 1 LIMIT ${windowsPerPage}`;
	const found: Array<[string, string]> = [];
	for (let after: string | undefined = ''; after !== undefined;) {
		const rows: Array<[string, string, number]> = database.tuples(sql, after);
		for (const [sessionId, key, covered] of rows) if (!covered) found.push([sessionId, key]);
		after = rows.at(windowsPerPage - 1)?.[0];
		yield;
	}
	return found;
}

export function* searchDatabase(
	database: ReadOnlyDatabase,
	transcriptOf: (sessionId: string) => Iterable<TranscriptEntry>,
	search: Search,
	found: SearchResult,
): Task<void> {
	if (!database.hasTable('transcript_events')) return;
	const hasIndex = database.hasTable(index) && database.hasTable(indexState);
	const {query, part} = search;
	const {phrases} = query;
	if (hasIndex && phrases) yield* addHits(database, matching(database, phrases, found), search, found);
	if (hasIndex && (!phrases || part === 'whole'))
		yield* addHits(database, scanning(database, query, found), search, found);
	if (part === 'indexed') return;
	for (const [sessionId, key] of yield* unindexed(database, hasIndex))
		yield* found.addFrom(key, transcriptOf(sessionId));
}
