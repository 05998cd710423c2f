import {parsePeer} from '../../model/routing/message.js';
import {usageError} from '../../util/failure.js';
import {formFor} from '../views/routing/message.js';
import {isSimulating, selectedScope} from '../views/routing/state.js';
import type {Controls, KeyBinding, Prompt} from './binding.js';
import {startPrompt} from './handlers.js';

const sending: Prompt = {
	label: 'Send (CHANNEL[/ACCOUNT] KIND:ID TEXT):',
	async submit({moveDemo, say}, text) {
		const [, channel, accountId, peer, words] = /^\s*([^\s/]+)(?:\/(\S+))?\s+(\S+)\s*(.*)$/.exec(text) ?? [];
		if (!channel || !peer) throw usageError('Write it like: telegram direct:510000101 hello');
		const message = {channel, accountId, peer: parsePeer(peer)};
		say((await moveDemo({kind: 'send', message, text: words || 'hello'})) ?? '');
	},
};

/** The prompt starts with the chat that is on screen. */
async function startSending({ui, answered, ask, dispatch}: Controls): Promise<void> {
	const session = await answered(now => now.view.session?.(now));
	const inbound = session && (await ask('latestInbound', {session: {agentId: session.agentId, key: session.key}}));
	const {channel, account, peer} = (ui.view.id === 'routing' ? ui.state.fields : inbound && formFor(inbound)) ?? {};
	const suffix = account && account !== 'default' ? `/${account}` : '';
	dispatch(...startPrompt(sending, channel && peer ? `${channel}${suffix} ${peer} ` : ''));
}

export const demo: KeyBinding[] = [
	{keys: ['.'], description: 'Let one thing happen', run: async ({moveDemo}) => moveDemo({kind: 'step'})},
	{keys: ['>'], description: 'Jump a day', run: async ({moveDemo}) => moveDemo({kind: 'jump-day'})},
	{keys: ['S'], description: 'Send a message as anyone', run: startSending},
	{
		keys: ['A'],
		description: 'Adopt the selected dmScope',
		hint: 'adopt',
		when: isSimulating,
		async run({answered, moveDemo, say}) {
			const scope = await answered(selectedScope);
			await moveDemo({kind: 'adopt', scope});
			say(`The demo now runs with dmScope ${scope}. Press 1 to watch DMs arrive.`);
		},
	},
];
