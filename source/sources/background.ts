import {stillWorking, type SlowWork} from '../questions/context.js';
import {Failure} from '../util/failure.js';
import {sameInputs} from '../util/memo.js';
import {runSliced} from '../util/slices.js';
import {minute} from '../util/units.js';
import {clamp} from '../util/values.js';

export type Host = {
	/** Has the questions answered again. */
	readonly onChange: () => void;
	readonly onError: (error: unknown) => void;
	readonly signal: AbortSignal;
};

const shortestRest = 200;
/** While data keeps changing, one piece of work takes at most a fifth of the time. */
export const restPerCost = 4;

/** While only the clock moves, one piece of work takes about a thousandth of the time. */
const lifetimeOf = (cost: number) => clamp(1000 * cost, minute, 15 * minute);

/** Slow work that runs between short questions, and is kept up to date for as long as one reads it. */
export class Background<T> {
	#result?: {readonly value: T} | {readonly failure: Failure};
	#asked?: readonly unknown[];
	#data?: readonly unknown[];
	#running?: AbortController;
	#now = 0;
	#lifetime = minute;
	#restUntil = 0;
	#timer?: NodeJS.Timeout;

	constructor(private readonly host: Host) {}

	/** A new question starts at once. New data waits for the current run, so a busy gateway cannot starve it. */
	read(work: SlowWork<T>): T {
		const {asked = [], data, now = 0} = work;
		const isStale = !sameInputs(this.#data, data) || Math.abs(now - this.#now) >= this.#lifetime;
		if (!sameInputs(this.#asked, asked)) {
			this.#asked = asked;
			this.#result = undefined;
			this.#start(work);
		} else if (!this.#running && isStale) {
			const rest = this.#restUntil - performance.now();
			clearTimeout(this.#timer);
			if (rest > 0) this.#timer = setTimeout(this.host.onChange, rest + 1).unref();
			else this.#start(work);
		}
		if (!this.#result) throw stillWorking;
		if ('failure' in this.#result) throw this.#result.failure;
		return this.#result.value;
	}

	#start({data, now = 0, task}: SlowWork<T>): void {
		this.#running?.abort();
		const running = new AbortController();
		this.#running = running;
		this.#data = data;
		this.#now = now;
		const finish = (result: {value: T} | {failure: Failure}, cost: number) => {
			if (running.signal.aborted) return;
			this.#result = result;
			this.#running = undefined;
			this.#lifetime = lifetimeOf(cost);
			this.#restUntil = performance.now() + Math.max(shortestRest, restPerCost * cost);
			this.host.onChange();
		};
		runSliced(task(), () => running.signal.aborted || this.host.signal.aborted).then(
			done => done && finish({value: done.value}, done.cost),
			(error: unknown) => (error instanceof Failure ? finish({failure: error}, 0) : this.host.onError(error)),
		);
	}
}
