import path from 'node:path';
import {withEarlierSenders, type ChatRecord, type Participant} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import {addDigest, addEntry, emptyDigest, type Digest} from '../../model/digest.js';
import type {Search, SearchResult} from '../../model/search.js';
import type {Session} from '../../model/session.js';
import {isMessage, withoutSecrets, type TranscriptEntry} from '../../model/transcript.js';
import {each, type Task} from '../../util/task.js';
import {asText, unique} from '../../util/values.js';
import {fingerprintOf, isMissing, statOf} from '../files/file-system.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {healthOf, roughSizeOf, type DatabaseHealth} from '../sqlite/health.js';
import type {Backend, BackendOptions, Sign, TranscriptReader, Transcripts} from './backend.js';
import {readEntriesSteadily} from './json-entries.js';
import {bytesOf, filesIn, sessionFiles} from './session-files.js';
import type {SessionTable} from './session-table.js';
import {readChatLinks, type ChatLink, type ChatOnAccount} from './sqlite-chat-links.js';
import {SqliteRows} from './sqlite-rows.js';
import {searchDatabase} from './sqlite-search.js';
import {readChats, readParticipants} from './sqlite-senders.js';
import {readContents, readSizes} from './sqlite-sizes.js';
import {
	readTranscript,
	readTranscriptFrom,
	readTranscriptStart,
	tallyTranscript,
	type Tally,
} from './sqlite-transcript.js';
import {isMainKey, restOf} from '../../model/keys.js';
import {ColdTranscripts} from './cold-transcripts.js';
import {EarlierTranscripts, forwardReader} from './earlier-transcripts.js';

/** The tables that say who wrote where, each with the columns that a write to it moves. */
const summedColumns = {
	conversations: ['updated_at'],
	session_conversations: ['last_seen_at'],
	session_participants: ['last_prompted_at', 'contribution_count'],
	session_windows: ['updated_at'],
};

/** One with this many events is not added up again from its start. */
const longTranscript = 100;

/** An agent's `openclaw-agent.sqlite`. */
export class SqliteStore implements Backend {
	readonly format = 'sqlite';
	readonly path: string;
	readonly #rows: SqliteRows;
	readonly #cold: ColdTranscripts;
	readonly #earlier: EarlierTranscripts;
	readonly #tallies = new Map<string, Tally>();
	#isLoaded = false;
	#hasReadRecent = false;
	#lastTurn = 0;

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly table: SessionTable,
		private readonly legacyPath: string,
		private readonly options: BackendOptions,
	) {
		this.path = database.path;
		this.#rows = new SqliteRows(database, table);
		this.#cold = new ColdTranscripts(database, path.join(this.#sessionsDir, 'cold'));
		const isStored = (id: string) => database.from('session_windows', '1', 'WHERE session_id = ?', id).length > 0;
		this.#earlier = new EarlierTranscripts(this.#sessionsDir, table, options.audit, isStored);
	}

	get #sessionsDir(): string {
		return path.dirname(this.legacyPath);
	}

	/** The release that created or last migrated this database. */
	version(): {appVersion?: string; schema: number} {
		const sql = `SELECT app_version FROM schema_meta WHERE meta_key = 'primary'`;
		return {
			appVersion: this.database.hasTable('schema_meta') ? asText(this.database.value(sql)) : undefined,
			schema: Number(this.database.value('PRAGMA user_version')),
		};
	}

	readRecent(): Sign {
		if (!this.database.poll() && this.#hasReadRecent) return 'none';
		const wasRead = this.#hasReadRecent;
		const lastTurn = this.#lastTurn;
		const hasNewRows = this.#rows.readNewest();
		this.#lastTurn = this.#lastTranscriptRowid();
		this.#hasReadRecent = true;
		return !wasRead || hasNewRows || lastTurn !== this.#lastTurn ? 'change' : 'write';
	}

	stamp(): string {
		const sums = Object.entries(summedColumns).map(([table, wanted]) => {
			const totals = wanted
				.filter(name => this.database.columnsOf(table).includes(name))
				.map(name => `total(${name} % 1000003)`);
			return totals.length > 0 && this.database.tuples(`SELECT count(*), ${totals.join()} FROM ${table}`);
		});
		const freePages = Math.round(Number(this.database.value('PRAGMA freelist_count')) / 16);
		return JSON.stringify([sums, roughSizeOf(this.path), freePages, this.#lastTurn, fingerprintOf(this.legacyPath)]);
	}

	*rescan(inFull: boolean): Task<void> {
		if (inFull || !this.#isLoaded) yield* this.#rows.load();
		if (this.#isLoaded) yield* this.#rows.rescan();
		this.#isLoaded = true;
	}

	close(): void {
		this.database.close();
	}

	rows(): Session[] {
		return [...this.table.rows.values()];
	}

	chats(session: Session): ChatRecord[] {
		const chats = readChats(this.database, session);
		// An import from 2026.7 gives a shared session a row for its last sender only, and no time of creation.
		const wasImported =
			session.createdAt === undefined && (isMainKey(session.key) || restOf(session.key).startsWith('direct:'));
		return wasImported ? withEarlierSenders(chats, this.options.audit.chats(session)) : chats;
	}

	participants(session: Session): Participant[] {
		return readParticipants(this.database, session);
	}

	transcript(key: string): Iterable<TranscriptEntry> {
		return this.#transcript(key, Number.MAX_SAFE_INTEGER);
	}

	transcriptsAsOfNow(): Transcripts {
		const lastRowid = this.#lastTranscriptRowid();
		return key => this.#transcript(key, lastRowid);
	}

	transcriptReader(key: string, earliest: number): TranscriptReader {
		const {database} = this;
		const cold = this.#cold;
		const sessionIds = database.hasTable('transcript_events') ? this.#sessionIdsOf(key).reverse() : [];
		const earlier = forwardReader(() => this.#earlierOf(key), earliest);
		function* read(from: number) {
			yield* earlier(from);
			for (const sessionId of sessionIds) {
				yield* cold.from(sessionId, from);
				yield* readTranscriptFrom(database, sessionId, from);
			}
		}
		return from => withoutSecrets(read(from), this.options.hide);
	}

	chatLinks(chat: ChatOnAccount): ChatLink[] {
		return readChatLinks(this.database, chat);
	}

	*digest({key}: Session): Task<Digest> {
		const digest = emptyDigest();
		const add = (entry: TranscriptEntry) => addEntry(digest, entry);
		yield* each(this.#earlierOf(key), add);
		for (const sessionId of this.database.hasTable('transcript_events') ? this.#sessionIdsOf(key).reverse() : []) {
			const tally = yield* tallyTranscript(this.database, sessionId, this.#tallies.get(sessionId));
			if (tally.lastSeq >= longTranscript) this.#tallies.set(sessionId, tally);
			addDigest(digest, tally.digest);
			// A transcript is either in the table or cold, and a tally from before it went cold is still whole.
			if (tally.lastSeq < 0) yield* each(this.#cold.all(sessionId), add);
		}
		return digest;
	}

	*search(search: Search, found: SearchResult): Task<void> {
		yield* searchDatabase(this.database, id => this.#inAnyOrder(id), search, found);
		if (search.part !== 'whole' || !this.#earlier.exist) return;
		for (const {key} of this.rows()) yield* found.addFrom(key, this.#earlierOf(key));
		yield* this.#earlier.searchUnowned(search, found);
	}

	sizes(): Task<Map<string, number>> {
		return readSizes(this.database);
	}

	transcriptStartedAt({sessionId = ''}: Session): number | undefined {
		if (!this.database.hasTable('transcript_events')) return undefined;
		const stored = readTranscriptStart(this.database, sessionId);
		const [first] = stored === undefined ? this.#cold.all(sessionId) : [];
		return first?.kind === 'start' ? first.at : stored;
	}

	lacksMessages({sessionId = ''}: Session): boolean {
		for (const entry of this.#inAnyOrder(sessionId)) {
			if (isMessage(entry) || entry.kind === 'unreadable') return false;
		}
		return true;
	}

	*diskUse(measuredAbove = Infinity): Task<DiskUse> {
		const owners = 'SELECT session_key FROM session_nodes WHERE current_session_id = ?';
		const counted = () => ({kind: 'other', usedBy: []}) as const;
		const files = [
			...(yield* sessionFiles(this.#sessionsDir, id => this.database.tuples<[string]>(owners, id).flat(), counted)),
			...(yield* filesIn(path.join(this.#sessionsDir, 'cold'), counted)),
		];
		const {bytes, walBytes} = this.health();
		const totalBytes = bytes + walBytes + bytesOf(files);
		const contents = totalBytes > measuredAbove ? yield* readContents(this.database) : undefined;
		return {totalBytes, files, pastTranscripts: yield* this.#pastTranscripts(), contents};
	}

	health(): DatabaseHealth {
		return healthOf(this.database);
	}

	wasWrittenElsewhere(): boolean {
		const sql = `SELECT CASE WHEN json_valid(entry_json) THEN entry_json ->> '$.systemPromptReport.workspaceDir' END
			FROM session_nodes ORDER BY updated_at DESC LIMIT 20`;
		const workspace = asText(this.database.tuples<[unknown]>(sql).flat().find(asText));
		return workspace !== undefined && isMissing(workspace);
	}

	legacyKeys(): string[] {
		if (!statOf(this.legacyPath)) return [];
		return unique(
			readEntriesSteadily(this.legacyPath, this.table.agentId, [], this.database.patience).map(({key}) => key),
		);
	}

	#lastTranscriptRowid(): number {
		return this.database.hasTable('transcript_events')
			? Number(this.database.value('SELECT max(rowid) FROM transcript_events'))
			: 0;
	}

	/** Newest first. */
	#sessionIdsOf(key: string): string[] {
		const sql = 'SELECT session_id FROM session_windows WHERE session_key = ? ORDER BY created_at DESC';
		const current = this.table.rows.get(key)?.sessionId;
		return unique([...(current ? [current] : []), ...this.database.tuples<[string]>(sql, key).flat()]);
	}

	*#transcript(key: string, lastRowid: number): Generator<TranscriptEntry> {
		const {hide} = this.options;
		for (const sessionId of this.#sessionIdsOf(key)) {
			yield* withoutSecrets(readTranscript(this.database, sessionId, lastRowid), hide);
			yield* withoutSecrets(this.#cold.backwards(sessionId), hide);
		}
		yield* withoutSecrets(this.#earlierOf(key), hide);
	}

	#earlierOf(key: string): Iterable<TranscriptEntry> {
		return this.#earlier.backwards(key, this.table.rows.get(key));
	}

	*#inAnyOrder(sessionId: string): Generator<TranscriptEntry> {
		yield* readTranscript(this.database, sessionId);
		yield* this.#cold.all(sessionId);
	}

	*#pastTranscripts(): Task<DiskUse['pastTranscripts']> {
		if (!this.database.hasTable('session_windows')) return [];
		const past: Array<DiskUse['pastTranscripts'][number]> = [];
		const sql =
			'SELECT rowid, session_id, session_key, updated_at FROM session_windows WHERE rowid > ? ORDER BY rowid LIMIT 1000';
		for (let from: number | undefined = -1; from !== undefined;) {
			const rows: Array<[number, string, string, number]> = this.database.tuples(sql, from);
			for (const [, sessionId, key, updatedAt] of rows) {
				if (this.table.rows.get(key)?.sessionId !== sessionId) past.push({sessionId, key, updatedAt});
			}
			from = rows.at(-1)?.[0];
			yield;
		}
		return past.sort((a, b) => a.updatedAt - b.updatedAt || (a.sessionId < b.sessionId ? -1 : 1));
	}
}
