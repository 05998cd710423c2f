import {withTextUpTo, type TimelineEntry} from '../analysis/timeline.js';
import {plain} from '../terminal/line.js';
import {collect, type Task} from '../util/task.js';
import {searchForm} from '../util/values.js';
import {entryLine, textIn} from '../wording/timeline.js';

export type TimelineRow = {readonly id: string; readonly entry: TimelineEntry};

const rowsPerPage = 100;
const longestText = 8000;

/** An id has to survive new entries at the end, so it cannot be a position. It starts with the entry's time. */
function* withIds(entries: Iterable<TimelineEntry>): Generator<TimelineRow, undefined> {
	const repeats = new Map<string, number>();
	for (const entry of entries) {
		const name = `${entry.at} ${entry.kind}`;
		const repeat = (repeats.get(name) ?? 0) + 1;
		repeats.set(name, repeat);
		yield {id: `${name} ${repeat}`, entry};
	}
}

const shortened = ({id, entry}: TimelineRow): TimelineRow => ({id, entry: withTextUpTo(entry, longestText)});

export const timeOfRow = (id: string): number => Number.parseInt(id, 10);

/** The ids of the rows that hold every word, newest first. Hidden text is searched too, and stays hidden. */
export function* searchRows(entries: Iterable<TimelineEntry>, query: string): Task<string[]> {
	const words = searchForm(query).trim().split(/\s+/);
	return yield* collect(withIds(entries), ({id, entry}) => {
		const text = searchForm(`${plain(entryLine(entry))} ${textIn(entry) ?? ''}`);
		return words.every(word => text.includes(word)) ? id : undefined;
	});
}

/** The end of a timeline, which grows backwards as the operator scrolls, and forwards as it is written. */
export class TimelineWindow {
	/** Oldest first. */
	rows: readonly TimelineRow[] = [];
	hasEarlier = true;
	/** Unset once it has thrown, since a generator then reports only that it is done. */
	#earlier?: Iterator<TimelineRow, undefined>;

	/** Takes in the entries as they are now. It rereads only the newest, as far as one that it held well before. */
	catchUp(entries: Iterable<TimelineEntry>): void {
		const source = withIds(entries);
		const kept = this.#earlier ? this.rows.slice(0, -rowsPerPage) : [];
		const joint = kept.at(-1);
		const newest: TimelineRow[] = [];
		while (joint) {
			const row = source.next().value;
			if (row?.id === joint.id) return void (this.rows = [...kept, ...newest.reverse()]);
			if (row) newest.push(shortened(row));
			if (!row || row.entry.at < joint.entry.at) break;
		}
		this.rows = newest.reverse();
		this.hasEarlier = true;
		this.#earlier = source;
	}

	/** Reads back by a page, or until it holds every row of that time. */
	extend(to = Infinity): void {
		const source = this.#earlier;
		const page: TimelineRow[] = [];
		this.#earlier = undefined;
		while (source && this.hasEarlier && (page.length < rowsPerPage || (page.at(-1)?.entry.at ?? 0) >= to)) {
			const row = source.next().value;
			this.hasEarlier = row !== undefined;
			if (row) page.push(shortened(row));
		}
		this.#earlier = source;
		this.rows = [...page.reverse(), ...this.rows];
	}

	get isBroken(): boolean {
		return !this.#earlier;
	}
}
