import {parseAssignment} from '../../../config/edits.js';
import {dmScopes} from '../../../model/settings.js';
import {usageError} from '../../../util/failure.js';
import {cycled} from '../../../util/values.js';
import {formPane} from '../../form.js';
import {bothWays, type Controls, type KeyBinding, type Prompt} from '../../keys/binding.js';
import {open, send, startPrompt} from '../../keys/handlers.js';
import {keyClip, type Clip, type Ui, type View} from '../../view.js';
import {selectedSession} from '../sessions/state.js';
import {formFor, inboundIn, messageForm, showTrace} from './message.js';
import {
	askChoice,
	askTrace,
	conversationList,
	isSimulating,
	propose,
	routingState,
	scopeList,
	selectedScope,
	showScopes,
} from './state.js';

function fragmentClip(ui: Ui): Clip | undefined {
	const text = askChoice(ui).value?.fragments[selectedScope(ui)];
	return text ? {what: 'the config fragment', text} : undefined;
}

export const panes: View['panes'] = {
	message: formPane('message', messageForm),
	trace: {copy: ui => keyClip(askTrace(ui).value?.destinations[0]?.key)},
	scopes: {list: scopeList, copy: fragmentClip, open: () => [{type: 'show', view: 'routing', pane: 'conversations'}]},
	conversations: {
		list: conversationList,
		copy: fragmentClip,
		open(ui) {
			const row = conversationList(ui).selected;
			return row && showTrace(formFor({message: row.message}));
		},
	},
	consequences: {describes: 'scopes', copy: fragmentClip},
};

/** An untouched form starts with the selected session's chat, or else the latest of any, so that it is not empty. */
export async function enter({ui, answered, ask, dispatch}: Controls): Promise<void> {
	if (messageForm.every(({id}) => ui.state.fields[id] === undefined)) {
		const selected = await answered(selectedSession);
		const session = selected && {agentId: selected.agentId, key: selected.key};
		const inbound = await ask('latestInbound', {session, orAny: true});
		dispatch(inbound && {type: 'fill', fields: formFor(inbound)});
	}
	dispatch({type: 'show', view: 'routing', pane: 'message'});
}

async function shiftScope({answered, dispatch}: Controls, by: number): Promise<void> {
	dispatch({type: 'select', pane: 'scopes', id: cycled(dmScopes, await answered(selectedScope), by)});
}

export async function compareScopes(controls: Controls): Promise<void> {
	if (isSimulating(controls.ui)) await shiftScope(controls, 1);
	else controls.dispatch(showScopes);
}

const whatIf: Prompt = {
	label: 'What if (PATH=VALUE):',
	async submit({ui, ask, dispatch}, text) {
		const {edits} = routingState.of(ui.state);
		const edit = parseAssignment(text);
		// An edit that cannot even be applied is refused here, before it is kept.
		await ask('tryEdit', {edits, edit});
		dispatch(...propose([...edits, edit]));
	},
};

const sendToAgent: Prompt = {
	label: 'Send this chat to agent:',
	async submit({ui, ask, dispatch, copy}, agentId) {
		const inbound = inboundIn(ui.state.fields);
		if (!inbound || !('message' in inbound)) throw usageError('Enter a channel and a peer first.');
		const {edits, fragment} = await ask('bindingFor', {
			message: inbound.message,
			agentId,
			...routingState.of(ui.state),
		});
		dispatch(...propose(edits), showScopes);
		copy({what: 'the config fragment', text: fragment});
	},
};

export const keys: KeyBinding[] = [
	{
		keys: ['enter'],
		description: 'Edit or switch the selected field',
		hint: 'edit',
		when: ui => !isSimulating(ui),
		run: open,
	},
	{
		keys: ['b'],
		description: 'Send this chat to an agent: build the binding, simulate it and copy it',
		hint: 'bind',
		when: ui => !isSimulating(ui),
		run: send(...startPrompt(sendToAgent)),
	},
	...bothWays({
		forward: ['right'],
		back: ['left'],
		description: 'The next or previous scope',
		hint: 'scope',
		when: isSimulating,
		run: shiftScope,
	}),
	{
		keys: ['enter'],
		description: 'List the conversations; on one, trace it',
		hint: 'conversations',
		when: isSimulating,
		run: open,
	},
	{keys: ['e'], description: 'Add a what-if, as PATH=VALUE', hint: 'what if', run: send(...startPrompt(whatIf))},
	{
		keys: ['x'],
		description: 'Drop the what-ifs',
		hint: 'drop what-ifs',
		when: ({state}) => routingState.of(state).edits.length > 0,
		run: send(...propose([])),
	},
];
