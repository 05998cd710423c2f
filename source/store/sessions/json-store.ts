import path, {dirname} from 'node:path';
import type {ChatRecord} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import {addEntry, emptyDigest, type Digest} from '../../model/digest.js';
import {SearchResult, type Search} from '../../model/search.js';
import {newestFirst, type Session} from '../../model/session.js';
import {isMessage, transcriptEntries, withoutSecrets, type TranscriptEntry} from '../../model/transcript.js';
import {each, type Task} from '../../util/task.js';
import {mebibyte} from '../../util/units.js';
import {addTo, groupBy} from '../../util/values.js';
import {fingerprintOf, isMissing, quietly, realPath, statOf} from '../files/file-system.js';
import {readRange, unreadableFile} from '../files/jsonl.js';
import type {Backend, BackendParts, PollResult, TranscriptReader} from './backend.js';
import {readEntries, readEntriesSteadily, type Entry} from './json-entries.js';
import {bytesOf, sessionFiles, sessionIdIn} from './session-files.js';
import type {SessionTable} from './session-table.js';
import {EarlierTranscripts, forwardReader} from './earlier-transcripts.js';
import type {SessionFolder} from './session-folder.js';

/** A larger file is read in slices, so that questions are answered meanwhile. */
const largestAtOnce = 2 * mebibyte;
/** The gateway assumes that a transcript larger than this has messages. */
const inspectedBytes = 4096;

/** `sessionFile` is an absolute path on the gateway's host. Only its name is used, so a copy never reads the original. */
const fileNameOf = ({sessionFile, sessionId = ''}: Session) => path.win32.basename(sessionFile ?? `${sessionId}.jsonl`);

/** An agent's `sessions.json`, with the transcript files beside it. */
export class JsonStore implements Backend {
	readonly format = 'json';
	readonly #table: SessionTable;
	readonly #folder: SessionFolder;
	readonly #earlier: EarlierTranscripts;
	#entries = new Map<string, Entry>();
	#noticedAs = '';
	#isBehind = false;
	#hasFailed = false;

	constructor(
		readonly path: string,
		private readonly parts: BackendParts,
	) {
		this.#table = parts.table;
		this.#folder = parts.folder;
		this.#earlier = new EarlierTranscripts(parts);
	}

	poll(): PollResult {
		const fingerprint = fingerprintOf(this.path);
		if (fingerprint === this.#noticedAs) return 'none';
		// After a failure, only a reading that succeeds may call the store sound again.
		this.#isBehind = !this.#hasFailed && (statOf(this.path)?.size ?? 0) > largestAtOnce;
		if (!this.#isBehind) this.#take(this.#readAtOnce());
		this.#noticedAs = fingerprint;
		return 'change';
	}

	*rescan(): Task<void> {
		if (!this.#isBehind) return;
		this.#isBehind = false;
		let entries: Entry[];
		try {
			entries = yield* readEntries(this.path, this.#table.agentId, this.#entries.values());
		} catch {
			// This waits for a write to end, and names the cause of anything else.
			entries = this.#readAtOnce();
		}
		this.#take(entries);
	}

	close(): void {
		this.#noticedAs = '';
		this.#hasFailed = true;
	}

	chats(session: Session): ChatRecord[] {
		return this.parts.audit.chats(session);
	}

	participants(): [] {
		return [];
	}

	*transcript(key: string): Generator<TranscriptEntry> {
		const session = this.#table.rows.read(key);
		if (session) yield* withoutSecrets(this.#current(session), this.parts.hide);
		yield* withoutSecrets(this.#earlier.backwards(key), this.parts.hide);
	}

	transcriptReader(key: string, earliest: number): TranscriptReader {
		return forwardReader(() => this.transcript(key), earliest);
	}

	chatLinks(): [] {
		return [];
	}

	*digest({key}: Session): Task<Digest> {
		const digest = emptyDigest();
		yield* each(this.transcript(key), entry => addEntry(digest, entry));
		return digest;
	}

	/** There is no index, so there are no first hits. */
	*search(search: Search, found: SearchResult): Task<void> {
		if (search.part !== 'whole') return;
		this.#table.trackHistory();
		for (const {key} of this.#rows()) yield* found.addFrom(key, this.transcript(key));
		yield* this.#earlier.searchUnowned(search, found);
	}

	*sizes(): Task<Map<string, number>> {
		const {files} = yield* this.diskUse();
		const filesOf = groupBy(files, file => sessionIdIn(file.name));
		const sizes = new Map<string, number>();
		yield* each(this.#rows(), session => {
			const {key} = session;
			const ids = this.#earlier.idsOf(key, session).add(sessionIdIn(fileNameOf(session)));
			sizes.set(key, (this.#entries.get(key)?.bytes ?? 0) + bytesOf([...ids].flatMap(id => filesOf.get(id) ?? [])));
		});
		return sizes;
	}

	transcriptStartedAt(session: Session): number | undefined {
		const file = this.#trackedFile(session);
		// The gateway takes a transcript that it cannot read to have no start.
		const [header = ''] =
			quietly(() => (statOf(file)?.isFile() ? readRange(file, 0, inspectedBytes).toString().split('\n') : [])) ?? [];
		return transcriptEntries(header, 0).find(entry => entry.kind === 'start')?.at;
	}

	lacksMessages(session: Session): boolean {
		const isEmpty = (row: Session) =>
			Math.min(statOf(this.#trackedFile(row))?.size ?? 0, this.#folder.sizes.limit(fileNameOf(row))) <=
				inspectedBytes &&
			![...this.#folder.read(fileNameOf(row), 0)].some(entry => isMessage(entry) || entry.kind === 'unreadable');
		// The gateway repoints a `sessionFile` that names an older transcript before it judges.
		return isEmpty(session) && isEmpty({...session, sessionFile: undefined});
	}

	*diskUse(): Task<DiskUse> {
		this.#table.rows.requireUnchanged();
		this.#table.sizes.requireUnchanged('disk');
		const entries = this.#entries;
		const users = new Map<string, string[]>();
		for (const session of this.#rows()) {
			addTo(users, sessionIdIn(fileNameOf(session)), session.key);
			addTo(users, entries.get(session.key)?.promptHash ?? '', session.key);
		}
		const usersOf = (name: string) => users.get(name) ?? [];
		const files = yield* sessionFiles(this.#folder.path, usersOf, name => ({
			kind: 'blob',
			usedBy: usersOf(sessionIdIn(name)),
		}));
		const entryBytes = (key: string) => entries.get(key)?.bytes ?? 0;
		return {totalBytes: bytesOf(files), files, pastTranscripts: [], entryBytes};
	}

	wasWrittenElsewhere(): boolean {
		const file = this.#rows()
			.filter(row => row.sessionFile)
			.sort(newestFirst)[0]?.sessionFile;
		return file !== undefined && path.win32.isAbsolute(file) && realPath(dirname(file)) !== realPath(this.#folder.path);
	}

	legacyKeys(): [] {
		return [];
	}

	#readAtOnce(): Entry[] {
		return readEntriesSteadily(this.path, this.#table.agentId, [...this.#entries.values()], this.parts.patience);
	}

	#take(read: readonly Entry[]): void {
		const entries = new Map(read.map(entry => [entry.key, entry]));
		for (const [key, entry] of entries) if (entry !== this.#entries.get(key)) this.#table.put(key, entry.session);
		this.#table.keepOnly(key => entries.has(key));
		this.#table.whole.update({keyOrder: [...entries.keys()]});
		this.#entries = entries;
		this.#hasFailed = false;
	}

	/** The newest rows, in the file's order. */
	#rows(): Session[] {
		return [...this.#entries.keys()].flatMap(key => this.#table.rows.latest.get(key) ?? []);
	}

	/** A row that has had no turn has no file yet. One that has used tokens has lost it, as in a backup of this release. */
	#current(session: Session): Iterable<TranscriptEntry> {
		const {totalTokens, updatedAt = 0} = session;
		const file = this.#trackedFile(session);
		if (totalTokens && isMissing(file))
			return [unreadableFile(file, new Error('the file is missing, although its session has had turns.'), updatedAt)];
		return this.#folder.read(fileNameOf(session), updatedAt);
	}

	#trackedFile(session: Session): string {
		this.#folder.track(fileNameOf(session));
		return path.join(this.#folder.path, fileNameOf(session));
	}
}
