import {sortOrders, type SortOrder} from '../../../analysis/sort.js';
import {cycled} from '../../../util/values.js';
import type {Controls, Handler, KeyBinding} from '../../keys/binding.js';
import {open, send} from '../../keys/handlers.js';
import type {UiEvent} from '../../ui-event.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {showEvent} from '../events/state.js';
import {showJourneyOf} from '../messages/state.js';
import {showTimeline} from '../timeline/state.js';
import {showWatch} from '../watchers/state.js';
import {markShown, toggleMark} from './marks.js';
import {
	askDetail,
	cursorList,
	narrowedKey,
	selectedSession,
	sessionList,
	sessionsState,
	showSession,
	streamList,
} from './state.js';

const aboutSession: PaneKeys = {
	follows: 'sessions',
	open: ui => showTimeline(selectedSession(ui)),
	copy: ui => keyClip(selectedSession(ui)?.key),
};

export const panes: View['panes'] = {
	sessions: {...aboutSession, list: sessionList},
	detail: {...aboutSession, describes: 'sessions'},
	stream: {
		list: streamList,
		follows: 'stream',
		open: ui =>
			showJourneyOf(streamList(ui).selected?.event) ?? showEvent(streamList(ui).selected?.id, narrowedKey(ui)),
		copy: ui => keyClip(streamList(ui).selected?.event.sessionKey),
	},
	cursors: {
		list: cursorList,
		follows: 'stream',
		open: ui => showWatch(cursorList(ui).selected?.id),
		copy(ui) {
			const watch = cursorList(ui).selected;
			return watch && {what: 'the watcher’s key', text: watch.cursor.watcher};
		},
	},
};

const toggle =
	(name: 'absoluteTime' | 'isNarrowed'): Handler =>
	({ui, dispatch}) =>
		dispatch(sessionsState.set({[name]: !sessionsState.of(ui.state)[name]}));

/** The selection goes to the top, where the answer is. */
const sortedBy = (sort: SortOrder): UiEvent[] => [
	sessionsState.set({sort}),
	{type: 'place', pane: 'sessions', place: undefined},
];

const sortByNext: Handler = ({ui, dispatch}) =>
	dispatch(...sortedBy(cycled(sortOrders, sessionsState.of(ui.state).sort, 1)));

async function showRelative({answered, dispatch, say}: Controls): Promise<void> {
	const detail = await answered(ui => {
		const session = selectedSession(ui);
		return session && askDetail(ui, session).value;
	});
	const [relative] = detail?.relatives ?? [];
	if (relative) dispatch(...showSession(relative.id));
	else say('No chat of this session is known to have had another.');
}

export const keys: KeyBinding[] = [
	{keys: ['enter'], description: 'Open the timeline, event or cursor', hint: 'open', run: open},
	{keys: ['n'], description: 'Narrow events and watchers to the selected session', run: toggle('isNarrowed')},
	{
		keys: ['x'],
		description: 'Mark or unmark it; actions then apply to all that are marked',
		hint: 'mark',
		run: toggleMark,
	},
	{keys: ['*'], description: 'Mark all that the filter shows, or unmark them', run: markShown},
	{
		keys: ['esc'],
		description: 'Unmark all',
		hint: 'unmark',
		when: ({state}) => sessionsState.of(state).marks.length > 0,
		run: send(sessionsState.set({marks: []})),
	},
	{keys: ['s'], description: `Sort by the next of: ${sortOrders.join(', ')}`, hint: 'sort', run: sortByNext},
	{keys: ['$'], description: 'Sort by cost', run: send(...sortedBy('cost'))},
	{keys: ['o'], description: 'Go to the session that its chat moved to or came from', run: showRelative},
	{keys: ['t'], description: 'Relative or absolute times', run: toggle('absoluteTime')},
];
