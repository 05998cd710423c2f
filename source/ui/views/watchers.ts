import {findSession} from '../../analysis/lookup.js';
import {originOf, owedEvents, watchesOf, type Watch} from '../../analysis/watchers.js';
import {dim} from '../../terminal/line.js';
import type {Column} from '../../terminal/table.js';
import {whyNoLog} from '../../wording/events.js';
import {watchBlocks, watchColumns} from '../../wording/watchers.js';
import {isWide, type Layout} from '../layout.js';
import type {Action} from '../reducer.js';
import type {Scene, View} from '../view.js';
import {selectEvent} from '../widgets/event-list.js';
import {counted, matching} from '../widgets/filter.js';
import {listPane, selectedRow, type List} from '../widgets/list.js';
import {notice, textPane} from '../widgets/text.js';

export function watchersView(scene: Scene): View {
	const {state, snapshot, clock} = scene;
	const all = watchesOf(snapshot);
	const rows = matching(
		scene,
		all,
		({id, state: cursorState, stranded}) => `${id} ${cursorState} ${stranded ? 'stranded' : ''}`,
	);
	const list: List<Watch> = {pane: 'watches', rows, idOf: row => row.id};
	const watch = selectedRow(state, list);

	/** A watcher is named on its first row, and again at the top of the window. */
	const columnsFrom = (top: number): Array<Column<Watch>> => {
		const {watcher, target, state: stateColumn, seen, notified, material} = watchColumns;
		const startsGroup = (row: Watch) =>
			row === rows[top] || rows[rows.indexOf(row, top) - 1]?.cursor.watcher !== row.cursor.watcher;
		const began: Column<Watch> = {
			title: 'BEGAN',
			width: 8,
			from: 90,
			cell: row => [dim(originOf(snapshot, row.cursor))],
		};
		return [
			{...watcher, cell: (row, width) => (startsGroup(row) ? watcher.cell(row, width) : [dim('  │')])},
			target,
			began,
			stateColumn,
			seen,
			notified,
			material,
		];
	};
	const about = ({cursor, notice: text}: Watch) => ({
		copy: text ? {what: 'the notice', text} : {what: 'the watcher’s key', text: cursor.watcher},
		open: (): Action[] => [
			{type: 'narrow-events', key: cursor.target},
			selectEvent('log', owedEvents(snapshot, cursor)[0]?.sequence ?? cursor.material),
			{type: 'show', view: 'events', pane: 'log', canReturn: true},
		],
	});
	const emptiness =
		all.length > 0
			? 'No cursor matches. Esc clears the filter.'
			: (whyNoLog(snapshot) ?? 'No session watches another.');
	return {
		layout: (size): Layout =>
			size.width >= 180
				? {beside: [['watches', 0.62], ['watch']]}
				: {stacked: [['watches', isWide(size) ? 0.55 : 0.42], ['watch']]},
		session: () => watch && findSession(snapshot, watch.cursor.watcher),
		panes: {
			watches: size => ({
				title: counted(scene, 'Cursors', rows.length, all.length),
				...(watch ? {...listPane(state, list, columnsFrom, size), ...about(watch)} : notice(emptiness, size)),
			}),
			watch: size => ({
				title: 'Watch',
				...(watch
					? {...textPane(state, 'watch', watchBlocks(snapshot, watch, clock), size), ...about(watch)}
					: notice('No cursor is selected.', size)),
			}),
		},
	};
}
