import {isWide, type Layout, type Size} from '../../layout.js';
import type {Ui, View} from '../../view.js';
import {Sessions} from './component.js';
import {keys, panes} from './keys.js';
import {read, selectedSession, type Props} from './state.js';

function layout(size: Size, {focus}: Ui): Layout {
	const listWidth = size.width - Math.min(76, Math.max(47, Math.round(size.width * 0.38)));
	const feeds: Layout = {beside: [['stream', 0.5], ['cursors']]};
	if (isWide(size)) return {stacked: [[{beside: [['sessions', listWidth], ['detail']]}, 0.64], [feeds]]};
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
	offers: ['actions', 'trace'],
	layout,
	read,
	Component: Sessions,
};
