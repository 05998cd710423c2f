import {inverse, plain, spaces, strong, type Line} from '../../terminal/line.js';
import {tableFor, type Column} from '../../terminal/table.js';
import {clamp} from '../../util/values.js';
import type {Size} from '../layout.js';
import type {Action} from '../reducer.js';
import {focusOf, type PaneId, type State} from '../state.js';
import type {Content} from './text.js';

export type List<Row> = {
	readonly pane: PaneId;
	readonly rows: readonly Row[];
	readonly idOf: (row: Row) => string;
	/** The end that following keeps to. */
	readonly newest?: 'first' | 'last';
	/** The row selected until the operator chooses one. */
	readonly startAt?: number;
};

const marker = 2;

/** The selected row's index. It goes by the row's id, never by its number. */
export function selectedIndex<Row>(state: State, {pane, rows, idOf, newest = 'first', startAt = 0}: List<Row>): number {
	if (state.following[pane]) return newest === 'first' ? 0 : rows.length - 1;
	const {id, index = startAt} = state.places[pane] ?? {};
	const hinted = rows[index];
	const found =
		id === undefined || (hinted !== undefined && idOf(hinted) === id) ? -1 : rows.findIndex(row => idOf(row) === id);
	return found >= 0 ? found : clamp(index, 0, rows.length - 1);
}

export const selectedRow = <Row>(state: State, list: List<Row>): Row | undefined =>
	list.rows[selectedIndex(state, list)];

/** The arrow marks the selection with or without colour; the bar shows which pane has the keys. */
export function markedLine(line: Line, isSelected: boolean, isFocused: boolean): Line {
	if (!isSelected) return [spaces(marker), ...line];
	return isFocused ? [inverse(`▸ ${plain(line)}`)] : [strong('▸ '), ...line];
}

export function rowTable<Row>(columns: ReadonlyArray<Column<Row>>, width: number) {
	const {header, line} = tableFor(columns, width - marker);
	return {header: [spaces(marker), ...header], line};
}

/** A table of which only the visible window is drawn. `columnsFor` is told the first row of that window. */
export function listPane<Row>(
	state: State,
	list: List<Row>,
	columnsFor: ReadonlyArray<Column<Row>> | ((top: number) => ReadonlyArray<Column<Row>>),
	{width, height}: Size,
): Content {
	const {pane, rows, idOf, newest} = list;
	const room = height - 1;
	const placeAt = (index: number, from: number, follows?: boolean): Action & {type: 'place'} => {
		const row = rows[index];
		const top = clamp(clamp(from, index - room + 1, index), 0, rows.length - room);
		return {type: 'place', pane, follows, place: {id: row === undefined ? undefined : idOf(row), index, top}};
	};
	const index = selectedIndex(state, list);
	const settle = placeAt(index, state.places[pane]?.top ?? 0);
	const {top} = settle.place;
	const table = rowTable(typeof columnsFor === 'function' ? columnsFor(top) : columnsFor, width);
	const isFocused = focusOf(state) === pane;
	return {
		settle: [settle],
		note: rows.length > room ? `${index + 1}/${rows.length}` : undefined,
		lines: [
			table.header,
			...rows
				.slice(top, top + room)
				.map((row, offset) => markedLine(table.line(row), top + offset === index, isFocused)),
		],
		move: by => placeAt(clamp(index + by, 0, rows.length - 1), top, newest === 'last' && by === Infinity),
	};
}
