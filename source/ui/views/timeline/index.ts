import type {View} from '../../view.js';
import {Timeline} from './component.js';
import {keys, panes} from './keys.js';
import {entryList, read, reduce, settle, type Props} from './state.js';

export const timelineView: View<Props> = {
	id: 'timeline',
	title: 'Timeline',
	panes,
	keys,
	filter: {pane: 'entries', keepsSelection: true, isSearch: true},
	session: ui => entryList(ui).value?.session,
	offers: ['actions', 'trace'],
	layout: () => ({stacked: [['entries', 0.68], ['entry']]}),
	read,
	reduce,
	settle,
	Component: Timeline,
};
