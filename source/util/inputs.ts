import {isDeepStrictEqual} from 'node:util';
import {Failure} from './failure.js';

/** What one input held when a snapshot was taken. Snapshots share `base`, so taking one costs little. */
export class Frozen {
	constructor(
		private readonly base: ReadonlyMap<string, unknown>,
		private readonly changes: ReadonlyMap<string, unknown>,
	) {}

	get(key: string): unknown {
		return (this.changes.has(key) ? this.changes : this.base).get(key);
	}

	with(changes: object): Frozen {
		return new Frozen(this.base, new Map([...this.changes, ...Object.entries(changes)]));
	}
}

export type AnyInput = {readonly growsOnly: boolean; freeze(): Frozen};

/** Every input at one point in time. A snapshot is a view of one moment. */
export type Moment = {
	readonly values: ReadonlyMap<AnyInput, Frozen>;
	readonly now: number;
	/** The moment stays on screen while the files move on, so live readers must leave out what came later. */
	readonly isPaused: boolean;
};

/** One value that a computation read. With no key, it read all of the input. */
export type Read = {readonly input: AnyInput; readonly key?: string; readonly value: unknown};

/** What a computation read. If it read the clock, its result holds only for a span of time. */
export type Trace = {readonly reads: readonly Read[]; readonly span?: {readonly from: number; readonly to: number}};

export type Computation = {
	readonly moment: Moment;
	readsClock: boolean;
	add(input: AnyInput, key?: string): void;
	include(trace: Trace): void;
};

/** The computation that is running, which is told of everything that is read. */
export const running: {computation?: Computation} = {};

export function readClock({now}: Moment): number {
	if (running.computation) running.computation.readsClock = true;
	return now;
}

/** It is no `Failure`, so that nothing reports it as a fault of the store. */
export class ChangedSincePause extends Error {
	override readonly message = 'This has changed since the pause, and its earlier state is gone. Press space to go on.';

	asFailure(): Failure {
		return new Failure('paused', this.message);
	}
}

export const noLimit = Number.MAX_SAFE_INTEGER;

/** Past this many changed keys, the next snapshot gets a new copy of all the values. */
const mostChanges = 500;

/**
 * One kind of data, by key. A value is either the data itself, or a revision of data that stays on disk.
 * Whoever reads the files sets the values, and whoever uses them is recorded as depending on them.
 */
export class Input<Values = Record<string, unknown>> {
	readonly #latest = new Map<string, unknown>();
	readonly #changes = new Map<string, unknown>();
	#base: ReadonlyMap<string, unknown> = new Map();
	#frozen?: Frozen;

	/** If it `growsOnly`, a change adds to the end of a history and leaves the earlier part as it was. */
	constructor(readonly growsOnly = false) {}

	/** The newest values. Using them records nothing. */
	get latest(): ReadonlyMap<string, NonNullable<Values[keyof Values]>> {
		return this.#latest as never;
	}

	set<Key extends keyof Values & string>(key: Key, value: Values[Key]): void {
		if (Object.is(value, this.#latest.get(key)) && this.#latest.has(key)) return;
		this.#latest.set(key, value);
		if (this.#changes.size <= mostChanges) this.#changes.set(key, value);
		this.#frozen = undefined;
	}

	setAll(values: Partial<Values>): void {
		for (const [key, value] of Object.entries(values)) this.set(key as never, value as never);
	}

	delete(key: keyof Values & string): void {
		this.set(key, undefined as never);
		this.#latest.delete(key);
	}

	/** The same, but a value with the same contents as before does not count as a change. */
	update(values: Partial<Values>): void {
		for (const [key, value] of Object.entries(values)) {
			const known = this.#latest.get(key);
			this.set(key as never, (isDeepStrictEqual(value, known) ? known : value) as never);
		}
	}

	/** Raises a revision. */
	bump(key: keyof Values & string): void {
		this.set(key, (Number(this.#latest.get(key) ?? 0) + 1) as never);
	}

	/** Gives the same object until a value changes. */
	freeze(): Frozen {
		if (this.#changes.size > mostChanges) {
			this.#base = new Map(this.#latest);
			this.#changes.clear();
		}
		return (this.#frozen ??= new Frozen(this.#base, new Map(this.#changes)));
	}

	/** Records that the running computation depends on one key, or on all. */
	track(key?: keyof Values & string): void {
		running.computation?.add(this, key);
	}

	/** The value at a moment, which by default is that of the running computation. With neither, the newest. */
	read<Key extends keyof Values & string>(key: Key, moment = running.computation?.moment): Values[Key] {
		this.track(key);
		return (moment?.values.get(this) ?? this.#latest).get(key) as Values[Key];
	}

	/** Comes before a live read of data that is overwritten, and so cannot be shown as it was at a pause. */
	requireUnchanged(key?: keyof Values & string): void {
		this.track(key);
		const moment = running.computation?.moment;
		const then = moment?.isPaused ? moment.values.get(this) : undefined;
		if (then && (key === undefined ? then !== this.#frozen : then.get(key) !== this.#latest.get(key)))
			throw new ChangedSincePause();
	}

	/** How far a live read of a history may go: while paused, only to the end that this key then held. */
	limit(key: keyof Values & string): number {
		const moment = running.computation?.moment;
		return moment?.isPaused ? Number(moment.values.get(this)?.get(key) ?? 0) : noLimit;
	}
}
