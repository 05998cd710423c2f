import type {Seek} from '../../../questions/timeline.js';
import {askList} from '../../list.js';
import {filterField, filterOf, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {SelectedSession, Ui} from '../../view.js';
import {viewState} from '../../view-state.js';

type Values = {
	readonly agentId: string;
	readonly key: string;
	readonly showsText: boolean;
	/** Set while it has yet to move to a match of its search. */
	readonly seek?: Seek;
};

export const timelineState = viewState<Values>('timeline', {agentId: '', key: '', showsText: false});

export const showTimeline = (session: SelectedSession | undefined): UiEvent[] | undefined =>
	session && [
		timelineState.set({agentId: session.agentId, key: session.key, showsText: false, seek: undefined}),
		{type: 'fill', fields: {[filterField('timeline')]: ''}},
		{type: 'place', pane: 'entries', place: undefined, follows: true},
		{type: 'show', view: 'timeline', pane: 'entries', canReturn: true},
	];

/** The timeline, on the turn of that time. */
export const showTurn = (session: SelectedSession, at: number): UiEvent[] => [
	...(showTimeline(session) ?? []),
	{type: 'place', pane: 'entries', place: {id: `${at} turn 1`, index: 3, top: 0}, follows: false},
];

export function reduce(after: State, event: UiEvent, before: State): State {
	// Message text is shown only for as long as the operator stays on it.
	if (event.type === 'show' || after.view !== before.view) return timelineState.changed(after, {showsText: false});
	const search = filterOf(after, 'timeline');
	if (search === filterOf(before, 'timeline')) return after;
	return timelineState.changed(after, {seek: search.trim() ? 'nearest' : undefined});
}

export function entryList(ui: Ui) {
	const values = timelineState.of(ui.state);
	const params = {...values, search: filterOf(ui.state, 'timeline').trim()};
	return askList(ui, 'entries', ['timeline', params], {newest: 'last', slot: `${values.agentId} ${values.key}`});
}

/** Ends a seek once the matches are known. By then the answer has moved the selection. */
export function settle(ui: Ui): UiEvent[] {
	const {value, isPending} = entryList(ui);
	if (!timelineState.of(ui.state).seek || isPending || value?.search === 'searching') return [];
	const hasMatch = typeof value?.search === 'object' && value.search.matches > 0;
	const stay: UiEvent[] = hasMatch ? [{type: 'follow', pane: 'entries', follows: false}] : [];
	return [...stay, timelineState.set({seek: undefined})];
}

export const read = (ui: Ui) => ({entries: entryList(ui)});

export type Props = ReturnType<typeof read>;
