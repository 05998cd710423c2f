import {isDeepStrictEqual} from 'node:util';
import {cycled} from '../util/values.js';
import {erased, moved, splitAtCaret, type Split} from './caret.js';
import {
	consent,
	dialogPane,
	filterField,
	filterOf,
	homeView,
	isTyping,
	type Dialog,
	type FieldId,
	type PaneId,
	type Place,
	type State,
	type ViewId,
} from './state.js';
import type {UiEvent} from './ui-event.js';
import {firstPane, focusIn} from './view.js';
import {withViewValues} from './view-state.js';
import {viewNamed, views} from './views/index.js';

/** Room for the longest key worth pasting. */
export const longestField = 10_240;

const panes = views.flatMap(view => Object.entries(view.panes));

function show(state: State, view: ViewId, pane?: PaneId, canReturn = false): State {
	const cameFrom = view === state.view ? state.cameFrom : canReturn ? state.view : undefined;
	return {...state, view, cameFrom, zoomed: false, focus: {...state.focus, ...(pane && {[view]: pane})}};
}

function withPlace(state: State, pane: PaneId, place: Place | undefined, follows = state.following[pane]): State {
	if (follows === state.following[pane] && isDeepStrictEqual(place, state.places[pane])) return state;
	const places = {...state.places, [pane]: place};
	if (place?.id !== state.places[pane]?.id)
		for (const [other, {describes}] of panes) if (describes === pane) places[other] = undefined;
	return {...state, places, following: {...state.following, [pane]: follows}};
}

function withField(state: State, field: FieldId, text: string): State {
	const {pane, keepsSelection} = viewNamed(state.view).filter;
	// While a filter is typed the selection goes to the best match. Clearing it keeps the selection.
	const selectsBest = field === filterField(state.view) && text !== '' && !keepsSelection;
	const restarted = field === 'palette' ? dialogPane : selectsBest && pane;
	const places = restarted ? {...state.places, [restarted]: undefined} : state.places;
	return {...state, places, fields: {...state.fields, [field]: text.slice(0, longestField)}};
}

function withTyped(state: State, change: (split: Split) => Split): State {
	const {editing, fields} = state;
	if (!editing) return state;
	const text = fields[editing.field] ?? '';
	const {before, after} = change(splitAtCaret(text, editing.afterCaret));
	const next = before + after === text ? state : withField(state, editing.field, before + after);
	return {...next, editing: {...editing, afterCaret: after.length}};
}

/**
 * What was typed before the preview appeared stays in the answer, so that prose ending in "yes" confirms nothing.
 * The start of the word itself is dropped, because it agreed to nothing that had been seen.
 */
function withDialog(state: State, dialog: Dialog | undefined): State {
	const typedAhead = state.dialog?.kind === 'preparing' ? (state.fields.confirmation ?? '') : '';
	const undo = dialog?.kind === 'outcome' && !dialog.outcome.changedTo ? dialog.outcome.undo : state.undo;
	const next = {...state, dialog, undo, places: {...state.places, [dialogPane]: undefined}};
	if (!dialog || !isTyping(next)) return state.dialog && isTyping(state) ? {...next, editing: undefined} : next;
	const field = dialog.kind === 'palette' ? 'palette' : 'confirmation';
	return {
		...next,
		editing: {field, original: '', afterCaret: 0},
		fields: {...state.fields, [field]: consent.startsWith(typedAhead) ? '' : typedAhead},
	};
}

function back(state: State): State {
	const view = viewNamed(state.view);
	if (state.zoomed) return {...state, zoomed: false};
	if (filterOf(state, view.id)) return withField(state, filterField(view.id), '');
	if (state.cameFrom) return show(state, state.cameFrom);
	return focusIn(view, state) === firstPane(view) ? show(state, homeView) : show(state, view.id, firstPane(view));
}

function cyclePane(state: State, by: number): State {
	const view = viewNamed(state.view);
	return {...state, focus: {...state.focus, [view.id]: cycled(Object.keys(view.panes), focusIn(view, state), by)}};
}

function reduceShared(state: State, event: UiEvent): State {
	const {editing, fields} = state;
	switch (event.type) {
		case 'show':
			return show(state, event.view, event.pane, event.canReturn);
		case 'cycle-pane':
			return cyclePane(state, event.by);
		case 'back':
			return back(state);
		case 'place':
			return withPlace(state, event.pane, event.place, event.follows);
		case 'select':
			return withPlace(state, event.pane, {index: 0, top: 0, ...state.places[event.pane], id: event.id}, false);
		case 'follow':
			return {...state, following: {...state.following, [event.pane]: event.follows}};
		case 'toggle':
			return {...state, [event.name]: !state[event.name]};
		case 'set':
			return withViewValues(state, event.view, event.values);
		case 'fill':
			return {...state, fields: {...fields, ...event.fields}};
		case 'edit':
			return {
				...state,
				editing: {field: event.field, original: fields[event.field] ?? '', afterCaret: 0, prompt: event.prompt},
			};
		case 'type':
			return withTyped(state, ({before, after}) => ({
				before: (before + event.text).slice(0, longestField - after.length),
				after,
			}));
		case 'erase':
			return withTyped(state, split => erased(split, event.what));
		case 'move-caret':
			return withTyped(state, split => moved(split, event.over));
		case 'stop-editing':
			return {
				...(editing && !event.keep ? withField(state, editing.field, editing.original) : state),
				editing: undefined,
			};
		case 'dialog':
			return withDialog(state, event.dialog);
		case 'progress':
			return {...state, progress: event.text};
		case 'toast':
			return {...state, toast: event.toast};
	}
}

export function reduce(state: State, event: UiEvent): State {
	const after = reduceShared(state, event);
	return viewNamed(state.view).reduce?.(after, event, state) ?? after;
}
