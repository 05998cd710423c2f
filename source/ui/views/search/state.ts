import {askList} from '../../list.js';
import {filterField, filterOf, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';
import {viewState} from '../../view-state.js';

export const searchState = viewState('search', {showsText: false});

const mostHits = 300;

export const startSearch: UiEvent[] = [
	{type: 'show', view: 'search', pane: 'hits', canReturn: true},
	{type: 'edit', field: filterField('search')},
	{type: 'fill', fields: {[filterField('search')]: ''}},
];

/** Message text is shown only for as long as the operator stays on it. */
export const reduce = (after: State, _event: UiEvent, before: State): State =>
	after.view === before.view ? after : searchState.changed(after, {showsText: false});

export const hitList = (ui: Ui) =>
	askList(ui, 'hits', [
		'searchHits',
		{...searchState.of(ui.state), text: filterOf(ui.state, 'search').trim(), most: mostHits},
	]);

export const read = (ui: Ui) => ({list: hitList(ui)});

export type Props = ReturnType<typeof read>;
