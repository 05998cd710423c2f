import {restOf} from '../../model/keys.js';
import type {Message} from '../../model/routing/message.js';
import {boundId, type RuntimeBinding} from '../../model/routing/runtime-bindings.js';
import {minute, shortDuration} from '../../util/units.js';
import {count, unique} from '../../util/values.js';
import {nameOf} from '../conversations.js';
import {isAbsent} from '../lookup.js';
import {ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

function messageFor(binding: RuntimeBinding, {baseline}: Predictions): Message & {accountId: string} {
	const {channel, accountId, conversationId, parentConversationId} = binding;
	const known = baseline.placements.find(
		({current: {route}}) => route.override?.kind === 'runtime' && route.override.binding === binding,
	);
	if (known) return known.conversation.message;
	if (parentConversationId)
		return {channel, accountId, peer: {kind: 'channel', id: parentConversationId}, threadId: conversationId};
	return {
		channel,
		accountId,
		peer: {kind: conversationId.startsWith('user:') ? 'direct' : 'channel', id: boundId(binding)},
	};
}

/** Run-time bindings whose session is gone. */
export function boundToNothing(predictions: Predictions): Diagnosis[] {
	const {snapshot, router, now} = predictions;
	const dead = [...(router.runtimeBindings?.values() ?? [])].filter(
		({targetKey, boundAt}) =>
			// A configured ACP session is made on demand, and any other may be a moment behind its binding.
			!restOf(targetKey).startsWith('acp:binding:') && now - boundAt > minute && isAbsent(snapshot, targetKey),
	);
	return ifAny(dead, first => ({
		cause: 'no-session',
		severity: 'warning',
		title: `${count(dead.length, 'chat')} bound at run time to a session that does not exist`,
		basis: 'observed',
		keys: unique(dead.map(binding => binding.targetKey)),
		evidence: listed(dead, binding => {
			const message = messageFor(binding, predictions);
			const chat = nameOf({message}) + (message.threadId ? `, thread ${message.threadId},` : '');
			return `${chat} was bound to ${binding.targetKey} ${shortDuration(now - binding.boundAt)} ago. That outranks the config, and there is no such session`;
		}),
		fix: {summary: `Send ${router.rules.unbindCommand} in that chat. Its messages then follow the config again.`},
		lead: {to: 'trace', message: messageFor(first, predictions)},
	}));
}
