import {dim, fit, lineWidth, type Line} from './line.js';

export type Column<Row> = {
	readonly title: string;
	/** A fixed width. Columns without one share what is left, by `share`. */
	readonly width?: number;
	readonly share?: number;
	readonly align?: 'right';
	/** The narrowest table that still shows it. */
	readonly from?: number;
	/** It shows only in a table narrower than this. */
	readonly below?: number;
	readonly cell: (row: Row, width: number) => Line;
};

/** The same columns, for rows that hold what they show. */
export const columnsOver = <Row, Part>(
	columns: ReadonlyArray<Column<Part>>,
	partOf: (row: Row) => Part,
): Array<Column<Row>> => columns.map(column => ({...column, cell: (row, width) => column.cell(partOf(row), width)}));

export type Table<Row> = {readonly header: Line; readonly line: (row: Row) => Line};

function widthsAt<Row>(all: ReadonlyArray<Column<Row>>, total: number): Map<Column<Row>, number> {
	const columns = all.filter(column => total >= (column.from ?? 0) && total < (column.below ?? Infinity));
	const flexible = columns.filter(column => column.width === undefined);
	const spare = total - (columns.length - 1) - columns.reduce((sum, column) => sum + (column.width ?? 0), 0);
	const shares = flexible.reduce((sum, column) => sum + (column.share ?? 1), 0);
	return new Map(
		columns.map(column => [column, column.width ?? Math.max(1, Math.floor((spare * (column.share ?? 1)) / shares))]),
	);
}

/** A table within a width. No column takes room that it would have to give back in a wider table. */
export function tableFor<Row>(all: ReadonlyArray<Column<Row>>, total: number): Table<Row> {
	const here = widthsAt(all, total);
	const wider = all.flatMap(({from = 0}) => (from > total ? widthsAt(all, from) : []));
	const columns = [...here.keys()];
	const widths = [...here].map(([column, width]) => Math.min(width, ...wider.map(there => there.get(column) ?? width)));
	const join = (cell: (column: Column<Row>, width: number) => Line) =>
		columns.flatMap((column, index) => {
			const width = widths[index] ?? 0;
			return [...(index > 0 ? [' '] : []), ...fit(cell(column, width), width, column.align)];
		});
	return {header: join(column => [dim(column.title)]), line: row => join((column, width) => column.cell(row, width))};
}

const widestPadding = 100;

/** A table for a pipe or the scrollback: nothing is cut. */
export function printedTable<Row>(all: ReadonlyArray<Column<Row>>, rows: readonly Row[]): Line[] {
	const columns = all.filter(column => column.below === undefined);
	const cells = [
		columns.map(column => [dim(column.title)]),
		...rows.map(row => columns.map(column => column.cell(row, Infinity))),
	];
	const widths = columns.map((_, index) =>
		cells.reduce((widest, row) => Math.max(widest, Math.min(widestPadding, lineWidth(row[index] ?? []))), 0),
	);
	return cells.map(row =>
		row.flatMap((cell, index) => {
			const padded = fit(cell, Math.max(widths[index] ?? 0, lineWidth(cell)), columns[index]?.align);
			return [...padded, '  '];
		}),
	);
}
