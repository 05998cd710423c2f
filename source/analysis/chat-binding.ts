import {isDeepStrictEqual} from 'node:util';
import {reviseConfig, type Config} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import {agentSlug} from '../model/keys.js';
import {routeMessage} from '../model/routing/inbound.js';
import type {Message} from '../model/routing/message.js';
import {rosterOf} from '../model/routing/roster.js';
import type {Snapshot} from '../store/snapshot.js';
import {usageError} from '../util/failure.js';
import {asList, asRecord} from '../util/values.js';
import {routerAt} from './lookup.js';
import {requireAccepted} from './simulation.js';

type Wish = {readonly message: Message; readonly agentId: string; readonly now: number};

/** The edit of `bindings` that sends one chat to an agent. It fails unless the chat would really go there. */
export function bindingEdit(snapshot: Snapshot, config: Config, {message, agentId: typed, now}: Wish): Edit {
	const router = routerAt(snapshot, config, now);
	const agentId = agentSlug(typed);
	const agents = rosterOf(router.settings).map(({id}) => id);
	if (agents.length < 2) throw usageError('The config has only one agent. Add another under agents.entries first.');
	if (!agents.includes(agentId))
		throw usageError(`There is no agent "${typed.trim()}". The agents are: ${agents.join(', ')}.`);
	const route = routeMessage(router, message);
	if (route.agentId === agentId) throw usageError(`This chat goes to ${agentId} already.`);

	const {channel, accountId, peer} = route.message;
	const match = {channel, accountId, peer};
	const others = asList(config.written.bindings).filter(binding => !isDeepStrictEqual(asRecord(binding).match, match));
	// Of the bindings that name one peer, the first wins.
	const edit = {path: ['bindings'], value: [{agentId, match}, ...others]};
	const revised = reviseConfig(config, [edit]);
	requireAccepted(snapshot.savedConfig, revised);
	if (routeMessage(routerAt(snapshot, revised, now), message).agentId !== agentId)
		throw usageError('A binding would not move this chat. The trace shows what overrides the bindings.');
	return edit;
}
