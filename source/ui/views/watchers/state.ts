import type {Watch} from '../../../analysis/watchers.js';
import {askList, neighbours} from '../../list.js';
import {filterField, filterOf} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';

export const showWatch = (id: string | undefined): UiEvent[] | undefined =>
	id === undefined
		? undefined
		: [
				{type: 'fill', fields: {[filterField('watchers')]: ''}},
				{type: 'select', pane: 'watches', id},
				{type: 'show', view: 'watchers', pane: 'watches', canReturn: true},
			];

export const watchList = (ui: Ui) => askList(ui, 'watches', ['watches', {filter: filterOf(ui.state, 'watchers')}]);

export const askDetail = ({ask}: Ui, {id, cursor: {watcher, target}}: Watch, isPrefetch = false) =>
	ask('watchDetail', {watcher, target}, {slot: id, isPrefetch});

export function read(ui: Ui) {
	const watches = watchList(ui);
	const detail = watches.selected && askDetail(ui, watches.selected);
	for (const watch of neighbours(watches)) askDetail(ui, watch, true);
	return {watches, detail};
}

export type Props = ReturnType<typeof read>;
