import path from 'node:path';
import {hitIn, type Search, type SearchResult} from '../../model/search.js';
import type {Session} from '../../model/session.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import {memo} from '../../util/memo.js';
import {collect, type Task} from '../../util/task.js';
import {count, groupBy} from '../../util/values.js';
import {fingerprintOf, namesIn} from '../files/file-system.js';
import {readJsonl} from '../files/jsonl.js';
import type {AuditTrail} from '../shared/audit.js';
import type {TranscriptReader} from './backend.js';
import {archivedAtOf, sessionIdIn} from './session-files.js';
import type {SessionTable} from './session-table.js';

/** How long each file was at some earlier moment, by name. */
export type FileSizes = ReadonlyMap<string, number>;

/** Later releases add a hash to the name, and keep the same transcript in the database. */
const archiveSuffix = /\.(reset|deleted)\.[\d.TZ-]+$/;

const mostEntriesHeld = 10_000;

/** The oldest of the entries from a time on, in their order, and whether newer ones were too many to hold. */
function heldFrom(backwards: Iterable<TranscriptEntry>, from: number) {
	let [entries, isCut]: [TranscriptEntry[], boolean] = [[], false];
	for (const entry of backwards) {
		if (entry.at < from && !entry.file) break;
		entries.push(entry.kind === 'turn' ? entry : {...entry, text: undefined});
		if (entries.length === 2 * mostEntriesHeld) [entries, isCut] = [entries.slice(mostEntriesHeld), true];
	}
	// Entries of one instant stay together, so that the next stretch can begin just after them.
	const lastAt = isCut ? (entries[0]?.at ?? Infinity) : Infinity;
	return {from, entries: entries.filter(({at}) => at < lastAt).reverse(), nextFrom: lastAt > from ? lastAt : from + 1};
}

/** A file can only be read from its end. So a stretch of it is read once and held, and the next only if a reading gets that far. */
export function forwardReader(backwards: () => Iterable<TranscriptEntry>, earliest: number): TranscriptReader {
	let held = heldFrom(backwards(), earliest);
	return function* (start) {
		for (let from = start; from < Infinity;) {
			if (from < held.from || from >= held.nextFrom) held = heldFrom(backwards(), from);
			const {entries, nextFrom} = held;
			yield* entries.filter(({at, file}) => at >= from || file);
			from = nextFrom;
		}
	};
}

/** The files that 2026.7 renamed at a reset or a delete. An upgrade does not import them, so they are read in either format. */
export class EarlierTranscripts {
	readonly #archives = memo<Map<string, string[]>>();

	constructor(
		private readonly folder: string,
		private readonly table: SessionTable,
		private readonly audit: AuditTrail,
		/** Whether the store holds the transcript with this session id itself. */
		private readonly isStored: (sessionId: string) => boolean = () => false,
	) {}

	get exist(): boolean {
		return this.#byId().size > 0;
	}

	idsOf(key: string, session: Session | undefined): Set<string> {
		return new Set([...(session?.formerSessionIds ?? []), ...this.audit.sessionIdsOf(this.table.agentId, key)]);
	}

	/** Newest first. With `sizes`, each file is read only as far as it went when they were taken. */
	*backwards(key: string, session: Session | undefined, sizes?: FileSizes): Generator<TranscriptEntry> {
		const byId = this.#byId();
		const archives = [...(byId.size > 0 ? this.idsOf(key, session) : [])]
			.flatMap(id => (byId.has(id) && !this.isStored(id) ? (byId.get(id) ?? []) : []))
			.map(name => ({name, at: archivedAtOf(name) ?? 0}))
			.sort((a, b) => b.at - a.at);
		for (const {name, at} of archives) {
			if (name.includes('.reset.') && (sizes?.has(name) ?? true)) yield {at, kind: 'reset'};
			const size = sizes && (sizes.get(name) ?? sizes.get(name.replace(archiveSuffix, '')) ?? 0);
			yield* readJsonl(path.join(this.folder, name), at, size);
		}
	}

	/** The audit trail forgets after 30 days whose a file was. A hit needs a session, so a match in such a file is a gap. */
	*searchUnowned({query}: Search, found: SearchResult): Task<void> {
		if (!this.exist) return;
		const owned = new Set([...this.table.rows].flatMap(([key, session]) => [...this.idsOf(key, session)]));
		for (const [id, names] of this.#byId()) {
			for (const name of owned.has(id) || this.isStored(id) ? [] : names.filter(other => other.includes('.reset.'))) {
				const file = path.join(this.folder, name);
				const {length} = yield* collect(readJsonl(file, 0), entry => hitIn(query, '', entry));
				const message = `${file} is from before a reset and has ${count(length, 'matching turn')}, but no stored session refers to it.`;
				if (length > 0) found.addGap({code: 'transcript-unreadable', agentId: this.table.agentId, path: file, message});
			}
		}
	}

	#byId(): Map<string, string[]> {
		const isArchive = (name: string) =>
			name.replace(archiveSuffix, '').endsWith('.jsonl') && archiveSuffix.test(name) && !name.includes('.trajectory');
		return this.#archives([fingerprintOf(this.folder)], () =>
			groupBy(namesIn(this.folder).filter(isArchive), sessionIdIn),
		);
	}
}
