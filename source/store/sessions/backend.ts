import type {Participant, ChatRecord} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import type {Digest} from '../../model/digest.js';
import type {Search, SearchResult} from '../../model/search.js';
import type {HideSecrets} from '../../model/secrets.js';
import type {Session} from '../../model/session.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import type {Task} from '../../util/task.js';
import type {AuditTrail} from '../shared/audit.js';
import type {DatabaseHealth} from '../sqlite/health.js';
import type {ChatLink, ChatOnAccount} from './sqlite-chat-links.js';

export type Transcripts = (key: string) => Iterable<TranscriptEntry>;

/** Reads one session's transcript forwards from a time, only as far as it is iterated. */
export type TranscriptReader = (from: number) => Iterable<TranscriptEntry>;

/** What analysis may ask of one agent's store, in either format. */
export type StoreQueries = {
	readonly path: string;
	readonly format: 'sqlite' | 'json';
	/** The rows, in the file's order for a JSON store. */
	rows(): Session[];
	/** The chats that the store's own records tie to the session, beyond its delivery fields. */
	chats(session: Session): ChatRecord[];
	participants(session: Session): Participant[];
	/** Newest first, earlier generations included. It reads a page at a time and holds nothing open between pages. */
	transcript(key: string): Iterable<TranscriptEntry>;
	/** The same, but whatever is written after this call is left out. */
	transcriptsAsOfNow(): Transcripts;
	/** For several readings, none of which starts before `earliest`. */
	transcriptReader(key: string, earliest: number): TranscriptReader;
	/** The sessions that a chat has written into, where the store records that. */
	chatLinks(chat: ChatOnAccount): ChatLink[];
	/** Of all its transcripts, those before a reset included. */
	digest(session: Session): Task<Digest>;
	/** It adds its hits, and what it could not read, to `found`. */
	search(search: Search, found: SearchResult): Task<void>;
	/** The bytes that each key holds. */
	sizes(): Task<Map<string, number>>;
	transcriptStartedAt(session: Session): number | undefined;
	lacksMessages(session: Session): boolean;
	/** Above `measuredAbove` bytes, it also finds what fills the database. */
	diskUse(measuredAbove?: number): Task<DiskUse>;
	health(): DatabaseHealth | undefined;
	/** Whether the paths in the newest rows show that the gateway wrote them on another host or in another folder. */
	wasWrittenElsewhere(): boolean;
	/** Keys in a `sessions.json` left beside the database. */
	legacyKeys(): string[];
};

/** `write` means that the store was written, perhaps only to tables that are not read. */
export type Sign = 'none' | 'write' | 'change';

export type BackendOptions = {readonly patience: number; readonly audit: AuditTrail; readonly hide: HideSecrets};

export type Backend = StoreQueries & {
	/** Takes in the likeliest changes at once. */
	readRecent(): Sign;
	/** Changes when anything does that is read besides the rows and the files beside them. */
	stamp(): string;
	/** Finds the other changes that leave a cheap sign, or `inFull` all of them, a slice at a time. */
	rescan(inFull: boolean): Task<void>;
	close(): void;
};
