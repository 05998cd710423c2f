import type {ReactNode} from 'react';
import type {Page} from '../../questions/page.js';
import {inverse, plain, spaces, strong, type Line} from '../../terminal/line.js';
import {tableFor, type Column} from '../../terminal/table.js';
import {topOf, type List, type RowOf} from '../list.js';
import {Body} from './border.js';
import {usePane} from './context.js';
import {Notice} from './notice.js';

type Columns<Row> = ReadonlyArray<Column<Row>>;

type Props<P extends Page<unknown>> = {
	readonly list: List<P>;
	/** As a function, it is told the rows in sight. */
	readonly columns: Columns<RowOf<P>> | ((rows: ReadonlyArray<RowOf<P>>) => Columns<RowOf<P>>);
	/** Why there are no rows. */
	readonly empty: string;
	/** Stands in for the selection's number in the border. */
	readonly note?: string;
	/** Stands above the first row of all. */
	readonly preface?: Line;
};

export const markerWidth = 2;

/** The arrow marks the selection with or without colour; the bar shows which pane has the keys. */
export function markedLine(line: Line, isSelected: boolean, hasBar: boolean): Line {
	if (!isSelected) return [spaces(markerWidth), ...line];
	return hasBar ? [inverse(`▸ ${plain(line)}`)] : [strong('▸ '), ...line];
}

/** A list as columns. Only the rows in sight are drawn. */
export function Table<P extends Page<unknown>>({list, columns, empty, note, preface}: Props<P>): ReactNode {
	const {width, height, isFocused} = usePane();
	const {value: page, index, selected} = list;
	if (!page || !selected) return <Notice text={empty} />;
	const room = height - 1;
	const top = topOf(list, room);
	const rows: ReadonlyArray<RowOf<P>> = page.rows.slice(top - page.offset, top - page.offset + room);
	const table = tableFor(typeof columns === 'function' ? columns(rows) : columns, width - markerWidth);
	const lines = [
		[spaces(markerWidth), ...table.header],
		...(preface && top === 0 && index < room - 1 ? [preface] : []),
		...rows.map(row => markedLine(table.line(row), row === selected, isFocused)),
	];
	return <Body lines={lines} note={note ?? (page.total > room ? `${index + 1}/${page.total}` : undefined)} />;
}
