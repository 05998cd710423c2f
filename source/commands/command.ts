import type {Flags} from '../cli/flags.js';
import type {Setup} from '../cli/setup.js';
import type {Clock} from '../model/reset.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Block} from '../terminal/flow.js';
import type {Line} from '../terminal/line.js';
import type {Failure} from '../util/failure.js';
import type {Json} from '../util/values.js';

export type Invocation = {
	readonly name: string;
	readonly input: readonly string[];
	readonly flags: Flags;
	readonly setup: Setup;
	readonly snapshot: Snapshot;
	readonly clock: Clock;
};

/** Prose is wrapped to the terminal. Tables and text meant for copying are printed as they are. */
export type Section = {readonly prose: readonly Block[]} | {readonly lines: readonly Line[]};

export type Answer = {
	readonly json: () => Json;
	readonly text: () => readonly Section[];
	/** The answer is no, or it is incomplete. */
	readonly exitCode?: 1 | 2;
	readonly failure?: Failure;
};

/** A command that keeps printing gives no answer. */
export type Command = (invocation: Invocation) => Answer | undefined | Promise<Answer | undefined>;
