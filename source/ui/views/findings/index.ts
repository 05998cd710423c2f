import type {View} from '../../view.js';
import {Findings} from './component.js';
import {keys, panes} from './keys.js';
import {findingList, read, selectedFinding, type Props} from './state.js';

export const findingsView: View<Props> = {
	id: 'findings',
	title: 'Findings',
	tab: 6,
	panes,
	keys,
	filter: {pane: 'findings'},
	session: ui => selectedFinding(ui)?.session,
	offers: ['actions'],
	layout(size, ui) {
		const height = Math.min((findingList(ui).value?.total ?? 0) + 3, Math.round(size.height * 0.38));
		return {stacked: [['findings', Math.max(5, height)], ['finding']]};
	},
	read,
	Component: Findings,
};
