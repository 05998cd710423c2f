import {listAndDetail} from '../../layout.js';
import type {View} from '../../view.js';
import {Messages} from './component.js';
import {keys, panes} from './keys.js';
import {read, reduce, type Props} from './state.js';

export const messagesView: View<Props> = {
	id: 'messages',
	title: 'Messages',
	tab: 7,
	panes,
	keys,
	filter: {pane: 'arrivals', keepsSelection: true},
	layout: size => listAndDetail(size, 'arrivals', 'journey'),
	read,
	reduce,
	Component: Messages,
};
