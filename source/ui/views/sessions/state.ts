import type {SortOrder} from '../../../analysis/sort.js';
import type {Session, SessionRef} from '../../../model/session.js';
import {mostSenders} from '../../../wording/session.js';
import {askList, neighbours} from '../../list.js';
import {filterField, filterOf, type State} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';
import type {Ui} from '../../view.js';
import {viewState} from '../../view-state.js';
import {askEvents} from '../events/state.js';

type Values = {
	readonly sort: SortOrder;
	readonly absoluteTime: boolean;
	/** The events and watchers are only those of the selected session. */
	readonly isNarrowed: boolean;
	readonly marks: ReadonlyArray<Pick<Session, 'id' | 'agentId' | 'key'>>;
};

export const sessionsState = viewState<Values>('sessions', {
	sort: 'updated',
	absoluteTime: false,
	isNarrowed: false,
	marks: [],
});

/** Marks last until an action on them is done, so that one which stopped halfway can be run on the rest. */
export const reduce = (after: State, event: UiEvent): State =>
	event.type === 'dialog' && event.dialog?.kind === 'outcome' && event.dialog.outcome.isDone
		? sessionsState.changed(after, {marks: []})
		: after;

const askMarked = ({ask, state}: Ui) => {
	const {marks} = sessionsState.of(state);
	return marks.length > 0 ? ask('sessionsStored', {among: marks}) : undefined;
};

/** The marked sessions as the store has them now. */
export const markedSessions = (ui: Ui): readonly SessionRef[] => askMarked(ui)?.value ?? [];

/** A mark goes with its session, so that it does not pass to a new one under the same key. */
export function settle(ui: Ui): UiEvent[] {
	const {value, isExact} = askMarked(ui) ?? {};
	const hasLost = isExact && value && value.length < sessionsState.of(ui.state).marks.length;
	return hasLost ? [sessionsState.set({marks: value})] : [];
}

export const showSession = (id: string): UiEvent[] => [
	{type: 'fill', fields: {[filterField('sessions')]: ''}},
	{type: 'select', pane: 'sessions', id},
	{type: 'show', view: 'sessions', pane: 'sessions', canReturn: true},
];

export const sessionList = (ui: Ui) =>
	askList(ui, 'sessions', [
		'sessions',
		{filter: filterOf(ui.state, 'sessions'), sort: sessionsState.of(ui.state).sort},
	]);

export const selectedSession = (ui: Ui): Session | undefined => sessionList(ui).selected?.session;

export const narrowedKey = (ui: Ui): string | undefined =>
	sessionsState.of(ui.state).isNarrowed ? selectedSession(ui)?.key : undefined;

export const streamList = (ui: Ui) => askEvents(ui, 'stream', {key: narrowedKey(ui)});

export const cursorList = (ui: Ui) => askList(ui, 'cursors', ['watches', {key: narrowedKey(ui), pendingFirst: true}]);

export const askDetail = ({ask}: Ui, {id, agentId, key}: Session, isPrefetch = false) =>
	ask('sessionDetail', {agentId, key, most: mostSenders}, {slot: id, isPrefetch});

export function read(ui: Ui) {
	askMarked(ui);
	const sessions = sessionList(ui);
	const detail = sessions.selected && askDetail(ui, sessions.selected.session);
	for (const {session} of neighbours(sessions)) askDetail(ui, session, true);
	return {sessions, detail, stream: streamList(ui), cursors: cursorList(ui), narrowedKey: narrowedKey(ui)};
}

export type Props = ReturnType<typeof read>;
