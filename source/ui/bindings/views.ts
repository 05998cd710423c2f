import {materialKinds} from '../../model/signals/events.js';
import type {Binding} from '../controls.js';
import {ask} from '../prompts.js';
import {filterOf} from '../state.js';
import {cleanupOptionsOf, cleanupWhatIfs} from '../views/cleanup.js';
import {seekKinds} from '../views/events.js';
import {commandClip} from '../views/findings.js';
import {isSimulating, selectedScope, shiftScope} from '../views/routing.js';
import {formForSession} from '../views/trace.js';
import {copyFocused, move, open, send, startFilter, toggle} from './handlers.js';

const direction = (key: string) => (key === key.toLowerCase() ? 1 : -1);

export const sessions: Binding[] = [
	{keys: ['enter'], description: 'Open the timeline, event or cursor', hint: 'open', run: open},
	{keys: ['n'], description: 'Narrow events and watchers to the selected session', run: toggle('narrowed')},
	{keys: ['s'], description: 'Sort by updated, interaction, started, tokens or key', run: send({type: 'next-sort'})},
	{keys: ['t'], description: 'Relative or absolute times', run: toggle('absoluteTime')},
];

export const events: Binding[] = [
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

export const routing: Binding[] = [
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

export const cleanup: Binding[] = [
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

export const findings: Binding[] = [
	{keys: ['enter'], description: 'Go to the evidence', hint: 'evidence', run: open},
	{
		keys: ['y'],
		description: 'Copy the fix: its config fragment, or else its command',
		hint: 'copy fix',
		run: copyFocused,
	},
	{
		keys: ['Y'],
		description: 'Copy the fix’s command',
		hint: 'copy command',
		when: scene => commandClip(scene) !== undefined,
		run: ({scene, copy}) => copy(commandClip(scene)),
	},
];

export const timeline: Binding[] = [
	{keys: ['v'], description: 'Show or hide message text', hint: 'text', run: toggle('showsText')},
	{keys: ['enter'], description: 'The same; on a signal, step to it', run: open},
	{keys: ['/'], description: 'Search names, tools and message text', hint: 'search', run: startFilter},
	{
		keys: ['n', 'N'],
		description: 'The next older or newer match',
		hint: 'next match',
		when: ({state}) => filterOf(state, 'timeline') !== '',
		run: ({dispatch}, key) => dispatch({type: 'seek', to: key === 'n' ? 'older' : 'newer'}),
	},
	{keys: ['esc'], description: 'Back', hint: 'back', run: send({type: 'back'})},
];

export const demo: Binding[] = [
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

export const watchers: Binding[] = [
	{keys: ['enter'], description: 'Step to the events it is owed', hint: 'owed events', run: open},
];
