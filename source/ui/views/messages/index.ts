import {isWide} from '../../layout.js';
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
	layout: size =>
		isWide(size)
			? {beside: [['arrivals', size.width - Math.min(72, Math.round(size.width * 0.4))], ['journey']]}
			: {stacked: [['arrivals', size.height < 30 ? 0.45 : size.height - 17], ['journey']]},
	read,
	reduce,
	Component: Messages,
};
