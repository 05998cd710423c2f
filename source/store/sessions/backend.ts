import type {ChatRecord, Participant} from '../../model/chat-records.js';
import type {DiskUse} from '../../model/cleanup/disk.js';
import type {Digest} from '../../model/digest.js';
import type {Search, SearchResult} from '../../model/search.js';
import type {HideSecrets} from '../../model/secrets.js';
import type {Session} from '../../model/session.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import type {Task} from '../../util/task.js';
import type {AuditSenders} from '../shared/audit-senders.js';
import type {LiveSize} from '../sqlite/size.js';
import type {SessionFolder} from './session-folder.js';
import type {SessionTable} from './session-table.js';
import type {ChatLink, ChatOnAccount} from './sqlite-chat-links.js';

/** Reads one session's transcript forwards from a time, only as far as it is iterated. */
export type TranscriptReader = (from: number) => Iterable<TranscriptEntry>;

/** Reads one agent's store when it is called, in either format. Each read records the revisions that it depends on. */
export type LiveStore = {
	readonly path: string;
	readonly format: 'sqlite' | 'json';
	/** Unset for a JSON store. */
	readonly size?: LiveSize;
	/** The chats that the store's own records tie to the session, beyond its delivery fields. */
	chats(session: Session): ChatRecord[];
	participants(session: Session): Participant[];
	/** Newest first, earlier generations included. It reads a page at a time and holds nothing open between pages. */
	transcript(key: string): Iterable<TranscriptEntry>;
	/** For several readings, none of which starts before `earliest`. */
	transcriptReader(key: string, earliest: number): TranscriptReader;
	/** The sessions that a chat has written into, where the store records that. */
	chatLinks(chat: ChatOnAccount): ChatLink[];
	/** Adds up all of a session's transcripts, those before a reset included. */
	digest(session: Session): Task<Digest>;
	/** Adds its hits, and what it could not read, to `found`. */
	search(search: Search, found: SearchResult): Task<void>;
	/** The bytes that each key holds. */
	sizes(): Task<Map<string, number>>;
	transcriptStartedAt(session: Session): number | undefined;
	lacksMessages(session: Session): boolean;
	/** Above `measuredAbove` bytes, it also finds what fills the database. */
	diskUse(measuredAbove?: number): Task<DiskUse>;
	/** Keys in a `sessions.json` left beside the database. */
	legacyKeys(): string[];
};

/** `write` means that the store was written, perhaps only to tables that are not read. */
export type PollResult = 'none' | 'write' | 'change';

/** What a backend keeps up to date, and what it reads with. */
export type BackendParts = {
	readonly table: SessionTable;
	readonly folder: SessionFolder;
	readonly audit: AuditSenders;
	readonly hide: HideSecrets;
	readonly patience: number;
};

export type Backend = LiveStore & {
	/** Takes in the likeliest changes at once. */
	poll(): PollResult;
	/** Finds the other changed rows that are cheap to find, or `inFull` all of them, a slice at a time. */
	rescan(inFull: boolean): Task<void>;
	/** Finds the changes to what it holds besides the rows. */
	compareHistories?(): Task<void>;
	/** Whether the paths in the newest rows show that the gateway wrote them on another host or in another folder. */
	wasWrittenElsewhere(): boolean;
	close(): void;
};
