import type {ProfileSummary} from '../analysis/profile-summary.js';
import type {ConfigSource} from '../config/config.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Task} from '../util/task.js';

/** How the program was started. */
export type Mode = {
	readonly readOnly: boolean;
	/** The flags that make the answers differ from what is really there. */
	readonly whatIfs: readonly string[];
	readonly isDemo: boolean;
	/** The demo is showing because no OpenClaw was found. */
	readonly isFallback: boolean;
	/** There are several profiles and no default one, so the UI starts on their list. */
	readonly startsOnProfiles?: boolean;
};

/** Work over every session. Its arguments are plain data. */
export type Work<Args extends unknown[], T> = (snapshot: Snapshot, ...args: Args) => Task<T>;

/** What a question is answered from. */
export type Context = {
	readonly snapshot: Snapshot;
	readonly mode: Mode;
	/** The file given with `--with-config`. */
	readonly proposedSource?: ConfigSource;
	/** The profiles on this host. All but the open one come with what has been read of them so far. */
	readonly profiles?: () => ReadonlyArray<ProfileSummary & {readonly isCurrent: boolean}>;
	/** The question is answered again whenever something changes. */
	readonly isLive: boolean;
	/** Keeps a question's place in a long list from one answer to the next, until the list's name changes. */
	readonly placeIn: <T>(list: string, start: () => T) => T;
	/**
	 * The result of work that runs between questions, once every row is loaded. A live question throws `StillWorking`
	 * until there is one. After a change, the old result stands until the new one is ready.
	 */
	readonly inBackground: <Args extends unknown[], T>(work: Work<Args, T>, ...args: Args) => T;
};

export class StillWorking extends Error {}

/** Thrown often and never shown, so it is made once. */
export const stillWorking = new StillWorking();

/** For a part that an answer can go without until it is ready. */
export function ifReady<T>(read: () => T): T | undefined {
	try {
		return read();
	} catch (error) {
		if (error instanceof StillWorking) return undefined;
		throw error;
	}
}
