import type {SessionAction} from '../../actions/context.js';
import type {Binding, Controls} from '../controls.js';
import {focusOf, messageFields, tabs, type PaneId, type ViewId} from '../state.js';
import {isSimulating, shiftScope} from '../views/routing.js';
import {selectedSession} from '../views/sessions.js';
import {formForSession, showTrace, startingForm} from '../views/trace.js';
import {copyFocused, inView, move, send, startFilter, toggle} from './handlers.js';

const noSelection = 'No session is selected here.';

const act =
	(kindFor: (isPinned: boolean) => SessionAction) =>
	({session, request, say}: Controls) => {
		const row = session();
		if (row) request({kind: kindFor(row.pinnedAt !== undefined), agentId: row.agentId, key: row.key});
		else say(noSelection);
	};

function showView({scene, dispatch}: Controls, view: ViewId): void {
	const isFormUntouched = view === 'routing' && messageFields.every(field => scene.state.fields[field] === undefined);
	const fields = isFormUntouched ? startingForm(scene, selectedSession(scene)) : undefined;
	dispatch(fields && {type: 'fill', fields}, {type: 'show', view, pane: view === 'routing' ? 'message' : undefined});
}

const followed: Partial<Record<PaneId, PaneId>> = {
	sessions: 'sessions',
	detail: 'sessions',
	stream: 'stream',
	cursors: 'stream',
	log: 'log',
	step: 'log',
	entries: 'entries',
	entry: 'entries',
};

export const moving: Binding[] = [
	{
		keys: ['down', 'j', 'up', 'k'],
		description: 'Down or up',
		run: (controls, key) => move(controls, key === 'down' || key === 'j' ? 1 : -1),
	},
	{
		keys: ['pgdn', 'ctrl+d', 'pgup', 'ctrl+u'],
		description: 'A page down or up',
		run: (controls, key) =>
			move(controls, (key === 'pgdn' || key === 'ctrl+d' ? 1 : -1) * Math.max(1, controls.focused().rows - 1)),
	},
	{
		keys: ['g', 'home', 'G', 'end'],
		description: 'To the first or last row',
		run: (controls, key) => move(controls, key === 'g' || key === 'home' ? -Infinity : Infinity),
	},
];

export const onSession: Binding[] = [
	{
		keys: ['w'],
		description: 'Trace where its messages go, and why',
		hint: 'why here',
		when: inView('sessions', 'timeline'),
		run({scene, session, dispatch, say}) {
			const fields = formForSession(scene, session());
			if (fields) dispatch(...showTrace(fields));
			else say(session() ? 'No channel writes into this session, so there is no route to trace.' : noSelection);
		},
	},
	{keys: ['r'], description: 'Reset it', hint: 'reset', run: act(() => 'reset')},
	{keys: ['p'], description: 'Pin or unpin it', run: act(isPinned => (isPinned ? 'unpin' : 'pin'))},
	{keys: ['a'], description: 'Archive it', run: act(() => 'archive')},
];

export const everywhere: Binding[] = [
	{
		keys: tabs.map((_, index) => String(index + 1)),
		description: 'Switch view',
		run: (controls, key) => showView(controls, tabs[Number(key) - 1] ?? 'sessions'),
	},
	{
		keys: ['tab', 'shift+tab'],
		description: 'The next or previous pane',
		hint: 'pane',
		run: ({dispatch}, key) => dispatch({type: 'cycle-pane', by: key === 'tab' ? 1 : -1}),
	},
	{keys: ['/'], description: 'Filter the list as you type; in a timeline, search', hint: 'filter', run: startFilter},
	{
		keys: ['d'],
		description: 'Compare the dmScope values; again for the next one',
		hint: 'dmScope',
		run: ({scene, dispatch}) =>
			dispatch(
				isSimulating(scene) ? shiftScope(scene, 1) : {type: 'show', view: 'routing', pane: 'scopes', canReturn: true},
			),
	},
	{keys: ['y'], description: 'Copy the key, fragment or notice', hint: 'copy', run: copyFocused},
	{
		keys: ['c'],
		description: 'The cleanup plan',
		hint: 'cleanup',
		run: send({type: 'show', view: 'cleanup', canReturn: true}),
	},
	{keys: ['space'], description: 'Pause or resume', run: toggle('paused')},
	{
		keys: ['f'],
		description: 'Follow the newest row, or stop',
		when: ({state}) => focusOf(state) in followed,
		run: ({scene: {state}, dispatch}) => dispatch({type: 'follow', pane: followed[focusOf(state)] ?? 'sessions'}),
	},
	{keys: ['+'], description: 'Zoom the pane', run: toggle('zoomed')},
	{keys: ['esc'], description: 'Leave the zoom, clear the filter, or go back', run: send({type: 'back'})},
	{keys: ['?'], description: 'Help', hint: 'help', run: send({type: 'dialog', dialog: {kind: 'help'}})},
	{
		keys: ['q'],
		description: 'Quit',
		hint: 'quit',
		run: ({scene, say, quit}) =>
			scene.state.progress ? say('An action is still running. Ctrl+C quits anyway.') : quit(),
	},
];
