import type {Binding, Controls} from '../controls.js';
import {questionFor} from '../prompts.js';
import {consent, focusOf, messageFields, whatIfFields, type Field} from '../state.js';
import {move, send, startFilter} from './handlers.js';

const formOf = (field: Field | undefined) =>
	[messageFields, whatIfFields].find((form: readonly string[]) => form.includes(field ?? ''));

function editNeighbour({scene: {state}, dispatch}: Controls, by: number): void {
	const form: readonly Field[] = formOf(state.editing?.field) ?? [];
	const field = form.at((form.findIndex(name => name === state.editing?.field) + by) % form.length);
	if (field) dispatch({type: 'select', pane: focusOf(state), id: field}, {type: 'edit', field});
}

const erasing: Binding[] = [
	{keys: ['backspace'], description: 'Erase a character', run: send({type: 'erase', what: 'character'})},
	{keys: ['ctrl+w'], description: 'Erase a word', run: send({type: 'erase', what: 'word'})},
	{keys: ['ctrl+u'], description: 'Erase everything', hint: 'clear', run: send({type: 'erase', what: 'all'})},
];

export const typing: Binding[] = [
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
	...erasing,
];

const closeDialog = send({type: 'dialog', dialog: undefined});

export const confirming: Binding[] = [
	{
		keys: ['enter'],
		description: `Run the action if "${consent}" has been typed; otherwise cancel`,
		run(controls) {
			const {dialog, fields} = controls.scene.state;
			if (dialog?.kind === 'confirm' && fields.confirmation === consent) return controls.confirm();
			closeDialog(controls);
			controls.say(`Cancelled, and nothing was changed. To act, type ${consent} in the preview.`);
		},
	},
	{keys: ['esc'], description: 'Cancel', hint: 'cancel', run: closeDialog},
	...erasing,
];

export const dialogs: Binding[] = [
	{
		keys: ['enter', 'esc', 'q', '?'],
		description: 'Close',
		run({scene: {state}, dispatch}, key) {
			const preview = state.dialog?.kind === 'outcome' && key === 'enter' ? state.dialog.outcome.changedTo : undefined;
			dispatch({type: 'dialog', dialog: preview && {kind: 'confirm', preview}});
		},
	},
	{
		keys: ['/'],
		description: 'Close, and filter or search',
		run(controls) {
			closeDialog(controls);
			startFilter(controls);
		},
	},
];
