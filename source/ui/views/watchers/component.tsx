import type {ReactNode} from 'react';
import type {WatchRow} from '../../../questions/watches.js';
import {dim} from '../../../terminal/line.js';
import type {Column} from '../../../terminal/table.js';
import {watchBlocks, watchColumns} from '../../../wording/watchers.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Notice} from '../../components/notice.js';
import {counted, Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import type {Props} from './state.js';

/** A watcher is named on its first row, and again at the top of the window. */
function columnsFor(rows: readonly WatchRow[]): Array<Column<WatchRow>> {
	const {watcher, target, state, seen, notified, material} = watchColumns;
	const startsGroup = (row: WatchRow) => rows[rows.indexOf(row) - 1]?.cursor.watcher !== row.cursor.watcher;
	return [
		{...watcher, cell: (row, width) => (startsGroup(row) ? watcher.cell(row, width) : [dim('  │')])},
		target,
		{title: 'BEGAN', width: 8, from: 90, cell: row => [dim(row.origin)]},
		state,
		seen,
		notified,
		material,
	];
}

export function Watchers({watches, detail}: Props): ReactNode {
	const {state, overview} = useScreen();
	const {total, stored} = watches.value ?? {};
	const empty = stored
		? 'No cursor matches. Esc clears the filter.'
		: (overview.whyNoLog ?? 'No session watches another.');
	return (
		<>
			<Pane id="watches" title={counted('Cursors', filterOf(state, 'watchers'), total, stored)} answer={watches}>
				<Table list={watches} columns={columnsFor} empty={empty} />
			</Pane>
			<Pane id="watch" title="Watch" answer={detail}>
				{detail?.value ? (
					<Detail blocks={watchBlocks(detail.value, overview.clock)} />
				) : (
					<Notice text="No cursor is selected." />
				)}
			</Pane>
		</>
	);
}
