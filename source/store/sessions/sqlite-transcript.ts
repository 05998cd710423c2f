import {decompress} from 'fzstd';
import {addDigest, addEntry, emptyDigest, type Digest} from '../../model/digest.js';
import {transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import {messageOf} from '../../util/failure.js';
import type {Task} from '../../util/task.js';
import {mebibyte, shortSize} from '../../util/units.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type EventRow = [seq: number, storedAt: number, json: string | null, frame: Buffer | null, bytes: number | null];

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
	return `SELECT seq, created_at, ${json}, ${isCompressible ? 'event_zstd, event_utf8_bytes' : 'NULL, NULL'}
		FROM transcript_events WHERE session_id = ?`;
}

/** One transcript, newest first. */
export function* readTranscript(
	database: ReadOnlyDatabase,
	sessionId: string,
	lastRowid = Number.MAX_SAFE_INTEGER,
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
): Generator<TranscriptEntry> {
	const sql = `${selectEvents(database)} AND seq >= ? ORDER BY seq LIMIT ?`;
	let next = Number(database.value(firstFrom, {sessionId, from}));
	for (let limit = 4; ; limit = Math.min(eventsPerPage, 2 * limit)) {
		const rows = database.tuples<EventRow>(sql, sessionId, next, limit);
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

/** How far a transcript has been added up. */
export type Tally = {readonly digest: Digest; readonly lastSeq: number};

/** Adds what was written since an earlier tally. Tool results are most of a transcript, and are parsed only if they look torn. */
export function* tallyTranscript(database: ReadOnlyDatabase, sessionId: string, earlier?: Tally): Task<Tally> {
	// Left out by a condition instead, they could make one page as long as the whole transcript.
	const ifCounted = `iif(instr(event_json, '"usage"') OR instr(event_json, '"senderName"') OR event_json NOT LIKE '{%}', event_json, NULL)`;
	const sql = `${selectEvents(database, ifCounted)} AND seq > ? ORDER BY seq LIMIT ${eventsPerPage}`;
	const digest = emptyDigest();
	if (earlier) addDigest(digest, earlier.digest);
	let lastSeq = earlier?.lastSeq ?? -1;
	for (;;) {
		const rows = database.tuples<EventRow>(sql, sessionId, lastSeq);
		const counted = rows.filter(([, , json, frame]) => json ?? frame);
		for (const entry of counted.flatMap(entriesOf)) addEntry(digest, entry);
		lastSeq = rows.at(-1)?.[0] ?? lastSeq;
		if (rows.length < eventsPerPage) break;
		yield;
	}
	return {digest, lastSeq};
}
