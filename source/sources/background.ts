import {isDeepStrictEqual} from 'node:util';
import {stillWorking, type Work} from '../questions/context.js';
import {Failure} from '../util/failure.js';
import {runSliced} from '../util/slices.js';
import type {Snapshot} from '../store/snapshot.js';
import {holdsAt, tracedTask} from '../util/derived.js';
import {ChangedSincePause, readClock, type Trace} from '../util/inputs.js';
import type {Task} from '../util/task.js';

export type Host = {
	/** Has the questions answered again. */
	readonly onChange: () => void;
	readonly onError: (error: unknown) => void;
	readonly signal: AbortSignal;
};

const shortestRest = 200;
/** While data keeps changing, one piece of work takes at most a fifth of the time. */
export const restPerCost = 4;

type Result<T> = {readonly value: T} | {readonly error: Error};

function* resultOf<T>(snapshot: Snapshot, start: () => Task<T>): Task<Result<T>> {
	try {
		return {value: yield* start()};
	} catch (error) {
		if (!(error instanceof Failure || error instanceof ChangedSincePause)) throw error;
		// The cause may pass with no write, as a lock does, so it is tried again as time goes by.
		readClock(snapshot.moment);
		return {error};
	}
}

/** Work that runs between short questions, and is kept up to date for as long as one reads it. */
export class Background<Args extends unknown[], T> {
	#args?: Args;
	#result?: Result<T>;
	#trace?: Trace;
	#running?: AbortController;
	#isReleased = false;
	#restUntil = 0;
	#timer?: NodeJS.Timeout;

	constructor(
		private readonly work: Work<Args, T>,
		private readonly host: Host,
	) {}

	/** New arguments start it at once. New data waits for the current run, so a busy gateway cannot starve it. */
	read(snapshot: Snapshot, args: Args): T {
		const isStale = !this.#trace || !holdsAt(this.#trace, snapshot.moment);
		if (!isDeepStrictEqual(args, this.#args) || (isStale && this.#isReleased)) {
			[this.#args, this.#result] = [args, undefined];
			this.#start(snapshot, args);
		} else if (!this.#running && isStale) {
			const rest = this.#restUntil - performance.now();
			clearTimeout(this.#timer);
			if (rest > 0) this.#timer = setTimeout(this.host.onChange, rest + 1).unref();
			else this.#start(snapshot, args);
		}
		this.#isReleased = false;
		if (!this.#result) throw stillWorking;
		if ('error' in this.#result) throw this.#result.error;
		return this.#result.value;
	}

	/** For when no question reads it any more. Its result may then grow old, so it is used again only if it still holds. */
	release(): void {
		this.#isReleased = true;
	}

	#start(snapshot: Snapshot, args: Args): void {
		this.#running?.abort();
		const {signal} = (this.#running = new AbortController());
		const task = tracedTask(snapshot.moment, () => resultOf(snapshot, () => this.work(snapshot, ...args)));
		runSliced(task, () => signal.aborted || this.host.signal.aborted).then(done => {
			if (!done || signal.aborted) return;
			const {value: result, trace} = done.value;
			// A result from just before the pause is nearer to the truth than none.
			if ('error' in result && result.error instanceof ChangedSincePause)
				this.#result ??= {error: result.error.asFailure()};
			else this.#result = result;
			[this.#trace, this.#running] = [trace, undefined];
			this.#restUntil = performance.now() + Math.max(shortestRest, restPerCost * done.cost);
			this.host.onChange();
		}, this.host.onError);
	}
}
