import {listAndDetail} from '../../layout.js';
import type {View} from '../../view.js';
import {Events} from './component.js';
import {eventSession, keys, panes} from './keys.js';
import {read, reduce, type Props} from './state.js';

export const eventsView: View<Props> = {
	id: 'events',
	title: 'Events',
	tab: 2,
	panes,
	keys,
	filter: {pane: 'log', keepsSelection: true},
	session: eventSession,
	layout: size => listAndDetail(size, 'log', 'step'),
	read,
	reduce,
	Component: Events,
};
