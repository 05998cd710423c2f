import {sortOrders} from '../../../analysis/sort.js';
import {cycled} from '../../../util/values.js';
import type {Handler, KeyBinding} from '../../keys/binding.js';
import {open} from '../../keys/handlers.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {showEvent} from '../events/state.js';
import {showJourneyOf} from '../messages/state.js';
import {showTimeline} from '../timeline/state.js';
import {showWatch} from '../watchers/state.js';
import {cursorList, narrowedKey, selectedSession, sessionList, sessionsState, streamList} from './state.js';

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

export const keys: KeyBinding[] = [
	{keys: ['enter'], description: 'Open the timeline, event or cursor', hint: 'open', run: open},
	{keys: ['n'], description: 'Narrow events and watchers to the selected session', run: toggle('isNarrowed')},
	{
		keys: ['s'],
		description: 'Sort by updated, interaction, started, tokens or key',
		run: ({ui, dispatch}) =>
			dispatch(sessionsState.set({sort: cycled(sortOrders, sessionsState.of(ui.state).sort, 1)})),
	},
	{keys: ['t'], description: 'Relative or absolute times', run: toggle('absoluteTime')},
];
