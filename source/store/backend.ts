import type {DiskUse} from '../model/cleanup/disk.js';
import type {Session} from '../model/session.js';
import type {Task} from '../model/task.js';
import type {TranscriptEntry} from '../model/transcript.js';
import type {Participant, Visit} from '../model/visits.js';

export type DatabaseHealth = {readonly bytes: number; readonly walBytes: number; readonly freeShare: number};

/** What analysis may ask of one agent's store, in either format. */
export type StoreQueries = {
	readonly path: string;
	readonly format: 'sqlite' | 'json';
	/** The rows, in the file's order for a JSON store. */
	rows(): Session[];
	/** The chats that the store's own records tie to the session, beyond its delivery fields. */
	visits(session: Session): Visit[];
	participants(session: Session): Participant[];
	/** Newest first, earlier generations included. It reads a page at a time and holds nothing open between pages. */
	transcript(key: string): Iterable<TranscriptEntry>;
	transcriptStartedAt(session: Session): number | undefined;
	lacksMessages(session: Session): boolean;
	diskUse(): Task<DiskUse>;
	health(): DatabaseHealth | undefined;
	/** Keys in a `sessions.json` left beside the database. */
	legacyKeys(): string[];
};

export type Backend = StoreQueries & {
	/** Takes in the likeliest changes at once, and says whether there were any. */
	peek(): boolean;
	/** Finds every other change, a slice at a time. */
	sweep(): Task<void>;
	close(): void;
};
