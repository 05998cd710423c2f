import {formPane} from '../../form.js';
import type {KeyBinding} from '../../keys/binding.js';
import {open, send} from '../../keys/handlers.js';
import {keyClip, type View} from '../../view.js';
import {showTimeline} from '../timeline/state.js';
import {cleanupState, optionsIn, planList, whatIfFields, whatIfForm, whatIfsIn} from './state.js';

export const panes: View['panes'] = {
	plan: {
		list: planList,
		open: ui => showTimeline(planList(ui).selected?.session),
		copy: ui => keyClip(planList(ui).selected?.key),
	},
	summary: {},
	whatIf: formPane('whatIf', whatIfForm),
};

export const keys: KeyBinding[] = [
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
		when: ({state}) => whatIfsIn(state).length > 0,
		run: send({type: 'fill', fields: Object.fromEntries(whatIfFields.map(id => [id, '']))}),
	},
	{
		keys: ['s'],
		description: 'Sort by size, and show what fills each database',
		hint: 'sizes',
		run: ({ui, dispatch}) =>
			dispatch(cleanupState.set({bySize: !cleanupState.of(ui.state).bySize}), {
				type: 'place',
				pane: 'plan',
				place: undefined,
			}),
	},
	{
		keys: ['E'],
		description: 'Enforce the plan',
		hint: 'enforce',
		run: ({ui: {state}, request}) => request({kind: 'enforce', options: optionsIn(state)}, whatIfsIn(state)),
	},
	{keys: ['enter'], description: 'Edit or switch a field; on a row, open its timeline', run: open},
];
