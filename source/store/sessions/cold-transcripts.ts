import path from 'node:path';
import {deflateRawSync, inflateRawSync} from 'node:zlib';
import {transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {asNumber, asRecord, asText, parseRecord} from '../../util/values.js';
import {fingerprintOf, statOf} from '../files/file-system.js';
import {longestLine, readRange, unreadableFile} from '../files/jsonl.js';
import {zstdLines} from '../files/zstd-lines.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {SessionFolder} from './session-folder.js';

type Archive = {
	readonly sessionId: string;
	readonly name: string;
	readonly isInDatabase: number;
	readonly events: number;
	/** Of the events alone. The archive unpacks to two or three times as much. */
	readonly bytes: number;
	readonly archivedAt: number;
};

/** Some entries in their order, packed again so that they can be had without those before them. */
type Block = {readonly lastAt: number; readonly packed: Buffer};

const table = 'session_transcript_cold_archives';
const largestTranscript = 256 * mebibyte;
const chunkBytes = 256 * 1024;
const blockLength = 256 * 1024;
const mostKept = 100;
const mostBytesKept = 16 * mebibyte;

function* chunksOf(file: string): Generator<Uint8Array> {
	const size = statOf(file)?.size;
	if (size === undefined) throw new Error('this cold archive is missing. Restore it from a backup.');
	for (let start = 0; start < size; start += chunkBytes) yield readRange(file, start, chunkBytes);
}

const unpacked = ({packed}: Block) => JSON.parse(inflateRawSync(packed).toString()) as TranscriptEntry[];
const bytesIn = (blocks: readonly Block[]) => blocks.reduce((sum, {packed}) => sum + packed.length, 0);

/** The transcripts that the gateway has moved out of its tables, each into one zstd stream. */
export class ColdTranscripts {
	/** By archive, the latest to be used last. A stream can only be read from its start, and a timeline is read from its end. */
	readonly #kept = new Map<string, readonly Block[]>();

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly folder: SessionFolder,
	) {}

	sessionIdsOf(key: string): string[] {
		const clause = 'CROSS JOIN session_windows USING (session_id) WHERE session_key = ? ORDER BY archived_at';
		return this.database.from<[string]>(table, 'session_id', clause, key).flat();
	}

	/** Oldest first, holding only a few events at a time. It is empty for a transcript that is not cold. */
	*all(sessionId: string): Generator<TranscriptEntry> {
		const archive = this.#archiveOf(sessionId);
		if (archive) yield* this.#entriesIn(archive);
	}

	*from(sessionId: string, at: number): Generator<TranscriptEntry> {
		for (const block of this.#blocksOf(sessionId))
			if (block.lastAt >= at) yield* unpacked(block).filter(entry => entry.at >= at || entry.file);
	}

	*backwards(sessionId: string): Generator<TranscriptEntry> {
		for (const block of this.#blocksOf(sessionId).toReversed()) yield* unpacked(block).reverse();
	}

	#archiveOf(sessionId: string): Archive | undefined {
		const sql = `SELECT session_id AS sessionId, archive_name AS name, archive_blob IS NOT NULL AS isInDatabase,
			event_count AS events, raw_bytes AS bytes, archived_at AS archivedAt FROM ${table} WHERE session_id = ?`;
		return this.database.hasTable(table) ? this.database.all<Archive>(sql, sessionId)[0] : undefined;
	}

	#fileOf({name, isInDatabase}: Archive): string {
		if (isInDatabase) return this.database.path;
		const inFolder = path.join('cold', path.basename(name));
		this.folder.track(inFolder);
		return path.join(this.folder.path, inFolder);
	}

	*#entriesIn(archive: Archive): Generator<TranscriptEntry> {
		const {sessionId, isInDatabase, events, bytes, archivedAt} = archive;
		const file = this.#fileOf(archive);
		try {
			if (bytes > largestTranscript)
				throw new Error(`this cold archive is over the limit of ${shortSize(largestTranscript)}.`);
			const blob = () =>
				this.database.value(`SELECT archive_blob FROM ${table} WHERE session_id = ?`, sessionId) as Buffer;
			let read = 0;
			for (const line of zstdLines(isInDatabase ? [blob()] : chunksOf(file))) {
				const row = asRecord(parseRecord(line).row);
				const json = asText(row.event_json);
				if (json) yield* transcriptEntries(json, asNumber(row.created_at) ?? archivedAt);
				else if (line === undefined)
					yield {at: archivedAt, kind: 'unreadable', reason: `the line is over the limit of ${shortSize(longestLine)}`};
				else continue;
				// The rest of the archive holds only indexes.
				if (++read === events) return;
			}
			throw new Error(
				`this cold archive is damaged: it holds ${read} of its ${events} events. Restore it from a backup.`,
			);
		} catch (error) {
			yield unreadableFile(file, error, archivedAt);
		}
	}

	#blocksOf(sessionId: string): readonly Block[] {
		const archive = this.#archiveOf(sessionId);
		if (!archive) return [];
		const name = `${archive.name} ${archive.isInDatabase ? '' : fingerprintOf(this.#fileOf(archive))}`;
		const blocks = this.#kept.get(name) ?? this.#pack(archive);
		this.#kept.delete(name);
		let bytes = [...this.#kept.values()].reduce((sum, other) => sum + bytesIn(other), 0);
		for (const [oldest, other] of this.#kept) {
			if (bytes <= mostBytesKept && this.#kept.size < mostKept) break;
			bytes -= bytesIn(other);
			this.#kept.delete(oldest);
		}
		this.#kept.set(name, blocks);
		return blocks;
	}

	#pack(archive: Archive): Block[] {
		const blocks: Block[] = [];
		let entries: string[] = [];
		let [length, lastAt] = [0, 0];
		const close = () => {
			// The result is a view of a much larger buffer, so it is copied.
			blocks.push({lastAt, packed: Buffer.from(deflateRawSync(`[${entries.join()}]`, {level: 1}))});
			[entries, length] = [[], 0];
		};
		for (const entry of this.#entriesIn(archive)) {
			const json = JSON.stringify(entry);
			entries.push(json);
			length += json.length;
			lastAt = Math.max(lastAt, entry.at);
			if (length >= blockLength) close();
		}
		close();
		return blocks;
	}
}
