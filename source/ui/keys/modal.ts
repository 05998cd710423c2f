import {cycled} from '../../util/values.js';
import type {Stretch} from '../caret.js';
import {consent, isAsking, type FieldId} from '../state.js';
import type {Ui} from '../view.js';
import {bothWays, type Controls, type KeyBinding} from './binding.js';
import {move, send, startFilter} from './handlers.js';

const typedFields = ({view, focus}: Ui): FieldId[] =>
	(view.panes[focus]?.form ?? []).flatMap(({id, isSwitch}) => (isSwitch ? [] : id));

function editNeighbour({ui, dispatch}: Controls, by: number): void {
	const field = cycled(typedFields(ui), ui.state.editing?.field ?? '', by);
	dispatch({type: 'select', pane: ui.focus, id: field}, {type: 'edit', field});
}

async function accept(controls: Controls): Promise<void> {
	const {editing, fields} = controls.ui.state;
	controls.dispatch({type: 'stop-editing', keep: true});
	const text = editing && fields[editing.field];
	if (editing?.prompt && text?.trim()) await editing.prompt.submit(controls, text);
	// The next key may clear the filter, and should find its best match selected.
	else await controls.answered(ui => ui.view.panes[ui.focus]?.list?.(ui));
}

const caret = (keys: readonly string[], description: string, over: Stretch): KeyBinding => ({
	keys,
	description,
	run: send({type: 'move-caret', over}),
});

export const inField: KeyBinding[] = [
	caret(['left'], 'Move the caret', 'character-back'),
	caret(['right'], 'Move the caret', 'character-on'),
	caret(['ctrl+left', 'alt+left', 'alt+b'], 'Move it by a word', 'word-back'),
	caret(['ctrl+right', 'alt+right', 'alt+f'], 'Move it by a word', 'word-on'),
	// In a preview, Home and End scroll.
	{...caret(['home'], 'Move it to the start or the end', 'start'), when: ({state}) => !isAsking(state)},
	caret(['ctrl+a'], 'Move it to the start or the end', 'start'),
	{...caret(['end'], 'Move it to the start or the end', 'end'), when: ({state}) => !isAsking(state)},
	caret(['ctrl+e'], 'Move it to the start or the end', 'end'),
	{keys: ['backspace'], description: 'Erase a character', run: send({type: 'erase', what: 'character-back'})},
	{keys: ['delete'], description: 'Erase a character', run: send({type: 'erase', what: 'character-on'})},
	{keys: ['ctrl+w'], description: 'Erase a word', run: send({type: 'erase', what: 'word-back'})},
	{keys: ['ctrl+k'], description: 'Erase to the end', run: send({type: 'erase', what: 'end'})},
	{keys: ['ctrl+u'], description: 'Erase everything', hint: 'clear', run: send({type: 'erase', what: 'all'})},
];

export const typing: KeyBinding[] = [
	{keys: ['enter'], description: 'Accept', hint: 'accept', run: accept},
	{keys: ['esc'], description: 'Cancel', hint: 'cancel', run: send({type: 'stop-editing', keep: false})},
	...bothWays({
		forward: ['tab', 'down'],
		back: ['shift+tab', 'up'],
		description: 'In a form, the next or previous field',
		hint: 'next field',
		when: ui => typedFields(ui).includes(ui.state.editing?.field ?? ''),
		run: editNeighbour,
	}),
	...bothWays({forward: ['down'], back: ['up'], description: 'In a filter, move the selection', run: move}),
];

const closeDialog = send({type: 'dialog', dialog: undefined});

export const confirming: KeyBinding[] = [
	{
		keys: ['enter'],
		description: `Run the action if "${consent}" has been typed; otherwise cancel`,
		run(controls) {
			const {dialog, fields} = controls.ui.state;
			if (dialog?.kind === 'confirm' && fields.confirmation === consent) return controls.confirm();
			closeDialog(controls);
			controls.say(`Cancelled, and nothing was changed. To act, type ${consent} in the preview.`);
		},
	},
	{keys: ['esc'], description: 'Cancel', hint: 'cancel', run: closeDialog},
];

export const acting: KeyBinding[] = [
	{keys: ['esc'], description: 'Stop after the current call', hint: 'stop', run: ({stopAction}) => stopAction()},
];

export const dialogs: KeyBinding[] = [
	{
		keys: ['enter'],
		description: 'Close',
		run({ui: {state}, dispatch}) {
			const preview = state.dialog?.kind === 'outcome' ? state.dialog.outcome.changedTo : undefined;
			dispatch({type: 'dialog', dialog: preview && {kind: 'confirm', preview}});
		},
	},
	{keys: ['esc', 'q', '?'], description: 'Close', run: closeDialog},
	{
		keys: ['/'],
		description: 'Close, and filter or search',
		run(controls) {
			closeDialog(controls);
			startFilter(controls);
		},
	},
];
