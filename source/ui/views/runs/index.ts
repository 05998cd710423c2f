import type {View} from '../../view.js';
import {Runs} from './component.js';
import {keys, panes} from './keys.js';
import {read, runList, type Props} from './state.js';

export const runsView: View<Props> = {
	id: 'runs',
	title: 'Runs',
	tab: 8,
	panes,
	keys,
	filter: {pane: 'runs'},
	session: ui => runList(ui).selected?.session,
	offers: ['actions'],
	layout: ({height}) => ({stacked: [['runs', height - 9], ['run']]}),
	read,
	Component: Runs,
};
