import {withTextUpTo, type TimelineEntry} from '../../analysis/timeline.js';
import {plain} from '../../terminal/line.js';
import {collect, type Task} from '../../util/task.js';
import {fold} from '../../util/values.js';
import {entryLine, textIn} from '../../wording/timeline.js';

export type Row = {readonly id: string; readonly entry: TimelineEntry};

export const rowsPerPage = 100;
const longestText = 8000;

/** An id has to survive new entries at the end, so it cannot be a position. It starts with the entry's time. */
function* withIds(entries: Iterable<TimelineEntry>): Generator<Row, undefined> {
	const repeats = new Map<string, number>();
	for (const entry of entries) {
		const name = `${entry.at} ${entry.kind}`;
		const repeat = (repeats.get(name) ?? 0) + 1;
		repeats.set(name, repeat);
		yield {id: `${name} ${repeat}`, entry};
	}
}

export const timeOfRow = (id: string): number => Number.parseInt(id, 10);

/** The ids of the rows that hold every word, newest first. Hidden text is searched too, and stays hidden. */
export function* searchRows(entries: Iterable<TimelineEntry>, query: string): Task<string[]> {
	const words = fold(query).split(/\s+/);
	return yield* collect(withIds(entries), ({id, entry}) => {
		const text = `${plain(entryLine(entry))} ${textIn(entry) ?? ''}`.toLowerCase();
		return words.every(word => text.includes(word)) ? id : undefined;
	});
}

/** The end of a timeline, which grows backwards as the operator scrolls. */
export class TimelineWindow {
	/** Oldest first. */
	rows: readonly Row[] = [];
	hasEarlier = true;
	#failure?: Error;
	readonly #source: Iterator<Row, undefined>;

	constructor(entries: Iterable<TimelineEntry>) {
		this.#source = withIds(entries);
	}

	extend(): void {
		const page: Row[] = [];
		while (this.hasEarlier && page.length < rowsPerPage) {
			const row = this.#next();
			this.hasEarlier = row !== undefined;
			if (row) page.push({id: row.id, entry: withTextUpTo(row.entry, longestText)});
		}
		this.rows = [...page.reverse(), ...this.rows];
	}

	/** Reads back until it holds every row of that time. */
	extendTo(at: number): void {
		while (this.hasEarlier && (this.rows[0]?.entry.at ?? Infinity) >= at) this.extend();
	}

	/** A generator that has thrown reports only that it is done, which would read as an empty timeline. */
	#next(): Row | undefined {
		if (this.#failure) throw this.#failure;
		try {
			return this.#source.next().value;
		} catch (error) {
			if (error instanceof Error) this.#failure = error;
			throw error;
		}
	}
}
