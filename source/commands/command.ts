import type {Flags} from '../cli/flags.js';
import type {Problem} from '../model/problem.js';
import type {Overview} from '../questions/overview.js';
import type {Reading} from '../sources/in-process.js';
import type {Section} from '../terminal/output.js';
import type {Failure} from '../util/failure.js';
import type {Json} from '../util/values.js';

export type Invocation = Reading & {
	readonly input: readonly string[];
	readonly flags: Flags;
	readonly overview: Overview;
	readonly version: string;
};

export type Output = {
	readonly json: () => Json;
	readonly text: () => readonly Section[];
	/** The answer is no, or it is incomplete. */
	readonly exitCode?: 1 | 2;
	readonly failure?: Failure;
	/** What this answer needed and could not read. They are reported as errors, beside the rest of it. */
	readonly gaps?: readonly Problem[];
};

export type Command = (invocation: Invocation) => Output | Promise<Output>;
