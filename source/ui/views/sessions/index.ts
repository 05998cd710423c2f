import {isWide, type Layout, type Size} from '../../layout.js';
import type {Ui, View} from '../../view.js';
import {Sessions} from './component.js';
import {keys, panes} from './keys.js';
import {markedSessions, read, reduce, selectedSession, settle, type Props} from './state.js';

/** The list has the whole width, so that a wider terminal never shows less of it. */
function layout(size: Size, {focus}: Ui): Layout {
	const feeds: Layout = {stacked: [['stream', 0.55], ['cursors']]};
	const below: Layout = {beside: [['detail', Math.min(84, Math.round(size.width * 0.52))], [feeds]]};
	if (isWide(size))
		return {stacked: [['sessions', Math.max(Math.round(size.height * 0.44), size.height - 24)], [below]]};
	if (size.height < 40) return {stacked: [['sessions', 0.5], [focus === 'sessions' ? 'detail' : focus]]};
	return {stacked: [['sessions', 0.4], ['detail', 0.35], [focus === 'cursors' ? 'cursors' : 'stream']]};
}

export const sessionsView: View<Props> = {
	id: 'sessions',
	title: 'Sessions',
	tab: 1,
	panes,
	keys,
	filter: {pane: 'sessions'},
	session: selectedSession,
	marked: markedSessions,
	settle,
	offers: ['actions', 'trace'],
	layout,
	read,
	reduce,
	Component: Sessions,
};
