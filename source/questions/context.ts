import type {ConfigSource} from '../config/config.js';
import type {Clock} from '../model/reset.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Memos} from '../util/memo.js';
import type {Task} from '../util/task.js';
import type {Neighbour} from './profiles.js';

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

export type SlowWork<T> = {
	/** Questions that give the same name share the work. */
	readonly name: string;
	/** What was asked. A change starts the work again at once. */
	readonly asked?: readonly unknown[];
	/** What it is worked out from. After a change the old result stands until the new one is ready. */
	readonly data: readonly unknown[];
	/** The time that it is worked out for. The more it costs, the longer its result stands. */
	readonly now?: number;
	readonly task: () => Task<T>;
};

/** What a question is answered from. */
export type Context = {
	readonly snapshot: Snapshot;
	readonly clock: Clock;
	readonly mode: Mode;
	/** The file given with `--with-config`. */
	readonly proposedSource?: ConfigSource;
	/** The profiles on this host. */
	readonly neighbours?: () => readonly Neighbour[];
	/** The question is answered again whenever something changes. */
	readonly isLive: boolean;
	/** Kept from one answer to the next. */
	readonly remember: Memos;
	/** The result of work over every session. A live question throws `StillWorking` until there is one. */
	readonly slowly: <T>(work: SlowWork<T>) => T;
};

export class StillWorking extends Error {}

/** Thrown often and never shown, so it is made once. */
export const stillWorking = new StillWorking();

/** What an analysis of the whole snapshot depends on. The snapshot itself changes with every lease renewal. */
export const everythingIn = ({snapshot}: Context): unknown[] => [
	snapshot.sessions,
	snapshot.config,
	snapshot.shared.cursors,
	snapshot.shared.runtimeBindings,
	snapshot.shared.messageStamp,
	snapshot.shared.runStamp,
	snapshot.gateway,
	snapshot.connection.message,
	snapshot.connection.channels,
	snapshot.connection.runs,
	snapshot.connection.config,
	snapshot.problems.length,
	snapshot.shared.lastBootAt,
	snapshot.rereads,
	snapshot.stores,
	snapshot.zone,
	snapshot.zoneSource,
];

/** An analysis of every session, which waits until all have been read. */
export function analyse<T>(context: Context, work: Omit<SlowWork<T>, 'data' | 'now'>): T {
	if (context.isLive && !context.snapshot.complete) throw stillWorking;
	return context.slowly({...work, data: everythingIn(context), now: context.clock.now});
}

/** For a part that an answer can go without until it is ready. */
export function ifReady<T>(read: () => T): T | undefined {
	try {
		return read();
	} catch (error) {
		if (error instanceof StillWorking) return undefined;
		throw error;
	}
}
