import {timelineBackwards, withTextUpTo, type TimelineEntry} from '../analysis/timeline.js';
import type {Snapshot} from '../store/snapshot.js';
import {plain} from '../terminal/line.js';
import {holdsAt, traced} from '../util/derived.js';
import {running, type Trace} from '../util/inputs.js';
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
	#earlier?: Iterator<TimelineRow, undefined>;
	/** All that was read for the rows. Unset after a reading that threw, since a generator cannot go on from there. */
	#trace?: Trace;

	constructor(
		private readonly agentId: string,
		private readonly key: string,
	) {}

	/** Brings the rows up to date with a snapshot. Only within `use` may they be extended. */
	readAt<T>(snapshot: Snapshot, use: () => T): T {
		const {moment} = snapshot;
		const known = this.#trace;
		this.#trace = undefined;
		const {value, trace} = traced(moment, () => {
			const hasOnlyGrown = known !== undefined && holdsAt(known, moment, 'ignoring growth');
			if (hasOnlyGrown) running.computation?.include(known);
			if (!hasOnlyGrown || !holdsAt(known, moment))
				this.#catchUp(timelineBackwards(snapshot, this.agentId, this.key), hasOnlyGrown);
			return use();
		});
		this.#trace = trace;
		return value;
	}

	/** If the timeline has only grown, it is read again just as far as a row that it held well before its end. */
	#catchUp(entries: Iterable<TimelineEntry>, hasOnlyGrown: boolean): void {
		const source = withIds(entries);
		const kept = hasOnlyGrown ? this.rows.slice(0, -rowsPerPage) : [];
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
		while (source && this.hasEarlier && (page.length < rowsPerPage || (page.at(-1)?.entry.at ?? 0) >= to)) {
			const row = source.next().value;
			this.hasEarlier = row !== undefined;
			if (row) page.push(shortened(row));
		}
		this.rows = [...page.reverse(), ...this.rows];
	}
}
