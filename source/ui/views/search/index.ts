import type {View} from '../../view.js';
import {Search} from './component.js';
import {keys, panes} from './keys.js';
import {hitList, read, reduce, type Props} from './state.js';

export const searchView: View<Props> = {
	id: 'search',
	title: 'Find',
	panes,
	keys,
	filter: {pane: 'hits'},
	session: ui => hitList(ui).selected?.session,
	offers: ['actions', 'trace'],
	layout: ({height}) => ({stacked: [['hits', height - 6], ['hit']]}),
	read,
	reduce,
	Component: Search,
};
