import {useLayoutEffect, useMemo, type ReactNode} from 'react';
import type {Page} from '../../questions/page.js';
import {fit, inverse, plain, spaces, strong, type Line} from '../../terminal/line.js';
import {tableFor, type Column} from '../../terminal/table.js';
import {memoByObject} from '../../util/memo.js';
import {topOf, type List, type RowOf} from '../list.js';
import {Body} from './border.js';
import {usePane, useScreen} from './context.js';
import {Notice} from './notice.js';

type Columns<Row> = ReadonlyArray<Column<Row>>;

type Props<P extends Page<unknown>> = {
	readonly list: List<P>;
	/** While they stay the same array, a row is laid out once. As a function, it is told the rows in sight. */
	readonly columns: Columns<RowOf<P>> | ((rows: ReadonlyArray<RowOf<P>>) => Columns<RowOf<P>>);
	/** Why there are no rows. */
	readonly empty: string;
	/** Stands in for the selection's number in the border. */
	readonly note?: string;
	/** Stands above the first row of all. */
	readonly preface?: Line;
	/** For a list that gets a pane beside it in a wider terminal, and must then not show less. */
	readonly widest?: number;
};

export const markerWidth = 2;

/** The arrow marks the selection with or without colour; the bar shows which pane has the keys. */
export function markedLine(line: Line, isSelected: boolean, hasBar: boolean): Line {
	if (!isSelected) return [spaces(markerWidth), ...line];
	return hasBar ? [inverse(`▸ ${plain(line)}`)] : [strong('▸ '), ...line];
}

const useTable = <Row extends object>(columns: Columns<Row>, width: number) =>
	useMemo(() => {
		const {header, line} = tableFor(columns, width - markerWidth);
		const unmarked = memoByObject((row: Row) => markedLine(line(row), false, false));
		return {header: markedLine(header, false, false), line, unmarked};
	}, [columns, width]);

/** A list as columns. Only the rows in sight are drawn. */
export function Table<P extends Page<unknown>>({
	list,
	columns,
	empty,
	note,
	preface,
	widest = Infinity,
}: Props<P>): ReactNode {
	const {id, width, height, isFocused} = usePane();
	const {drawn} = useScreen();
	const {value: page, index, selected} = list;
	const room = height - 1;
	const top = topOf(list, room);
	const prefaces = preface && top === 0 && index < room - 1 ? [preface] : [];
	useLayoutEffect(() => void drawn.rowsAbove.set(id, 1 + prefaces.length), [drawn, id, prefaces.length]);
	const rows: ReadonlyArray<RowOf<P>> = page?.rows.slice(top - page.offset, top - page.offset + room) ?? [];
	const table = useTable(typeof columns === 'function' ? columns(rows) : columns, Math.min(width, widest));
	if (!page || !selected) return <Notice text={empty} />;
	const selectedLine = markedLine(fit(table.line(selected), width - markerWidth), true, isFocused);
	const lines = [
		table.header,
		...prefaces,
		...rows.map(row => (row === selected ? selectedLine : table.unmarked(row))),
	];
	return <Body lines={lines} note={note ?? (page.total > room ? `${index + 1}/${page.total}` : undefined)} />;
}
