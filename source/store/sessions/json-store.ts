import {readFileSync} from 'node:fs';
import path, {dirname} from 'node:path';
import type {ChatRecord} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import {newestFirst, type Session} from '../../model/session.js';
import {isMessage, transcriptEntries, type TranscriptEntry} from '../../model/transcript.js';
import type {Task} from '../../util/task.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {addTo, asRecord, asText, isRecord, own, type Json} from '../../util/values.js';
import {fingerprintOf, namesIn, realPath, statOf} from '../files/file-system.js';
import {readJsonl, readRange} from '../files/jsonl.js';
import {readSteadily, unsteady} from '../files/steady-read.js';
import {unreadable} from '../problems.js';
import type {AuditTrail} from '../shared/audit.js';
import type {Backend, Transcripts} from './backend.js';
import {archivedAtOf, bytesOf, sessionFiles, sessionIdIn} from './session-files.js';
import type {SessionTable} from './session-table.js';

const largestStore = 256 * mebibyte;
/** The gateway assumes that a transcript larger than this has messages. */
const inspectedBytes = 4096;

const nameBeforeArchiving = (name: string) => name.replace(/\.jsonl\.(reset|deleted)\..*/s, '.jsonl');

function parseStore(text: string): unknown {
	try {
		return JSON.parse(text);
	} catch (error) {
		// The parser's own message quotes the file, which may be message text.
		const offset = /position (\d+)/.exec(String(error))?.[1];
		const place = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : '';
		throw unsteady(new Error(`it is not valid JSON${place}, as if half written. Restore it from a backup.`));
	}
}

function readOnce(file: string): Json {
	const fingerprint = fingerprintOf(file);
	const stats = statOf(file);
	if (!stats?.isFile()) throw new Error(stats ? 'it is not a regular file.' : 'the file was deleted or moved.');
	if (stats.size > largestStore) throw new Error(`it is over clawloupe's limit of ${shortSize(largestStore)}.`);
	const bytes = readFileSync(file);
	// A file that was replaced was read whole. One that was rewritten in place may not have been.
	if (statOf(file)?.ino === stats.ino && fingerprintOf(file) !== fingerprint) throw unsteady();
	const store = parseStore(new TextDecoder().decode(bytes));
	if (!isRecord(store)) throw new Error('it is not a JSON object from session keys to entries.');
	return store;
}

export function readJsonStore(file: string, patience: number): Json {
	try {
		return readSteadily(file, patience, () => readOnce(file));
	} catch (error) {
		throw unreadable(file, error);
	}
}

/** An agent's `sessions.json`, with the transcript files beside it. */
export class JsonStore implements Backend {
	readonly format = 'json';
	readonly #folder: string;
	#entries: Json = {};
	#readAs = '';

	constructor(
		readonly path: string,
		private readonly table: SessionTable,
		private readonly audit: AuditTrail,
		private readonly patience: number,
	) {
		this.#folder = dirname(path);
	}

	readRecent(): boolean {
		const fingerprint = fingerprintOf(this.path);
		if (fingerprint === this.#readAs) return false;
		const entries = readJsonStore(this.path, this.patience);
		for (const [key, entry] of Object.entries(entries)) this.table.put(key, entry);
		this.table.keepOnly(key => Object.hasOwn(entries, key));
		this.#entries = entries;
		this.#readAs = fingerprint;
		return true;
	}

	*rescan(): Task<void> {
		// A readRecent has read the whole file already.
	}

	close(): void {
		this.#readAs = '';
	}

	rows(): Session[] {
		return Object.keys(this.#entries).flatMap(key => this.table.rows.get(key) ?? []);
	}

	chats(session: Session): ChatRecord[] {
		return this.audit.chats(session);
	}

	participants(): [] {
		return [];
	}

	transcript(key: string): Iterable<TranscriptEntry> {
		return this.#transcript(key, this.table.rows.get(key));
	}

	transcriptsAsOfNow(): Transcripts {
		const rows = new Map(this.table.rows);
		const sizes = new Map(namesIn(this.#folder).map(name => [name, statOf(path.join(this.#folder, name))?.size ?? 0]));
		return key => this.#transcript(key, rows.get(key), sizes);
	}

	transcriptStartedAt(session: Session): number | undefined {
		const file = this.#transcriptFile(session);
		if (!statOf(file)?.isFile()) return undefined;
		const [header = ''] = readRange(file, 0, inspectedBytes).toString().split('\n');
		return transcriptEntries(header, 0).find(entry => entry.kind === 'start')?.at;
	}

	lacksMessages(session: Session): boolean {
		const isEmpty = (file: string) =>
			(statOf(file)?.size ?? 0) <= inspectedBytes &&
			![...readJsonl(file)].some(entry => isMessage(entry) || entry.kind === 'unreadable');
		// The gateway repoints a `sessionFile` that names an older transcript before it judges.
		return (
			isEmpty(this.#transcriptFile(session)) && isEmpty(this.#transcriptFile({...session, sessionFile: undefined}))
		);
	}

	*diskUse(): Task<DiskUse> {
		const users = new Map<string, string[]>();
		for (const session of this.rows()) {
			addTo(users, sessionIdIn(path.basename(this.#transcriptFile(session))), session.key);
			const skills = asRecord(asRecord(own(this.#entries, session.key)).skillsSnapshot);
			addTo(users, asText(asRecord(skills.promptRef).hash) ?? '', session.key);
		}
		const usersOf = (name: string) => users.get(name) ?? [];
		const files = yield* sessionFiles(this.#folder, usersOf, name => ({
			kind: 'blob',
			usedBy: usersOf(sessionIdIn(name)),
		}));
		const entries = this.#entries;
		const entryBytes = (key: string) => Buffer.byteLength(JSON.stringify({[key]: entries[key]}, undefined, 2)) - 2;
		return {totalBytes: bytesOf(files), files, pastTranscripts: [], entryBytes};
	}

	health(): undefined {
		return undefined;
	}

	wasWrittenElsewhere(): boolean {
		const file = this.rows()
			.filter(row => row.sessionFile)
			.sort(newestFirst)[0]?.sessionFile;
		return file !== undefined && path.win32.isAbsolute(file) && realPath(dirname(file)) !== realPath(this.#folder);
	}

	legacyKeys(): [] {
		return [];
	}

	/** With `sizes`, each file is read only as far as it went when they were taken. */
	*#transcript(key: string, session?: Session, sizes?: ReadonlyMap<string, number>): Generator<TranscriptEntry> {
		const read = (name: string) =>
			readJsonl(path.join(this.#folder, name), sizes && (sizes.get(name) ?? sizes.get(nameBeforeArchiving(name)) ?? 0));
		if (session) yield* read(path.basename(this.#transcriptFile(session)));
		const earlier = new Set([
			...(session?.formerSessionIds ?? []),
			...this.audit.sessionIdsOf(this.table.agentId, key),
		]);
		const archives = namesIn(this.#folder)
			.filter(
				name => earlier.has(sessionIdIn(name)) && nameBeforeArchiving(name) !== name && !name.includes('.trajectory'),
			)
			.map(name => ({name, at: archivedAtOf(name) ?? 0}))
			.sort((a, b) => b.at - a.at);
		for (const {name, at} of archives) {
			if (name.includes('.reset.') && (sizes?.has(name) ?? true)) yield {at, kind: 'reset'};
			yield* read(name);
		}
	}

	/** `sessionFile` is an absolute path on the gateway's host. Only its name is used, so a copy never reads the original. */
	#transcriptFile({sessionFile, sessionId = ''}: Session): string {
		return path.join(this.#folder, path.win32.basename(sessionFile ?? `${sessionId}.jsonl`));
	}
}
