import {fitOf, type BindingRule} from '../model/routing/bindings.js';
import {routeMessage, type InboundRoute} from '../model/routing/inbound.js';
import type {Message} from '../model/routing/message.js';
import type {Router} from '../model/routing/route.js';
import {fold} from '../util/values.js';
import type {Conversation} from './conversations.js';

/** What a binding can ask for, and a store may not have recorded. */
export type UnstoredFact = 'guild' | 'team' | 'roles' | 'parent' | 'peer-case';

export const isSameSession = (a: InboundRoute, b: InboundRoute): boolean =>
	a.sessionKey === b.sessionKey && a.agentId === b.agentId;

function factsWantedBy({guildId, teamId, roles, peer}: BindingRule, conversation: Conversation): UnstoredFact[] {
	const {message, caseLost, lacksParent} = conversation;
	const inRoom = message.peer.kind !== 'direct';
	const facts: UnstoredFact[] = [];
	if (inRoom && guildId && !message.guildId) facts.push('guild');
	if (teamId && !message.teamId) facts.push('team');
	// Roles belong to whoever writes next, so even stored ones settle nothing for a room.
	if (inRoom && roles && !roles.some(role => message.memberRoleIds?.includes(role))) facts.push('roles');
	if (lacksParent && !message.parentPeer && peer && peer.kind !== 'direct') facts.push('parent');
	if (caseLost && peer && peer.id !== message.peer.id && fold(peer.id) === message.peer.id) facts.push('peer-case');
	return facts;
}

/** The message as it would be if the facts are those that the binding asks for. */
function supposing(rule: BindingRule, facts: readonly UnstoredFact[], message: Message): Message {
	return {
		...message,
		guildId: facts.includes('guild') ? rule.guildId : message.guildId,
		teamId: facts.includes('team') ? rule.teamId : message.teamId,
		memberRoleIds: facts.includes('roles') ? rule.roles : message.memberRoleIds,
		parentPeer: facts.includes('parent') ? rule.peer : message.parentPeer,
		peer: {...message.peer, id: (facts.includes('peer-case') && rule.peer?.id) || message.peer.id},
	};
}

const mendable = new Set(['blank-peer', 'acp', 'peer', 'guild', 'team', 'roles']);

/** Visits the bindings that miss the message, but might fit it if more had been stored. */
function eachNearMiss(
	conversation: Conversation,
	{contest}: InboundRoute,
	visit: (rule: BindingRule, facts: readonly UnstoredFact[]) => void,
): void {
	for (const rule of contest.bindings) {
		const facts = mendable.has(fitOf(rule, contest.message)) ? factsWantedBy(rule, conversation) : [];
		if (facts.length > 0) visit(rule, facts);
	}
}

/** Whether either binding, if it won on a guild or roles, would give the session that the other does. */
const leadAlike = (a: BindingRule, b: BindingRule) =>
	a.agentId === b.agentId && a.binding.type === b.binding.type && a.binding.session === b.binding.session;

/** The facts that were not stored and could change the session. Hundreds of like bindings cost one more routing. */
export function decidingFacts(router: Router, conversation: Conversation, route: InboundRoute): UnstoredFact[] {
	const deciding: UnstoredFact[] = [];
	let harmless: BindingRule | undefined;
	eachNearMiss(conversation, route, (rule, facts) => {
		if (facts.every(fact => deciding.includes(fact))) return;
		const isOutsideKey = facts.every(fact => fact === 'guild' || fact === 'roles');
		if (isOutsideKey && harmless && leadAlike(harmless, rule)) return;
		const other = routeMessage(router, supposing(rule, facts, conversation.message));
		if (!isSameSession(other, route)) deciding.push(...facts);
		else if (isOutsideKey && other.winner === rule) harmless = rule;
	});
	return deciding;
}

/** Where the message goes instead, if the facts that were not stored are those that some binding asks for. */
export function alternativesTo(router: Router, conversation: Conversation, route: InboundRoute): InboundRoute[] {
	const others: InboundRoute[] = [];
	eachNearMiss(conversation, route, (rule, facts) =>
		others.push(routeMessage(router, supposing(rule, facts, conversation.message))),
	);
	return others;
}
