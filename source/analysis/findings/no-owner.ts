import {cite} from '../../config/config.js';
import {rosterOf} from '../../model/routing/roster.js';
import type {Binding} from '../../model/settings.js';
import {asList, count, groupBy, unique} from '../../util/values.js';
import {nameOf} from '../conversations.js';
import type {Placement} from '../simulation.js';
import {ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

const storedAgent = ({conversation}: Placement) => conversation.stays[0]?.session.agentId ?? '';

/** Bindings that give each of one account's chats back to the agent whose store holds it. */
function bindingsFor(chats: readonly Placement[], roster: readonly string[]): Binding[] {
	const [most = [], ...others] = [...groupBy(chats, storedAgent)]
		.filter(([agentId]) => roster.includes(agentId))
		.map(([, group]) => group)
		.sort((a, b) => b.length - a.length);
	const bind = (chat: Placement, isPeerOnly: boolean): Binding => {
		const {channel, accountId, peer} = chat.conversation.message;
		return {agentId: storedAgent(chat), match: {channel, accountId, ...(isPeerOnly && {peer})}};
	};
	return [...others.flat().map(chat => bind(chat, true)), ...most.slice(0, 1).map(chat => bind(chat, false))];
}

/** Chats that have written before, and whose next message no agent would take. */
export function noOwner({config, router}: Predictions, unowned: readonly Placement[]): Diagnosis[] {
	const accounts = groupBy(unowned, ({conversation: {message}}) => `${message.channel}, account ${message.accountId}`);
	const roster = rosterOf(router.settings).map(agent => agent.id);
	const perAccount = [...accounts.values()].map(chats => bindingsFor(chats, roster));
	const added = perAccount.flat();
	const edits =
		added.length > 0 ? [{path: ['bindings'], value: [...asList(config.written.bindings), ...added]}] : undefined;
	const isPartial = perAccount.some(bindings => bindings.length === 0);
	return ifAny(unowned, first => ({
		cause: 'no-owner',
		severity: 'warning',
		title: `No agent owns the next message of ${count(unowned.length, 'conversation')}`,
		basis: 'predicted',
		keys: unique(unowned.flatMap(({conversation}) => conversation.stays[0]?.session.key ?? [])),
		evidence: [
			`${cite(config, ['agents', 'ownership'])} is explicit, so a message that no binding claims gets no reply`,
			...listed([...accounts], ([account, chats]) => {
				const names = listed(chats, chat => nameOf(chat.conversation)).join(', ');
				return `${account} has no owner. These chats wrote there: ${names}`;
			}),
		],
		fix: {
			edits,
			summary: [
				edits && 'Add a binding for the account. These keep each chat with the agent that holds its session.',
				isPartial && 'Still to do: add a binding for the chats whose agent is no longer in the roster.',
			]
				.filter(Boolean)
				.join(' '),
		},
		lead: edits ? {to: 'simulation', edits} : {to: 'trace', message: first.conversation.message},
	}));
}
