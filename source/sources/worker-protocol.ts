import type {FailureData} from '../util/failure.js';
import type {SourceFlags} from './setup.js';
import type {News, Source} from './source.js';

export type WorkerData = {
	readonly flags: SourceFlags;
	/** That of the profile which was chosen on screen. */
	readonly stateDir?: string;
	/** One shared integer, which the worker sets once it has let go of everything. */
	readonly closed: Int32Array;
};

/** A call with an `id` wants its result. */
export type ToWorker = {
	readonly method: Exclude<keyof Source, 'listen'>;
	readonly args: unknown[];
	readonly id?: number;
};

export type FromWorker =
	{readonly news: News} | {readonly id: number; readonly result?: unknown; readonly error?: FailureData};
