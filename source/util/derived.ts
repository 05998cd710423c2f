import {running, type AnyInput, type Computation, type Moment, type Read, type Trace} from './inputs.js';
import type {Task} from './task.js';
import {minute, second} from './units.js';
import {clamp} from './values.js';

export type Traced<T> = {readonly value: T; readonly trace: Trace};

/** A computation that reads more keys of an input than this is taken to depend on all of it. */
const mostKeys = 64;

/** While only the clock moves, redoing a computation takes about a thousandth of the time. */
const lifetimeOf = (cost: number) => clamp(1000 * cost, 5 * second, 15 * minute);

const nothingRead: Trace = {reads: []};

function valueAt({values}: Moment, input: AnyInput, key?: string): unknown {
	return key === undefined ? values.get(input) : values.get(input)?.get(key);
}

class Recorder implements Computation {
	readsClock = false;
	readonly #keys = new Map<AnyInput, Set<string> | 'all'>();
	#expiresAt = Infinity;
	#cost = 0;

	constructor(readonly moment: Moment) {}

	add(input: AnyInput, key?: string): void {
		const keys = this.#keys.get(input);
		if (keys === 'all') return;
		if (key === undefined || keys?.size === mostKeys) this.#keys.set(input, 'all');
		else if (keys) keys.add(key);
		else this.#keys.set(input, new Set<string>().add(key));
	}

	include({reads, span}: Trace): void {
		for (const {input, key} of reads) this.add(input, key);
		if (span) this.#expiresAt = Math.min(this.#expiresAt, span.to);
	}

	run<T>(compute: () => T): T {
		const [outer, start] = [running.computation, performance.now()];
		running.computation = this;
		try {
			return compute();
		} catch (error) {
			// Whoever catches the error depends on what led to it.
			outer?.include(this.trace());
			throw error;
		} finally {
			running.computation = outer;
			this.#cost += performance.now() - start;
		}
	}

	trace(): Trace {
		const {moment} = this;
		const reads: Read[] = [];
		for (const [input, keys] of this.#keys)
			for (const key of keys === 'all' ? [undefined] : keys)
				reads.push({input, key, value: valueAt(moment, input, key)});
		const to = Math.min(this.#expiresAt, this.readsClock ? moment.now + lifetimeOf(this.#cost) : Infinity);
		if (reads.length === 0 && to === Infinity) return nothingRead;
		return {reads, span: to < Infinity ? {from: moment.now, to} : undefined};
	}
}

export function traced<T>(moment: Moment, compute: () => T): Traced<T> {
	const recorder = new Recorder(moment);
	return {value: recorder.run(compute), trace: recorder.trace()};
}

export function* tracedTask<T>(moment: Moment, start: () => Task<T>): Task<Traced<T>> {
	const recorder = new Recorder(moment);
	const task = recorder.run(start);
	for (;;) {
		const step = recorder.run(() => task.next());
		if (step.done) return {value: step.value, trace: recorder.trace()};
		yield;
	}
}

/** Whether all that was read is still the same at a moment. */
export function holdsAt({reads, span}: Trace, moment: Moment, ignoresGrowth?: 'ignoring growth'): boolean {
	if (span && (moment.now < span.from || moment.now >= span.to)) return false;
	return reads.every(
		({input, key, value}) => valueAt(moment, input, key) === value || (ignoresGrowth && input.growsOnly),
	);
}

type Entry = Traced<unknown> & {readonly args: readonly unknown[]};

type Entries = {readonly byObject: WeakMap<object, Entry>; readonly byText: Map<unknown, Entry>};

const mostTexts = 100;

/**
 * The results of derived functions, each kept under its first argument. One for an object is kept for as long as that
 * object lives. Of those for a text, only the latest are kept.
 */
export class Cache {
	readonly #byFunction = new Map<object, Entries>();

	/** A cache that serves only one moment need not know what was read. */
	constructor(readonly outlivesMoment: boolean) {}

	find(compute: object, args: readonly unknown[], moment: Moment): Entry | undefined {
		const [first] = args;
		const entries = this.#byFunction.get(compute);
		const entry = first instanceof Object ? entries?.byObject.get(first) : entries?.byText.get(first);
		const isSame = entry?.args.length === args.length && entry.args.every((arg, index) => Object.is(arg, args[index]));
		return isSame && holdsAt(entry.trace, moment) ? entry : undefined;
	}

	keep(compute: object, args: readonly unknown[], {value, trace}: Traced<unknown>): Entry {
		const [first] = args;
		const entry = {args, value, trace};
		const entries: Entries = this.#byFunction.get(compute) ?? {byObject: new WeakMap(), byText: new Map()};
		this.#byFunction.set(compute, entries);
		if (first instanceof Object) entries.byObject.set(first, entry);
		else if (entries.byText.set(first, entry).size > mostTexts)
			entries.byText.delete(entries.byText.keys().next().value);
		return entry;
	}
}

type Source = {readonly moment: Moment; readonly cache: Cache};

const untraced = <T>(value: T): Traced<T> => ({value, trace: nothingRead});

/** Makes a function of a snapshot keep its result until one of its arguments changes, or something that it read. */
export function derived<S extends Source, Args extends unknown[], T>(compute: (snapshot: S, ...args: Args) => T) {
	return (snapshot: S, ...args: Args): T => {
		const {moment, cache} = snapshot;
		let entry = cache.find(compute, args, moment);
		if (!entry) {
			const run = () => compute(snapshot, ...args);
			entry = cache.keep(compute, args, cache.outlivesMoment ? traced(moment, run) : untraced(run()));
		}
		running.computation?.include(entry.trace);
		return entry.value as T;
	};
}

/** The same for a task. */
export function derivedTask<S extends Source, Args extends unknown[], T>(
	compute: (snapshot: S, ...args: Args) => Task<T>,
) {
	return function* (snapshot: S, ...args: Args): Task<T> {
		const {moment, cache} = snapshot;
		let entry = cache.find(compute, args, moment);
		if (!entry) {
			const start = () => compute(snapshot, ...args);
			entry = cache.keep(
				compute,
				args,
				cache.outlivesMoment ? yield* tracedTask(moment, start) : untraced(yield* start()),
			);
		}
		running.computation?.include(entry.trace);
		return entry.value as T;
	};
}
