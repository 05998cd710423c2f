import {isWide, type Layout, type Size} from '../../layout.js';
import type {Ui, View} from '../../view.js';
import {Cleanup} from './component.js';
import {keys, panes} from './keys.js';
import {planList, read, type Props} from './state.js';

function layout(size: Size, ui: Ui): Layout {
	const showsForm = isWide(size) || ui.focus === 'whatIf';
	const top: Layout = showsForm
		? {beside: [['summary', size.width - (isWide(size) ? 40 : 32)], ['whatIf']]}
		: 'summary';
	const height = Math.min(Math.round(size.height * 0.5), 4 + 6 * (planList(ui).value?.storeCount ?? 1));
	return {stacked: [[top, Math.max(10, height)], ['plan']]};
}

export const cleanupView: View<Props> = {
	id: 'cleanup',
	title: 'Cleanup',
	tab: 5,
	panes,
	keys,
	filter: {pane: 'plan'},
	session: ui => planList(ui).selected?.session,
	offers: ['actions'],
	layout,
	read,
	Component: Cleanup,
};
