import path from 'node:path';
import {withEarlierSenders, type ChatRecord, type Participant} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import {addDigest, addEntry, emptyDigest, type Digest} from '../../model/digest.js';
import type {Search, SearchResult} from '../../model/search.js';
import type {Session} from '../../model/session.js';
import {isMessage, withoutSecrets, type TranscriptEntry} from '../../model/transcript.js';
import {each, type Task} from '../../util/task.js';
import {asText, unique} from '../../util/values.js';
import {isMissing, statOf} from '../files/file-system.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {LiveSize} from '../sqlite/size.js';
import type {Backend, BackendParts, PollResult, TranscriptReader} from './backend.js';
import {readEntriesSteadily} from './json-entries.js';
import {bytesOf, filesIn, sessionFiles} from './session-files.js';
import type {SessionTable} from './session-table.js';
import {readChatLinks, type ChatLink, type ChatOnAccount} from './sqlite-chat-links.js';
import {SqliteRows} from './sqlite-rows.js';
import {searchDatabase} from './sqlite-search.js';
import {readChats, readParticipants} from './sqlite-senders.js';
import {readContents, readSizes} from './sqlite-sizes.js';
import {
	addToTally,
	eventAtRowid,
	readTranscript,
	readTranscriptFrom,
	readTranscriptStart,
	type Tally,
} from './sqlite-transcript.js';
import {isMainKey, restOf} from '../../model/keys.js';
import {ColdTranscripts} from './cold-transcripts.js';
import {EarlierTranscripts, forwardReader} from './earlier-transcripts.js';
import {SqliteRevisions} from './sqlite-revisions.js';

/** The tally of a key with this many events is kept, so that only its new events are added up the next time. */
const longTranscript = 100;

/** An agent's `openclaw-agent.sqlite`. */
export class SqliteStore implements Backend {
	readonly format = 'sqlite';
	readonly path: string;
	readonly size: LiveSize;
	readonly #table: SessionTable;
	readonly #rows: SqliteRows;
	readonly #revisions: SqliteRevisions;
	readonly #cold: ColdTranscripts;
	readonly #earlier: EarlierTranscripts;
	readonly #tallies = new Map<string, Tally & {readonly rewritten: unknown}>();
	#isLoaded = false;
	#hasPolled = false;

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly legacyPath: string,
		private readonly parts: BackendParts,
	) {
		const {table, folder} = parts;
		this.path = database.path;
		this.size = new LiveSize(database, table.sizes);
		this.#table = table;
		this.#rows = new SqliteRows(database, table);
		this.#revisions = new SqliteRevisions(database, table);
		this.#cold = new ColdTranscripts(database, folder);
		const isStored = (id: string) => database.from('session_windows', '1', 'WHERE session_id = ?', id).length > 0;
		this.#earlier = new EarlierTranscripts(parts, isStored);
	}

	/** The release that created or last migrated this database. */
	version(): {appVersion?: string; schema: number} {
		const sql = `SELECT app_version FROM schema_meta WHERE meta_key = 'primary'`;
		return {
			appVersion: this.database.hasTable('schema_meta') ? asText(this.database.value(sql)) : undefined,
			schema: Number(this.database.value('PRAGMA user_version')),
		};
	}

	poll(): PollResult {
		if (!this.database.poll() && this.#hasPolled) return 'none';
		const changes = [!this.#hasPolled, this.#rows.readNewest(), this.#revisions.noticeAppends()];
		this.#hasPolled = true;
		return changes.includes(true) ? 'change' : 'write';
	}

	*rescan(inFull: boolean): Task<void> {
		if (inFull || !this.#isLoaded) yield* this.#rows.load();
		if (this.#isLoaded) yield* this.#rows.rescan();
		this.#isLoaded = true;
	}

	*compareHistories(): Task<void> {
		yield* this.#revisions.compareAll();
		this.size.measure();
	}

	close(): void {
		this.database.close();
	}

	chats(session: Session): ChatRecord[] {
		this.#trackSenders(session);
		const chats = readChats(this.database, session);
		// An import from 2026.7 gives a shared session a row for its last sender only, and no time of creation.
		const wasImported =
			session.createdAt === undefined && (isMainKey(session.key) || restOf(session.key).startsWith('direct:'));
		return wasImported ? withEarlierSenders(chats, this.parts.audit.chats(session)) : chats;
	}

	participants(session: Session): Participant[] {
		this.#trackSenders(session);
		return readParticipants(this.database, session);
	}

	*transcript(key: string): Generator<TranscriptEntry> {
		const {hide} = this.parts;
		for (const sessionId of this.#sessionIdsOf(key)) {
			yield* withoutSecrets(readTranscript(this.database, sessionId, this.#lastRowid), hide);
			yield* withoutSecrets(this.#cold.backwards(sessionId), hide);
		}
		yield* withoutSecrets(this.#earlier.backwards(key), hide);
	}

	transcriptReader(key: string, earliest: number): TranscriptReader {
		const [database, cold, lastRowid] = [this.database, this.#cold, this.#lastRowid];
		const sessionIds = database.hasTable('transcript_events') ? [...this.#sessionIdsOf(key)].reverse() : [];
		const earlier = forwardReader(() => this.#earlier.backwards(key), earliest);
		function* read(from: number) {
			yield* earlier(from);
			for (const sessionId of sessionIds) {
				yield* cold.from(sessionId, from);
				yield* readTranscriptFrom(database, sessionId, from, lastRowid);
			}
		}
		return from => withoutSecrets(read(from), this.parts.hide);
	}

	chatLinks(chat: ChatOnAccount): ChatLink[] {
		this.#table.trackHistory();
		return readChatLinks(this.database, chat);
	}

	*digest({key}: Session): Task<Digest> {
		const digest = emptyDigest();
		const add = (entry: TranscriptEntry) => addEntry(digest, entry);
		this.#table.trackHistory(key);
		yield* each(this.#earlier.backwards(key), add);
		if (!this.database.hasTable('transcript_events')) return digest;
		for (const sessionId of this.#cold.sessionIdsOf(key)) yield* each(this.#cold.all(sessionId), add);
		addDigest(digest, (yield* this.#tally(key)).digest);
		return digest;
	}

	*search(search: Search, found: SearchResult): Task<void> {
		this.#table.trackHistory();
		yield* searchDatabase(this.database, id => this.#inAnyOrder(id), search, found);
		if (search.part !== 'whole' || !this.#earlier.exist) return;
		for (const key of [...this.#table.rows.latest.keys()]) yield* found.addFrom(key, this.#earlier.backwards(key));
		yield* this.#earlier.searchUnowned(search, found);
	}

	sizes(): Task<Map<string, number>> {
		this.#table.sizes.requireUnchanged('disk');
		return readSizes(this.database);
	}

	transcriptStartedAt({key, sessionId = ''}: Session): number | undefined {
		this.#table.trackHistory(key);
		if (!this.database.hasTable('transcript_events')) return undefined;
		const stored = readTranscriptStart(this.database, sessionId);
		const [first] = stored === undefined ? this.#cold.all(sessionId) : [];
		return first?.kind === 'start' ? first.at : stored;
	}

	lacksMessages({key, sessionId = ''}: Session): boolean {
		this.#table.trackHistory(key);
		for (const entry of this.#inAnyOrder(sessionId)) {
			if (isMessage(entry) || entry.kind === 'unreadable') return false;
		}
		return true;
	}

	*diskUse(measuredAbove = Infinity): Task<DiskUse> {
		const {bytes, walBytes} = this.size.ofFiles();
		const folder = this.parts.folder.path;
		const owners = 'SELECT session_key FROM session_nodes WHERE current_session_id = ?';
		const counted = () => ({kind: 'other', usedBy: []}) as const;
		const files = [
			...(yield* sessionFiles(folder, id => this.database.tuples<[string]>(owners, id).flat(), counted)),
			...(yield* filesIn(path.join(folder, 'cold'), counted)),
		];
		const totalBytes = bytes + walBytes + bytesOf(files);
		const contents = totalBytes > measuredAbove ? yield* readContents(this.database, this.size) : undefined;
		return {totalBytes, files, pastTranscripts: yield* this.#pastTranscripts(), contents};
	}

	wasWrittenElsewhere(): boolean {
		const sql = `SELECT CASE WHEN json_valid(entry_json) THEN entry_json ->> '$.systemPromptReport.workspaceDir' END
			FROM session_nodes ORDER BY updated_at DESC LIMIT 20`;
		const workspace = asText(this.database.tuples<[unknown]>(sql).flat().find(asText));
		return workspace !== undefined && isMissing(workspace);
	}

	legacyKeys(): string[] {
		this.parts.folder.track(path.basename(this.legacyPath));
		if (!statOf(this.legacyPath)) return [];
		return unique(
			readEntriesSteadily(this.legacyPath, this.#table.agentId, [], this.parts.patience).map(({key}) => key),
		);
	}

	/** The last transcript event that a read may use. */
	get #lastRowid(): number {
		return this.#table.whole.limit('lastEventRowid');
	}

	/** Each message overwrites the rows of its sender, so they cannot be shown as they were before it. */
	#trackSenders({key}: Session): void {
		this.#table.rows.requireUnchanged(key);
		this.#table.trackHistory(key);
	}

	/** Newest first. A cron job can have very many, and most readings end within the current one. */
	*#sessionIdsOf(key: string): Generator<string> {
		this.#table.trackHistory(key);
		const current = this.#table.rows.read(key)?.sessionId;
		if (current) yield current;
		const sql =
			'SELECT session_id FROM session_windows WHERE session_key = ? AND session_id != ? ORDER BY created_at DESC';
		yield* this.database.tuples<[string]>(sql, key, current ?? '').flat();
	}

	*#tally(key: string): Task<Tally> {
		const {database} = this;
		const [kept, rewritten, upTo] = [this.#tallies.get(key), this.#table.rewritten.latest.get(key), this.#lastRowid];
		const isSound = kept?.rewritten === rewritten && kept && kept.lastRowid <= upTo;
		const earlier = isSound && eventAtRowid(database, kept.lastRowid) === kept.lastEvent ? kept : undefined;
		const sql = `SELECT DISTINCT session_id FROM transcript_events AS event CROSS JOIN session_windows USING (session_id)
			WHERE event.rowid > ? AND session_key = ?`;
		const sessionIds = earlier
			? database.tuples<[string]>(sql, earlier.lastRowid, key).flat()
			: [...this.#sessionIdsOf(key)].reverse();
		const tally = yield* addToTally(
			database,
			earlier ?? {digest: emptyDigest(), events: 0, lastRowid: 0},
			sessionIds,
			upTo,
		);
		if (tally.events >= longTranscript)
			this.#tallies.set(key, {...tally, rewritten, lastEvent: eventAtRowid(database, tally.lastRowid)});
		return tally;
	}

	*#inAnyOrder(sessionId: string): Generator<TranscriptEntry> {
		yield* readTranscript(this.database, sessionId, this.#lastRowid);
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
				if (this.#table.rows.latest.get(key)?.sessionId !== sessionId) past.push({sessionId, key, updatedAt});
			}
			from = rows.at(-1)?.[0];
			yield;
		}
		return past.sort((a, b) => a.updatedAt - b.updatedAt || (a.sessionId < b.sessionId ? -1 : 1));
	}
}
