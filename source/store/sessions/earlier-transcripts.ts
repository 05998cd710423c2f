import path from 'node:path';
import {hitIn, type Search, type SearchResult} from '../../model/search.js';
import type {Session} from '../../model/session.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import {collect, type Task} from '../../util/task.js';
import {count} from '../../util/values.js';
import type {BackendParts, TranscriptReader} from './backend.js';
import {archivedAtOf} from './session-files.js';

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
	constructor(
		private readonly parts: BackendParts,
		/** Whether the store holds the transcript with this session id itself. */
		private readonly isStored: (sessionId: string) => boolean = () => false,
	) {}

	/** Most stores have none, and then the audit trail need not be read. */
	get exist(): boolean {
		const {archives} = this.parts.folder;
		if (archives.latest.size === 0) archives.track();
		return archives.latest.size > 0;
	}

	idsOf(key: string, session: Session | undefined): Set<string> {
		const {audit, table} = this.parts;
		return new Set([...(session?.formerSessionIds ?? []), ...audit.sessionIdsOf(table.agentId, key)]);
	}

	/** Newest first. */
	*backwards(key: string): Generator<TranscriptEntry> {
		const {folder, table} = this.parts;
		const archives = [...(this.exist ? this.idsOf(key, table.rows.read(key)) : [])]
			.flatMap(id => folder.archives.read(id)?.filter(() => !this.isStored(id)) ?? [])
			.map(name => ({name, at: archivedAtOf(name) ?? 0}))
			.sort((a, b) => b.at - a.at);
		for (const {name, at} of archives) {
			if (name.includes('.reset.')) yield {at, kind: 'reset'};
			yield* folder.read(name, at);
		}
	}

	/** The audit trail forgets after 30 days whose a file was. A hit needs a session, so a match in such a file is a gap. */
	*searchUnowned({query}: Search, found: SearchResult): Task<void> {
		if (!this.exist) return;
		const {folder, table} = this.parts;
		const owned = new Set([...table.rows.latest].flatMap(([key, session]) => [...this.idsOf(key, session)]));
		folder.archives.track();
		for (const [id, names] of folder.archives.latest) {
			for (const name of owned.has(id) || this.isStored(id) ? [] : names.filter(other => other.includes('.reset.'))) {
				const file = path.join(folder.path, name);
				const {length} = yield* collect(folder.read(name, 0), entry => hitIn(query, '', entry));
				const message = `${file} is from before a reset and has ${count(length, 'matching turn')}, but no stored session refers to it.`;
				if (length > 0) found.addGap({code: 'transcript-unreadable', agentId: table.agentId, path: file, message});
			}
		}
	}
}
