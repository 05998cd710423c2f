import {parseAgentKey} from '../../../model/keys.js';
import {isWide} from '../../layout.js';
import type {View} from '../../view.js';
import {Watchers} from './component.js';
import {keys, panes} from './keys.js';
import {read, watchList, type Props} from './state.js';

export const watchersView: View<Props> = {
	id: 'watchers',
	title: 'Watchers',
	tab: 3,
	panes,
	keys,
	filter: {pane: 'watches'},
	session(ui) {
		const key = watchList(ui).selected?.cursor.watcher ?? '';
		const agentId = parseAgentKey(key)?.agentId;
		return agentId ? {agentId, key} : undefined;
	},
	layout: size => ({stacked: [['watches', isWide(size) ? 0.55 : 0.42], ['watch']]}),
	read,
	Component: Watchers,
};
