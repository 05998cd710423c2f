import {runSliced} from '../store/slices.js';
import {Failure} from '../util/failure.js';
import {sameInputs} from '../util/memo.js';
import type {Task} from '../util/task.js';

export type Result<T> = {
	readonly value?: T;
	readonly failure?: Failure;
	/** There is no answer to this question yet. `value` may answer an earlier one. */
	readonly isPending: boolean;
};

export type Host = {readonly redraw: () => void; readonly fail: (error: unknown) => void; readonly signal: AbortSignal};

const shortestRest = 200;
/** While data keeps changing, an analysis takes at most a fifth of the time. */
const restPerCost = 4;

/** An analysis that runs in slices between keys, and is kept up to date for as long as something reads it. */
export class Background<T> {
	#result: Result<T> = {isPending: true};
	#question?: readonly unknown[];
	#data?: readonly unknown[];
	#running?: AbortController;
	#restUntil = 0;
	#timer?: NodeJS.Timeout;

	constructor(private readonly host: Host) {}

	/** A new question starts at once. New data waits for the current run, so a busy gateway cannot starve it. */
	read(question: readonly unknown[], data: readonly unknown[], task: () => Task<T>): Result<T> {
		if (!sameInputs(this.#question, question)) {
			this.#question = question;
			this.#result = {value: this.#result.value, isPending: true};
			this.#start(data, task);
		} else if (!this.#running && !sameInputs(this.#data, data)) {
			const rest = this.#restUntil - performance.now();
			clearTimeout(this.#timer);
			if (rest > 0) this.#timer = setTimeout(this.host.redraw, rest + 1).unref();
			else this.#start(data, task);
		}
		return this.#result;
	}

	#start(data: readonly unknown[], task: () => Task<T>): void {
		this.#running?.abort();
		const running = new AbortController();
		this.#running = running;
		this.#data = data;
		const finish = (result: Result<T>, cost: number) => {
			if (running.signal.aborted) return;
			this.#result = result;
			this.#running = undefined;
			this.#restUntil = performance.now() + Math.max(shortestRest, restPerCost * cost);
			this.host.redraw();
		};
		runSliced(task(), () => running.signal.aborted || this.host.signal.aborted).then(
			done => done && finish({value: done.value, isPending: false}, done.cost),
			(error: unknown) =>
				error instanceof Failure ? finish({failure: error, isPending: false}, 0) : this.host.fail(error),
		);
	}
}
