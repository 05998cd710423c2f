import {sortOrders} from '../analysis/sort.js';
import type {Edit} from '../config/edits.js';
import {
	consent,
	filterOf,
	focusOf,
	isAsking,
	panesOf,
	type Dialog,
	type Field,
	type Fields,
	type PaneId,
	type Place,
	type State,
	type Toggle,
	type ViewId,
} from './state.js';

export type Action =
	| {readonly type: 'show'; readonly view: ViewId; readonly pane?: PaneId; readonly canReturn?: boolean}
	| {readonly type: 'cycle-pane'; readonly by: 1 | -1}
	| {readonly type: 'back'}
	| {readonly type: 'place'; readonly pane: PaneId | 'dialog'; readonly place: Place; readonly follows?: boolean}
	| {readonly type: 'select'; readonly pane: PaneId; readonly id: string}
	| {readonly type: 'follow'; readonly pane: PaneId}
	| {readonly type: 'toggle'; readonly name: Toggle}
	| {readonly type: 'next-sort'}
	| {readonly type: 'fill'; readonly fields: Fields}
	| {readonly type: 'edit'; readonly field: Field}
	| {readonly type: 'type'; readonly text: string}
	| {readonly type: 'erase'; readonly what: 'character' | 'word' | 'all'}
	| {readonly type: 'stop-editing'; readonly keep: boolean}
	| {readonly type: 'narrow-events'; readonly key: string | undefined}
	| {readonly type: 'open-timeline'; readonly agentId: string; readonly key: string}
	| {readonly type: 'seek'; readonly to: State['seek']}
	| {readonly type: 'propose'; readonly edits: readonly Edit[]}
	| {readonly type: 'dialog'; readonly dialog: Dialog | undefined}
	| {readonly type: 'progress'; readonly text: string | undefined}
	| {readonly type: 'toast'; readonly toast: State['toast']};

/** Room for the longest key worth pasting. */
export const longestField = 10_240;

const erasures = {character: /.$/su, word: /[^\s:]*[\s:]*$/u, all: /.*/su};

/** Panes that describe another pane's selection, and so start from their top when it moves. */
const describedBy: Partial<Record<PaneId | 'dialog', PaneId>> = {
	sessions: 'detail',
	log: 'step',
	watches: 'watch',
	scopes: 'consequences',
	findings: 'finding',
	entries: 'entry',
};

const filtered: Partial<Record<Field, PaneId>> = {
	sessionsFilter: 'sessions',
	watchersFilter: 'watches',
	routingFilter: 'conversations',
	cleanupFilter: 'plan',
	findingsFilter: 'findings',
};

function show(state: State, view: ViewId, pane?: PaneId, canReturn = false): State {
	const cameFrom = view === state.view ? state.cameFrom : canReturn ? state.view : undefined;
	// Message text is shown only for as long as the operator stays on it.
	return {
		...state,
		view,
		cameFrom,
		zoomed: false,
		showsText: false,
		focus: {...state.focus, ...(pane && {[view]: pane})},
	};
}

function withPlace(state: State, pane: PaneId | 'dialog', place: Place, follows?: boolean): State {
	const dependent = place.id !== state.places[pane]?.id && describedBy[pane];
	const places = {...state.places, [pane]: place, ...(dependent && {[dependent]: undefined})};
	return {...state, places, following: follows === undefined ? state.following : {...state.following, [pane]: follows}};
}

function withField(state: State, field: Field, text: string): State {
	const pane = filtered[field];
	// While a filter is typed the selection goes to the best match. Clearing it keeps the selection.
	const places = pane && text ? {...state.places, [pane]: undefined} : state.places;
	const seek = field === 'timelineFilter' && text ? 'nearest' : undefined;
	return {...state, places, seek, fields: {...state.fields, [field]: text.slice(0, longestField)}};
}

/**
 * What was typed before the preview appeared stays in the answer, so that prose ending in "yes" confirms nothing.
 * The start of the word itself is dropped, because it agreed to nothing that had been seen.
 */
function withDialog(state: State, dialog: Dialog | undefined): State {
	const typedAhead = state.dialog?.kind === 'preparing' ? (state.fields.confirmation ?? '') : '';
	const next = {...state, dialog, places: {...state.places, dialog: undefined}};
	if (!isAsking(next)) return isAsking(state) ? {...next, editing: undefined} : next;
	return {
		...next,
		editing: {field: 'confirmation', original: ''},
		fields: {...state.fields, confirmation: consent.startsWith(typedAhead) ? '' : typedAhead},
	};
}

function back(state: State): State {
	const {view, cameFrom} = state;
	if (state.zoomed) return {...state, zoomed: false};
	if (filterOf(state, view)) return withField(state, `${view}Filter`, '');
	const unnarrowed = view === 'events' ? {...state, eventsKey: undefined} : state;
	if (cameFrom) return show(unnarrowed, cameFrom);
	if (view === 'events' && state.eventsKey) return unnarrowed;
	return focusOf(state) === panesOf[view][0] ? show(state, 'sessions') : show(state, view, panesOf[view][0]);
}

const cycled = <T>(items: readonly T[], current: T, by: number): T =>
	items[(items.indexOf(current) + by + items.length) % items.length] ?? current;

export function reduce(state: State, action: Action): State {
	const {editing, fields} = state;
	const typed = (editing && fields[editing.field]) ?? '';
	switch (action.type) {
		case 'show':
			return show(state, action.view, action.pane, action.canReturn);
		case 'cycle-pane':
			return {
				...state,
				focus: {...state.focus, [state.view]: cycled<PaneId>(panesOf[state.view], focusOf(state), action.by)},
			};
		case 'back':
			return back(state);
		case 'place':
			return withPlace(state, action.pane, action.place, action.follows);
		case 'select':
			return withPlace(state, action.pane, {index: 0, top: 0, ...state.places[action.pane], id: action.id}, false);
		case 'follow':
			return {...state, following: {...state.following, [action.pane]: !state.following[action.pane]}};
		case 'toggle':
			return {...state, [action.name]: !state[action.name]};
		case 'next-sort':
			return {...state, sort: cycled(sortOrders, state.sort, 1)};
		case 'fill':
			return {...state, fields: {...fields, ...action.fields}};
		case 'edit':
			return {...state, editing: {field: action.field, original: fields[action.field] ?? ''}};
		case 'type':
			return editing ? withField(state, editing.field, typed + action.text) : state;
		case 'erase':
			return editing ? withField(state, editing.field, typed.replace(erasures[action.what], '')) : state;
		case 'stop-editing':
			return {
				...(editing && !action.keep ? withField(state, editing.field, editing.original) : state),
				editing: undefined,
			};
		case 'narrow-events':
			return {...state, eventsKey: action.key, fields: {...fields, eventsFilter: ''}};
		case 'open-timeline': {
			const fresh = withPlace(show(state, 'timeline', 'entries', true), 'entries', {index: 0, top: 0}, true);
			return {...withField(fresh, 'timelineFilter', ''), timeline: {agentId: action.agentId, key: action.key}};
		}
		case 'seek':
			return {...state, seek: action.to};
		case 'propose':
			return {...state, proposal: action.edits, places: {...state.places, scopes: undefined}};
		case 'dialog':
			return withDialog(state, action.dialog);
		case 'progress':
			return {...state, progress: action.text};
		case 'toast':
			return {...state, toast: action.toast};
	}
}
