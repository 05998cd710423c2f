import {fold} from '../../util/values.js';
import {accountSlug, agentSlug} from '../keys.js';
import type {Binding} from '../settings.js';
import type {Message, Peer} from './message.js';

/** From the most specific to the least. The first tier that holds a match wins. */
export const tiers = [
	'binding.peer',
	'binding.peer.parent',
	'binding.peer.wildcard',
	'binding.guild+roles',
	'binding.guild',
	'binding.team',
	'binding.account',
	'binding.channel',
] as const;

export type Tier = (typeof tiers)[number];
export type Mismatch = 'acp' | 'channel' | 'account' | 'blank-peer' | 'peer' | 'guild' | 'team' | 'roles';

/** A binding with its conditions normalised for matching. */
export type BindingRule = {
	/** Its place in `bindings`. One that the loader adds for the default agent has none. */
	readonly index?: number;
	readonly binding: Binding;
	readonly agentId: string;
	readonly channel: string;
	readonly accountId: string;
	readonly peer?: Peer;
	readonly guildId?: string;
	readonly teamId?: string;
	readonly roles?: readonly string[];
	/** `agentId`, or names in `match`, that hold a variable which is not set. */
	readonly unsetFields?: readonly string[];
};

export type Consideration = {readonly rule: BindingRule} & (
	| {readonly outcome: 'won' | 'outranked' | 'later'; readonly tier: Tier}
	| {readonly outcome: 'mismatch'; readonly mismatch: Mismatch}
);

export function toRule(binding: Binding, index?: number): BindingRule {
	const {channel, accountId, peer, guildId, teamId, roles} = binding.match;
	return {
		index,
		binding,
		agentId: agentSlug(binding.agentId),
		channel: fold(channel),
		accountId: accountId?.trim() === '*' ? '*' : accountSlug(accountId),
		peer: peer && {kind: peer.kind === 'dm' ? 'direct' : peer.kind, id: peer.id.trim()},
		guildId: guildId?.trim() || undefined,
		teamId: teamId?.trim() || undefined,
		roles: roles?.length ? roles : undefined,
	};
}

/** `group` and `channel` match each other. */
export const sameKind = (left: Peer, right: Peer): boolean => (left.kind === 'direct') === (right.kind === 'direct');

function peerTier(wanted: Peer, {peer, parentPeer}: Message): Tier | undefined {
	const is = (actual: Peer | undefined) => actual && sameKind(wanted, actual) && actual.id.trim() === wanted.id;
	if (wanted.id === '*') return sameKind(wanted, peer) && peer.id.trim() ? 'binding.peer.wildcard' : undefined;
	if (is(peer)) return 'binding.peer';
	return is(parentPeer) ? 'binding.peer.parent' : undefined;
}

function tierOf(rule: BindingRule, message: Message): Tier | undefined {
	if (rule.peer) return peerTier(rule.peer, message);
	if (rule.guildId) return rule.roles ? 'binding.guild+roles' : 'binding.guild';
	if (rule.teamId) return 'binding.team';
	return rule.accountId === '*' ? 'binding.channel' : 'binding.account';
}

/** The tier at which a binding fits a message, or why it does not. */
export function fitOf(rule: BindingRule, message: Message): Tier | Mismatch {
	if (!rule.channel || rule.channel !== message.channel) return 'channel';
	if (rule.accountId !== '*' && rule.accountId !== message.accountId) return 'account';
	if (rule.peer?.id === '') return 'blank-peer';
	if (rule.binding.type === 'acp') return 'acp';
	const tier = tierOf(rule, message);
	if (!tier) return 'peer';
	if (rule.guildId && rule.guildId !== message.guildId?.trim()) return 'guild';
	if (rule.teamId && rule.teamId !== message.teamId?.trim()) return 'team';
	if (rule.roles && !rule.roles.some(role => message.memberRoleIds?.includes(role))) return 'roles';
	return tier;
}

const ranks = new Map<string, number>(tiers.map((tier, rank) => [tier, rank]));

export const isTier = (fit: Tier | Mismatch): fit is Tier => ranks.has(fit);

/** For a message whose channel and account are normalised. */
export function winningBinding(
	rules: readonly BindingRule[],
	message: Message,
): {rule: BindingRule; tier: Tier} | undefined {
	let winner: ReturnType<typeof winningBinding>;
	for (const rule of rules) {
		const tier = fitOf(rule, message);
		if (isTier(tier) && (!winner || tiers.indexOf(tier) < tiers.indexOf(winner.tier))) winner = {rule, tier};
	}
	return winner;
}

/** Every binding with why it won or lost. */
export function considerBindings(rules: readonly BindingRule[], message: Message): Consideration[] {
	const winner = winningBinding(rules, message);
	return rules.map(rule => {
		const fit = fitOf(rule, message);
		if (!isTier(fit)) return {rule, outcome: 'mismatch', mismatch: fit};
		return {rule, tier: fit, outcome: rule === winner?.rule ? 'won' : fit === winner?.tier ? 'later' : 'outranked'};
	});
}

/** Whether the first binding, written earlier, wins every message that the second one fits. */
export function alwaysBeats(first: BindingRule, second: BindingRule): boolean {
	const sample: Message = {...second, peer: second.peer ?? {kind: 'direct', id: ''}, memberRoleIds: second.roles};
	const fit = fitOf(first, sample);
	if (!isTier(fit) || fit !== fitOf(second, sample)) return false;
	return !first.roles || (second.roles ?? []).every(role => first.roles?.includes(role));
}
