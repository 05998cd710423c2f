import type {StreamEvent} from '../../../analysis/stream.js';
import {askList} from '../../list.js';
import {filterField, filterOf, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';
import {viewState} from '../../view-state.js';

export const messagesState = viewState('messages', {showsText: false});

/** A message that is jumped to stands this many rows down, so that what led to it shows. */
const rowsAbove = 5;

export const selectMessage = (id: string | undefined): UiEvent => ({
	type: 'place',
	pane: 'arrivals',
	place: id === undefined ? undefined : {id, index: rowsAbove, top: 0},
	follows: id === undefined,
});

export const showMessages = ({filter = '', id}: {readonly filter?: string; readonly id?: string}): UiEvent[] => [
	{type: 'fill', fields: {[filterField('messages')]: filter}},
	selectMessage(id),
	{type: 'show', view: 'messages', pane: 'arrivals', canReturn: true},
];

/** Gives nothing for an event that is not about a message. */
export const showJourneyOf = (event: StreamEvent | undefined): UiEvent[] | undefined =>
	event?.source === 'observed' && event.arrivalId ? showMessages({id: event.arrivalId}) : undefined;

/** Message text is shown only for as long as the operator stays on it. */
export const reduce = (after: State, _event: UiEvent, before: State): State =>
	after.view === before.view ? after : messagesState.changed(after, {showsText: false});

export const messageList = (ui: Ui) =>
	askList(ui, 'arrivals', ['messages', {...messagesState.of(ui.state), filter: filterOf(ui.state, 'messages')}], {
		newest: 'last',
		firstId: filterOf(ui.state, 'messages').trim() ? undefined : '0',
	});

export const read = (ui: Ui) => ({list: messageList(ui)});

export type Props = ReturnType<typeof read>;
