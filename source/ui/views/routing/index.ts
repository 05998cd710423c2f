import {dmScopes} from '../../../model/settings.js';
import {isWide, type Layout, type Size} from '../../layout.js';
import type {Ui, View} from '../../view.js';
import {Routing, sideBySideFrom} from './component.js';
import {enter, keys, panes} from './keys.js';
import {isSimulating, read, type Props} from './state.js';

function layout(size: Size, ui: Ui): Layout {
	const scopes = ['scopes', dmScopes.length + 3] as const;
	if (!isSimulating(ui)) return {beside: [['message', isWide(size) ? 44 : 32], ['trace']]};
	if (size.height < 30) return {stacked: [scopes, [ui.focus === 'conversations' ? 'conversations' : 'consequences']]};
	if (size.width < sideBySideFrom) return {stacked: [scopes, ['conversations', 0.33], ['consequences']]};
	return {stacked: [[{beside: [['scopes', 66], ['consequences']]}, 0.48], ['conversations']]};
}

export const routingView: View<Props> = {
	id: 'routing',
	title: 'Routing',
	tab: 4,
	panes,
	keys,
	filter: {pane: 'conversations'},
	enter,
	layout,
	read,
	Component: Routing,
};
