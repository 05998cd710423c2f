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

/** It acts on the marked sessions, or else the selected one. Where actions share a key, those decide between them. */
const actOn =
	(name: string) =>
	async ({answered, request, say}: Controls) => {
		const {marked, selected} = await answered(ui => ({
			marked: ui.view.marked?.(ui) ?? [],
			selected: ui.view.session?.(ui),
		}));
		const sessions = marked.length > 0 ? marked : selected ? [selected] : [];
		const [kind] = [...sessionActions].find(([, {key}]) => key.name === name && (key.when?.(sessions) ?? true)) ?? [];
		if (!kind || sessions.length === 0) return say('No session is selected here.');
		request({kind, targets: sessions.map(({agentId, key}) => ({agentId, key})), leavesOut: marked.length > 0});
	};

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
