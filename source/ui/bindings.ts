import type {SessionAction} from '../actions/desk.js';
import {materialKinds} from '../model/signals/events.js';
import type {Binding, BindingGroup, Controls} from './controls.js';
import {ask, questionFor} from './prompts.js';
import type {Action} from './reducer.js';
import {
	filterOf,
	focusOf,
	messageFields,
	tabs,
	whatIfFields,
	type Field,
	type PaneId,
	type Toggle,
	type ViewId,
} from './state.js';
import type {Scene} from './view.js';
import {cleanupOptionsOf, cleanupWhatIfs} from './views/cleanup.js';
import {seekKinds} from './views/events.js';
import {commandClip} from './views/findings.js';
import {isSimulating, selectedScope, shiftScope} from './views/routing.js';
import {selectedSession} from './views/sessions.js';
import {formForSession, showTrace} from './views/trace.js';

const send =
	(...actions: Action[]) =>
	({dispatch}: Controls) =>
		dispatch(...actions);
const toggle = (name: Toggle) => send({type: 'toggle', name});
const isBrowsing = ({state}: Scene) => !state.dialog && !state.editing;
const inView =
	(...views: ViewId[]) =>
	(scene: Scene) =>
		isBrowsing(scene) && views.includes(scene.state.view);
const direction = (key: string) => (key === key.toLowerCase() ? 1 : -1);

function move(controls: Controls, by: number): void {
	controls.dispatch(controls.focused().body?.move?.(by));
}

const open = ({focused, dispatch}: Controls) => dispatch(...(focused().body?.open?.() ?? []));

const act =
	(kindFor: (isPinned: boolean) => SessionAction) =>
	({session, request, say}: Controls) => {
		const row = session();
		if (row) request({kind: kindFor(row.pinnedAt !== undefined), agentId: row.agentId, key: row.key});
		else say('No session is selected here.');
	};

const formOf = (field: Field | undefined) =>
	[messageFields, whatIfFields].find((form: readonly string[]) => form.includes(field ?? ''));

function editNeighbour({scene: {state}, dispatch}: Controls, by: number): void {
	const form: readonly Field[] = formOf(state.editing?.field) ?? [];
	const field = form.at((form.findIndex(name => name === state.editing?.field) + by) % form.length);
	if (field) dispatch({type: 'select', pane: focusOf(state), id: field}, {type: 'edit', field});
}

function showView({scene, dispatch}: Controls, view: ViewId): void {
	const isFormUntouched = view === 'routing' && messageFields.every(field => scene.state.fields[field] === undefined);
	const fields = isFormUntouched ? formForSession(scene, selectedSession(scene)) : undefined;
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

const typing: Binding[] = [
	{
		keys: ['enter'],
		description: 'Accept',
		hint: 'accept',
		run(controls) {
			const {editing, fields} = controls.scene.state;
			controls.dispatch({type: 'stop-editing', keep: true});
			const text = editing && fields[editing.field];
			if (text?.trim()) questionFor(editing?.field)?.submit(controls, text);
		},
	},
	{keys: ['esc'], description: 'Cancel', hint: 'cancel', run: send({type: 'stop-editing', keep: false})},
	{
		keys: ['tab', 'down', 'shift+tab', 'up'],
		description: 'In a form, the next or previous field',
		hint: 'next field',
		when: ({state}) => formOf(state.editing?.field) !== undefined,
		run: (controls, key) => editNeighbour(controls, key === 'tab' || key === 'down' ? 1 : -1),
	},
	{
		keys: ['down', 'up'],
		description: 'In a filter, move the selection',
		run: (controls, key) => move(controls, key === 'down' ? 1 : -1),
	},
	{keys: ['backspace'], description: 'Erase a character', run: send({type: 'erase', what: 'character'})},
	{keys: ['ctrl+w'], description: 'Erase a word', run: send({type: 'erase', what: 'word'})},
	{keys: ['ctrl+u'], description: 'Erase everything', hint: 'clear', run: send({type: 'erase', what: 'all'})},
];

const dialogs: Binding[] = [
	{
		keys: ['y'],
		description: 'Run the action',
		when: ({state}) => state.dialog?.kind === 'confirm',
		run: ({confirm}) => confirm(),
	},
	{
		keys: ['enter', 'esc', 'n', 'q', '?'],
		description: 'Cancel or close',
		run({scene: {state}, dispatch}, key) {
			const preview = state.dialog?.kind === 'outcome' && key === 'enter' ? state.dialog.outcome.changedTo : undefined;
			dispatch({type: 'dialog', dialog: preview && {kind: 'confirm', preview}});
		},
	},
];

const moving: Binding[] = [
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

const sessions: Binding[] = [
	{keys: ['enter'], description: 'Open the timeline, event or cursor', hint: 'open', run: open},
	{
		keys: ['n'],
		description: 'Narrow events and watchers to the selected session',
		hint: 'narrow',
		run: toggle('narrowed'),
	},
	{keys: ['s'], description: 'Sort by updated, interaction, started, tokens or key', run: send({type: 'next-sort'})},
	{keys: ['t'], description: 'Relative or absolute times', run: toggle('absoluteTime')},
];

const events: Binding[] = [
	{
		keys: ['right', 'left'],
		description: 'Step forward or back',
		hint: 'step',
		run(controls, key) {
			controls.dispatch({type: 'show', view: 'events', pane: 'log'});
			move(controls, key === 'right' ? 1 : -1);
		},
	},
	{
		keys: ['m', 'M'],
		description: 'The next or previous material event',
		hint: 'material',
		run: ({scene, dispatch}, key) => dispatch(seekKinds(scene, materialKinds, direction(key), 'material event')),
	},
	{
		keys: ['x', 'X'],
		description: 'The next or previous failure',
		hint: 'failure',
		run: ({scene, dispatch}, key) =>
			dispatch(seekKinds(scene, ['run_failed', 'turn_failed'], direction(key), 'failure')),
	},
	{keys: [':'], description: 'Go to a sequence or a time', hint: 'go to', run: controls => ask(controls, 'goTo')},
	{keys: ['enter'], description: 'Open the session’s timeline', run: open},
];

const routing: Binding[] = [
	{
		keys: ['enter'],
		description: 'Edit the selected field',
		hint: 'edit',
		when: scene => !isSimulating(scene),
		run: open,
	},
	{
		keys: ['right', 'left'],
		description: 'The next or previous scope',
		hint: 'scope',
		when: isSimulating,
		run: ({scene, dispatch}, key) => dispatch(shiftScope(scene, key === 'right' ? 1 : -1)),
	},
	{
		keys: ['enter'],
		description: 'List the conversations; on one, trace it',
		hint: 'conversations',
		when: isSimulating,
		run: open,
	},
	{
		keys: ['e'],
		description: 'Add a what-if, as PATH=VALUE',
		hint: 'what if',
		run: controls => ask(controls, 'propose'),
	},
	{
		keys: ['x'],
		description: 'Drop the what-ifs',
		hint: 'drop what-ifs',
		when: ({state}) => state.proposal.length > 0,
		run: send({type: 'propose', edits: []}),
	},
];

const cleanup: Binding[] = [
	{
		keys: ['e'],
		description: 'Change a limit or the date',
		hint: 'what if',
		run: send(
			{type: 'show', view: 'cleanup', pane: 'whatIf'},
			{type: 'select', pane: 'whatIf', id: 'pruneAfter'},
			{type: 'edit', field: 'pruneAfter'},
		),
	},
	{
		keys: ['x'],
		description: 'Drop the what-ifs',
		hint: 'drop what-ifs',
		when: ({state}) => cleanupWhatIfs(state).length > 0,
		run: send({type: 'fill', fields: {pruneAfter: '', maxEntries: '', preserveRecent: '', date: ''}}),
	},
	{
		keys: ['E'],
		description: 'Enforce the plan',
		hint: 'enforce',
		run: ({scene: {state}, request}) =>
			request({kind: 'enforce', options: cleanupOptionsOf(state)}, cleanupWhatIfs(state)),
	},
	{keys: ['enter'], description: 'Edit or switch a field; on a row, open its timeline', run: open},
];

const findings: Binding[] = [
	{keys: ['enter'], description: 'Go to the evidence', hint: 'evidence', run: open},
	{
		keys: ['Y'],
		description: 'Copy the fix’s command',
		hint: 'copy command',
		run: ({scene, copy}) => copy(commandClip(scene)),
	},
];

const timeline: Binding[] = [
	{keys: ['v'], description: 'Show or hide message text', hint: 'text', run: toggle('showsText')},
	{keys: ['enter'], description: 'The same; on a signal, step to it', run: open},
	{keys: ['esc'], description: 'Back', hint: 'back', run: send({type: 'back'})},
];

const demo: Binding[] = [
	{keys: ['.'], description: 'Let one thing happen', run: ({scene}) => scene.setup.demo?.step()},
	{keys: ['>'], description: 'Jump a day', run: ({scene}) => scene.setup.demo?.jumpDay()},
	{
		keys: ['S'],
		description: 'Send a message as anyone',
		run(controls) {
			const {scene} = controls;
			const {channel, account, peer} =
				(scene.state.view === 'routing' ? scene.state.fields : formForSession(scene, controls.session())) ?? {};
			ask(
				controls,
				'send',
				channel && peer ? `${channel}${account && account !== 'default' ? `/${account}` : ''} ${peer} ` : '',
			);
		},
	},
	{
		keys: ['A'],
		description: 'Adopt the selected dmScope',
		hint: 'adopt',
		when: isSimulating,
		run({scene, say}) {
			scene.setup.demo?.adoptScope(selectedScope(scene));
			say(`The demo now runs with dmScope ${selectedScope(scene)}. Press 1 to watch DMs arrive.`);
		},
	},
];

const onSession: Binding[] = [
	{
		keys: ['w'],
		description: 'Trace where its messages go, and why',
		hint: 'why here',
		when: inView('sessions', 'timeline'),
		run({scene, session, dispatch, say}) {
			const fields = formForSession(scene, session());
			if (fields) dispatch(...showTrace(fields));
			else say('No channel writes into this session, so there is no route to trace.');
		},
	},
	{keys: ['r'], description: 'Reset it', hint: 'reset', run: act(() => 'reset')},
	{keys: ['p'], description: 'Pin or unpin it', run: act(isPinned => (isPinned ? 'unpin' : 'pin'))},
	{keys: ['a'], description: 'Archive it', run: act(() => 'archive')},
];

const everywhere: Binding[] = [
	{
		keys: tabs.map((_, index) => String(index + 1)),
		description: 'Switch view',
		run: (controls, key) => showView(controls, tabs[Number(key) - 1] ?? 'sessions'),
	},
	{
		keys: ['/'],
		description: 'Filter as you type',
		hint: 'filter',
		when: scene => scene.state.view !== 'timeline' && (scene.state.view !== 'routing' || isSimulating(scene)),
		run({scene: {state}, dispatch}) {
			const lists = {
				sessions: 'sessions',
				events: 'log',
				watchers: 'watches',
				routing: 'conversations',
				cleanup: 'plan',
				findings: 'findings',
				timeline: 'entries',
			} as const;
			dispatch(
				focusOf(state) === lists[state.view] ? undefined : {type: 'show', view: state.view, pane: lists[state.view]},
			);
			dispatch(
				filterOf(state, state.view)
					? {type: 'fill', fields: {[`${state.view}Filter`]: `${filterOf(state, state.view).trimEnd()} `}}
					: undefined,
				{type: 'edit', field: `${state.view}Filter`},
			);
		},
	},
	{
		keys: ['d'],
		description: 'Compare the dmScope values; again for the next one',
		hint: 'dmScope',
		run: ({scene, dispatch}) =>
			dispatch(
				isSimulating(scene) ? shiftScope(scene, 1) : {type: 'show', view: 'routing', pane: 'scopes', canReturn: true},
			),
	},
	{
		keys: ['y'],
		description: 'Copy the key, fragment or notice',
		hint: 'copy',
		run: ({focused, copy}) => copy(focused().body?.copy),
	},
	{
		keys: ['tab', 'shift+tab'],
		description: 'The next or previous pane',
		hint: 'pane',
		run: ({dispatch}, key) => dispatch({type: 'cycle-pane', by: key === 'tab' ? 1 : -1}),
	},
	{
		keys: ['c'],
		description: 'The cleanup plan',
		hint: 'cleanup',
		run: send({type: 'show', view: 'cleanup', canReturn: true}),
	},
	{keys: ['space'], description: 'Pause or resume', hint: 'pause', run: toggle('paused')},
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

/** The one table behind the handlers, the footer, the help and the manual. The first binding that applies wins. */
export const bindingGroups: readonly BindingGroup[] = [
	{title: 'In a dialog', when: ({state}) => state.dialog !== undefined, bindings: dialogs},
	{title: 'While typing', when: ({state}) => state.editing !== undefined && !state.dialog, bindings: typing},
	{title: 'Sessions', when: inView('sessions'), bindings: sessions},
	{title: 'Events', when: inView('events'), bindings: events},
	{
		title: 'Watchers',
		when: inView('watchers'),
		bindings: [{keys: ['enter'], description: 'Step to the events it is owed', hint: 'owed events', run: open}],
	},
	{title: 'Routing', when: inView('routing'), bindings: routing},
	{title: 'Cleanup', when: inView('cleanup'), bindings: cleanup},
	{title: 'Findings', when: inView('findings'), bindings: findings},
	{title: 'Timeline', when: inView('timeline'), bindings: timeline},
	{title: 'In the demo', when: scene => isBrowsing(scene) && scene.setup.demo !== undefined, bindings: demo},
	{title: 'The selected session', when: inView('sessions', 'timeline', 'cleanup', 'findings'), bindings: onSession},
	{title: 'Everywhere', when: isBrowsing, bindings: everywhere},
	{title: 'Moving', when: ({state}) => !state.editing || state.dialog !== undefined, bindings: moving},
];

export const activeBindings = (scene: Scene): Binding[] =>
	bindingGroups
		.filter(group => group.when(scene))
		.flatMap(group => group.bindings.filter(binding => binding.when?.(scene) ?? true));

const symbols: Record<string, string> = {up: '↑', down: '↓', left: '←', right: '→'};

export const keyLabel = (key: string): string => symbols[key] ?? key;
