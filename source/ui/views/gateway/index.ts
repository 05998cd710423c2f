import {clamp} from '../../../util/values.js';
import type {View} from '../../view.js';
import {Gateway} from './component.js';
import {keys, panes} from './keys.js';
import {read, type Props} from './state.js';

/** The border and the heading. */
const frameHeight = 3;

export const gatewayView: View<Props> = {
	id: 'gateway',
	title: 'Gateway',
	tab: 9,
	panes,
	keys,
	filter: {pane: 'profiles'},
	layout({height}, {ask}) {
		const rows = clamp(ask('profiles', {}).value?.length ?? 1, 1, Math.floor(height / 4));
		return {stacked: [['profiles', frameHeight + rows], ['status']]};
	},
	read,
	Component: Gateway,
};
