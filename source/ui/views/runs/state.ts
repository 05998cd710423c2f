import {askList} from '../../list.js';
import {filterField, filterOf} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';

export const showRuns = (filter: string): UiEvent[] => [
	{type: 'fill', fields: {[filterField('runs')]: filter}},
	{type: 'place', pane: 'runs', place: undefined},
	{type: 'show', view: 'runs', pane: 'runs', canReturn: true},
];

export const runList = (ui: Ui) => askList(ui, 'runs', ['runRows', {filter: filterOf(ui.state, 'runs')}]);

export const read = (ui: Ui) => ({list: runList(ui)});

export type Props = ReturnType<typeof read>;
