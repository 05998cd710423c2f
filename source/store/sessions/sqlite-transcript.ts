import {decompress} from 'fzstd';
import {addDigest, addEntry, emptyDigest, type Digest} from '../../model/digest.js';
import {transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import {messageOf} from '../../util/failure.js';
import type {Task} from '../../util/task.js';
import {mebibyte, shortSize} from '../../util/units.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type EventRow = [
	seq: number,
	storedAt: number,
	json: string | null,
	frame: Buffer | null,
	bytes: number | null,
	rowid: number,
];

const eventsPerPage = 32;
const largestEvent = 16 * mebibyte;

/** The output buffer is sized from the row, so a hostile frame cannot claim more memory than the limit. */
function inflate(frame: Uint8Array, bytes: number): string {
	if (bytes > largestEvent) throw new Error(`it is over the limit of ${shortSize(largestEvent)}`);
	return new TextDecoder().decode(decompress(frame, new Uint8Array(bytes)));
}

function entriesOf([, storedAt, json, frame, bytes]: EventRow): TranscriptEntry[] {
	try {
		return transcriptEntries(json ?? inflate(frame ?? Buffer.of(), bytes ?? 0), storedAt);
	} catch (error) {
		return [{at: storedAt, kind: 'unreadable', reason: `bad zstd frame: ${messageOf(error)}`}];
	}
}

function selectEvents(database: ReadOnlyDatabase, json = 'event_json'): string {
	const isCompressible = database.columnsOf('transcript_events').includes('event_zstd');
	return `SELECT seq, created_at, ${json}, ${isCompressible ? 'event_zstd, event_utf8_bytes' : 'NULL, NULL'}, rowid
		FROM transcript_events WHERE session_id = ?`;
}

/** One transcript, newest first. */
export function* readTranscript(
	database: ReadOnlyDatabase,
	sessionId: string,
	lastRowid: number,
): Generator<TranscriptEntry> {
	const sql = `${selectEvents(database)} AND seq < ? AND +rowid <= ? ORDER BY seq DESC LIMIT ${eventsPerPage}`;
	for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined;) {
		const rows: EventRow[] = database.tuples(sql, sessionId, before, lastRowid);
		for (const row of rows) yield* entriesOf(row).reverse();
		before = rows.at(eventsPerPage - 1)?.[0];
	}
}

/** No index has the time, but events are stored in its order. So this halves the range until the first is found. */
const firstFrom = `WITH RECURSIVE span (first, last) AS (
		SELECT 0, ifnull(max(seq) + 1, 0) FROM transcript_events WHERE session_id = :sessionId
		UNION ALL SELECT iif(created_at < :from, seq + 1, first), iif(created_at < :from, last, (first + last) / 2)
		FROM span JOIN transcript_events ON session_id = :sessionId AND seq =
			(SELECT min(seq) FROM transcript_events WHERE session_id = :sessionId AND seq >= (first + last) / 2)
		WHERE first < last)
	SELECT max(first) FROM span`;

/** One transcript from a time on, oldest first. Most readings end within a few events. */
export function* readTranscriptFrom(
	database: ReadOnlyDatabase,
	sessionId: string,
	from: number,
	lastRowid: number,
): Generator<TranscriptEntry> {
	const sql = `${selectEvents(database)} AND seq >= ? AND +rowid <= ? ORDER BY seq LIMIT ?`;
	let next = Number(database.value(firstFrom, {sessionId, from}));
	for (let limit = 4; ; limit = Math.min(eventsPerPage, 2 * limit)) {
		const rows = database.tuples<EventRow>(sql, sessionId, next, lastRowid, limit);
		for (const row of rows) yield* entriesOf(row);
		if (rows.length < limit) return;
		next = (rows.at(-1)?.[0] ?? 0) + 1;
	}
}

export function readEvent(database: ReadOnlyDatabase, sessionId: string, eventId: string): TranscriptEntry[] {
	if (!database.hasTable('transcript_event_identities')) return [];
	const sql = `${selectEvents(database)}
		AND seq = (SELECT seq FROM transcript_event_identities WHERE session_id = ? AND event_id = ?)`;
	return database.tuples<EventRow>(sql, sessionId, sessionId, eventId).flatMap(entriesOf);
}

export function readTranscriptStart(database: ReadOnlyDatabase, sessionId: string): number | undefined {
	const rows = database.tuples<EventRow>(`${selectEvents(database)} ORDER BY seq LIMIT 1`, sessionId);
	return rows.flatMap(entriesOf).find(entry => entry.kind === 'start')?.at;
}

/** How far a key's transcripts have been added up. `lastEvent` tells whether the last one counted is still the same. */
export type Tally = {
	readonly digest: Digest;
	readonly events: number;
	readonly lastRowid: number;
	readonly lastEvent?: unknown;
};

export const eventAtRowid = (database: ReadOnlyDatabase, rowid: number): unknown =>
	database.value(`SELECT concat_ws(' ', session_id, seq, created_at) FROM transcript_events WHERE rowid = ?`, rowid);

/** Tool results are most of a transcript. They count for nothing, so they are parsed only if they look torn. */
const ifCounted = `iif(instr(event_json, '"usage"') OR instr(event_json, '"senderName"') OR event_json NOT LIKE '{%}', event_json, NULL)`;

/** Adds the events of some transcripts, oldest first, to a tally. It takes those between its last rowid and `upTo`. */
export function* addToTally(
	database: ReadOnlyDatabase,
	tally: Tally,
	sessionIds: readonly string[],
	upTo: number,
): Task<Tally> {
	const sql = `${selectEvents(database, ifCounted)} AND seq > ? AND +rowid > ? AND +rowid <= ? ORDER BY seq LIMIT ${eventsPerPage}`;
	const digest = emptyDigest();
	addDigest(digest, tally.digest);
	let {events, lastRowid} = tally;
	for (const sessionId of sessionIds) {
		for (let after: number | undefined = -1; after !== undefined;) {
			const rows: EventRow[] = database.tuples(sql, sessionId, after, tally.lastRowid, upTo);
			for (const entry of rows.filter(([, , json, frame]) => json ?? frame).flatMap(entriesOf)) addEntry(digest, entry);
			events += rows.length;
			lastRowid = Math.max(lastRowid, ...rows.map(row => row[5]));
			after = rows.at(eventsPerPage - 1)?.[0];
			yield;
		}
	}
	return {digest, events, lastRowid};
}
