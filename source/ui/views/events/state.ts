import type {StreamEvent} from '../../../analysis/stream.js';
import {askList, neighbours} from '../../list.js';
import {filterField, filterOf, type PaneId, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';
import {viewState} from '../../view-state.js';

type Narrowing = {readonly key?: string; readonly filter?: string};

/** `key` is the one session that the log is narrowed to. */
export const eventsState = viewState<{readonly key?: string}>('events', {});

/** An event that is jumped to stands this many rows down, so that what led to it shows. */
const rowsAbove = 5;

export const selectEvent = (id: string): UiEvent => ({
	type: 'place',
	pane: 'log',
	place: {id, index: rowsAbove, top: 0},
	follows: false,
});

export const showEvent = (id: string | undefined, key: string | undefined): UiEvent[] | undefined =>
	id === undefined
		? undefined
		: [
				eventsState.set({key}),
				{type: 'fill', fields: {[filterField('events')]: ''}},
				selectEvent(id),
				{type: 'show', view: 'events', pane: 'log', canReturn: true},
			];

/** Esc undoes the narrowing too, once there is no zoom or filter to leave. */
export function reduce(after: State, event: UiEvent, before: State): State {
	const widens = event.type === 'back' && eventsState.of(before).key && !before.zoomed && !filterOf(before, 'events');
	return widens ? eventsState.changed(before.cameFrom ? after : before, {key: undefined}) : after;
}

export const askEvents = (ui: Ui, pane: PaneId, narrowing: Narrowing) =>
	askList(ui, pane, ['events', narrowing], {newest: 'last', firstId: '0'});

export const narrowingOf = (state: State): Narrowing => ({...eventsState.of(state), filter: filterOf(state, 'events')});

export const logList = (ui: Ui) => askEvents(ui, 'log', narrowingOf(ui.state));

export const selectedEvent = (ui: Ui): StreamEvent | undefined => logList(ui).selected?.event;

const askStep = ({ask}: Ui, event: StreamEvent | undefined, isPrefetch = false) =>
	event?.source === 'stored'
		? ask('step', {sequence: event.sequence}, {slot: String(event.sequence), isPrefetch})
		: undefined;

export function read(ui: Ui) {
	const log = logList(ui);
	const step = askStep(ui, log.selected?.event);
	for (const {event} of neighbours(log)) askStep(ui, event, true);
	return {log, step};
}

export type Props = ReturnType<typeof read>;
