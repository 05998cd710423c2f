import {sessionActions} from '../../actions/session/index.js';
import type {SelectedSession} from '../view.js';
import {showMessages} from '../views/messages/state.js';
import {formFor, showTrace} from '../views/routing/message.js';
import type {Controls, KeyBinding} from './binding.js';

async function withSession({answered, say}: Controls, use: (session: SelectedSession) => unknown): Promise<void> {
	const session = await answered(ui => ui.view.session?.(ui));
	if (session) await use(session);
	else say('No session is selected here.');
}

const traceSession = async (controls: Controls) =>
	withSession(controls, async ({agentId, key}) => {
		const inbound = await controls.ask('latestInbound', {session: {agentId, key}});
		if (inbound) controls.dispatch(...showTrace(formFor(inbound)));
		else controls.say('No channel writes into this session, so there is no route to trace.');
	});

/** Where actions share a key, the session as it is after any wait decides between them. */
const actOn = (name: string) => async (controls: Controls) =>
	withSession(controls, session => {
		const [kind] = [...sessionActions].find(([, {key}]) => key.name === name && (key.when?.(session) ?? true)) ?? [];
		if (kind) controls.request({kind, agentId: session.agentId, key: session.key});
	});

export const onSession: KeyBinding[] = [
	{
		keys: ['w'],
		description: 'Trace where its messages go, and why',
		hint: 'why here',
		when: ({view}) => view.offers?.includes('trace') === true,
		run: traceSession,
	},
	{
		keys: ['m'],
		description: 'List its messages, and what became of each',
		run: async controls => withSession(controls, ({key}) => controls.dispatch(...showMessages({filter: `key:${key}`}))),
	},
	...[...sessionActions.values()].map(({key: {name, description, hint}}) => ({
		keys: [name],
		description,
		hint,
		run: actOn(name),
	})),
];
