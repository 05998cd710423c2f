import {clamp} from '../util/values.js';

/** The part of a long list that is wanted: `reach` rows on each side of one. Its `id` counts before its `index`. */
export type Window = {readonly id?: string; readonly index: number; readonly reach: number};

export type Page<Row> = {
	readonly rows: ReadonlyArray<Row & {readonly id: string}>;
	/** The index of the first of `rows`, among `total`. */
	readonly offset: number;
	readonly total: number;
	/** The row to select in place of the one that was asked for. */
	readonly nearest?: string;
	/** The list goes on, by an unknown number of rows that `total` leaves out. */
	readonly hasEarlier?: boolean;
	readonly hasLater?: boolean;
};

/** A page moves in steps of this many rows, so that most keys need no new one. */
export const pageStep = 20;

export function indexIn<Item>(items: readonly Item[], idOf: (item: Item) => string, {id, index}: Window): number {
	const hinted = items[index];
	const found =
		id === undefined || (hinted !== undefined && idOf(hinted) === id) ? -1 : items.findIndex(item => idOf(item) === id);
	return found >= 0 ? found : clamp(index, 0, items.length - 1);
}

/** With no window, the page is the whole list. */
export function pageOf<Item, Row extends object>(
	items: readonly Item[],
	idOf: (item: Item) => string,
	window: Window | undefined,
	toRow: (item: Item) => Row,
): Page<Row> {
	const step = window ? Math.floor(indexIn(items, idOf, window) / pageStep) * pageStep : 0;
	const [offset, end] = window ? [Math.max(0, step - window.reach), step + pageStep + window.reach] : [0, Infinity];
	const rows = items.slice(offset, end).map(item => Object.assign(toRow(item), {id: idOf(item)}));
	return {rows, offset, total: items.length};
}

/**
 * A page of a list that is never counted. It stays where it is until the selection nears one of its ends. `read` gives
 * `span` rows on each side of an id, or the newest. `isAtOrPast` finds the nearest row to one that has gone.
 */
export function centredPage<P extends Page<unknown>>(
	last: {centre: string | undefined},
	{id, reach}: Window,
	read: (centre: string | undefined, span: number) => P,
	isAtOrPast: (row: P['rows'][number], id: string) => boolean,
): P {
	const isWellInside = ({rows, hasEarlier, hasLater}: P) => {
		const index = rows.findIndex(row => row.id === id);
		return index >= (hasEarlier ? reach : 0) && index < rows.length - (hasLater ? reach : 0);
	};
	if (id === undefined || !isWellInside(read(last.centre, reach + pageStep))) last.centre = id;
	const page = read(last.centre, reach + pageStep);
	const nearest = id && (page.rows.find(row => isAtOrPast(row, id)) ?? page.rows.at(-1))?.id;
	return nearest === id ? page : {...page, nearest};
}
