import type {Session} from '../model/session.js';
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

/** Enough of a session to act on it. */
export type SessionRef = Pick<Session, 'id' | 'agentId' | 'key' | 'pinnedAt'>;

export const refOf = ({id, agentId, key, pinnedAt}: Session): SessionRef => ({id, agentId, key, pinnedAt});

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
