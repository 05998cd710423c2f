import {readFileSync} from 'node:fs';
import path, {dirname} from 'node:path';
import type {DiskUse} from '../model/cleanup/disk.js';
import type {Session} from '../model/session.js';
import type {Task} from '../model/task.js';
import {isMessage, transcriptEntries, type TranscriptEntry} from '../model/transcript.js';
import {mebibyte, shortSize} from '../model/units.js';
import {addTo, asRecord, asText, isRecord, own, type Json} from '../model/values.js';
import type {Visit} from '../model/visits.js';
import type {AuditTrail} from './audit.js';
import type {Backend} from './backend.js';
import {fingerprintOf, namesIn, statOf} from './files.js';
import {readJsonl, readRange} from './jsonl.js';
import {unreadable} from './problems.js';
import {archivedAtOf, bytesOf, sessionFiles, sessionIdIn} from './session-files.js';
import type {SessionTable} from './session-table.js';

const largestStore = 256 * mebibyte;
/** The gateway assumes that a transcript larger than this has messages. */
const inspectedBytes = 4096;

function parseStore(text: string): unknown {
	try {
		return JSON.parse(text);
	} catch (error) {
		// The parser's own message quotes the file, which may be message text.
		const offset = /position (\d+)/.exec(String(error))?.[1];
		const place = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : '';
		throw new Error(`it is not valid JSON${place}. It may be half written; if it stays so, restore it from a backup.`, {
			cause: error,
		});
	}
}

export function readJsonStore(file: string): Json {
	try {
		const stats = statOf(file);
		if (!stats?.isFile()) throw new Error(stats ? 'it is not a regular file.' : 'the file was deleted or moved.');
		if (stats.size > largestStore) throw new Error(`it is over clawloupe's limit of ${shortSize(largestStore)}.`);
		const store = parseStore(new TextDecoder().decode(readFileSync(file)));
		if (!isRecord(store)) throw new Error('it is not a JSON object from session keys to entries.');
		return store;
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
	) {
		this.#folder = dirname(path);
	}

	peek(): boolean {
		const fingerprint = fingerprintOf(this.path);
		if (fingerprint === this.#readAs) return false;
		const entries = readJsonStore(this.path);
		for (const [key, entry] of Object.entries(entries)) this.table.put(key, entry);
		this.table.keepOnly(key => Object.hasOwn(entries, key));
		this.#entries = entries;
		this.#readAs = fingerprint;
		return true;
	}

	*sweep(): Task<void> {
		// A peek has read the whole file already.
	}

	close(): void {
		this.#readAs = '';
	}

	rows(): Session[] {
		return Object.keys(this.#entries).flatMap(key => this.table.rows.get(key) ?? []);
	}

	visits(session: Session): Visit[] {
		return this.audit.visits(session);
	}

	participants(): [] {
		return [];
	}

	*transcript(key: string): Generator<TranscriptEntry> {
		const session = this.table.rows.get(key);
		if (session) yield* readJsonl(this.#transcriptFile(session));
		const earlier = new Set([
			...(session?.formerSessionIds ?? []),
			...this.audit.sessionIdsOf(this.table.agentId, key),
		]);
		const archives = namesIn(this.#folder)
			.filter(
				name =>
					earlier.has(sessionIdIn(name)) && /\.jsonl\.(reset|deleted)\./.test(name) && !name.includes('.trajectory'),
			)
			.map(name => ({name, at: archivedAtOf(name) ?? 0}))
			.sort((a, b) => b.at - a.at);
		for (const {name, at} of archives) {
			if (name.includes('.reset.')) yield {at, kind: 'reset'};
			yield* readJsonl(path.join(this.#folder, name));
		}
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

	legacyKeys(): [] {
		return [];
	}

	/** `sessionFile` is an absolute path on the gateway's host. Only its name is used, so a copy never reads the original. */
	#transcriptFile({sessionFile, sessionId = ''}: Session): string {
		return path.join(this.#folder, path.win32.basename(sessionFile ?? `${sessionId}.jsonl`));
	}
}
