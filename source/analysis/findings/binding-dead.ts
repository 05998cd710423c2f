import {cite, reviseConfig} from '../../config/config.js';
import type {Edit} from '../../config/edits.js';
import {accountSlug} from '../../model/keys.js';
import {configuredChannels} from '../../model/routing/accounts.js';
import {alwaysBeats, sameKind, type BindingRule} from '../../model/routing/bindings.js';
import type {Message} from '../../model/routing/message.js';
import type {Task} from '../../util/task.js';
import {asList, count, fold, groupBy, unique} from '../../util/values.js';
import type {Conversation} from '../conversations.js';
import {simulate} from '../simulation.js';
import {boundToNothing} from './bound-to-nothing.js';
import {asFragment, ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

const titles = {
	'omitted-account': 'omit the account on which the chat really is',
	'chat-as-account': 'hold a chat id in accountId',
	'unknown-account': 'name an account that does not exist',
	'peer-case': 'have a peer id in the wrong case',
	shadowed: 'always lose to an earlier one',
};

type Flaw = {
	readonly rule: BindingRule;
	readonly cause: keyof typeof titles;
	readonly why: string;
	readonly edits?: readonly Edit[];
	readonly beatenBy?: BindingRule;
};

const pathOf = (rule: BindingRule, ...rest: string[]) => ['bindings', String(rule.index), ...rest];
const looksLikeChat = /^(-\d{5,}|[#!].+|.+@g\.us)$/;

function accountFlaw(rule: BindingRule, chats: readonly Conversation[], accounts: readonly string[]): Flaw | undefined {
	const written = rule.binding.match.accountId?.trim();
	const setAccount = (ids: readonly string[]) => [
		{path: pathOf(rule, 'match', 'accountId'), value: ids.length === 1 ? ids[0] : '*'},
	];
	const accountsWith = (id: string) =>
		unique(
			chats
				.filter(({message}) =>
					[message.peer.id, message.parentPeer?.id, message.peer.id.split(':topic:')[0]].includes(id),
				)
				.map(({message}) => accountSlug(message.accountId)),
		);
	const peerAccounts = rule.peer ? accountsWith(rule.peer.id) : [];
	if (!written) {
		const others = rule.peer && rule.peer.id !== '*' ? peerAccounts : accounts;
		if (others.length === 0 || others.includes('default')) return undefined;
		return {
			rule,
			cause: 'omitted-account',
			why: `fits only the account "default", but the traffic is on ${others.join(', ')}`,
			edits: setAccount(others),
		};
	}
	if (written === '*' || accounts.includes(rule.accountId)) return undefined;
	const chat = chats.find(({message}) => message.peer.id === written);
	if (chat || looksLikeChat.test(written)) {
		const peer = rule.peer ?? chat?.message.peer ?? {kind: 'group', id: written};
		const edits = [...setAccount(accountsWith(peer.id)), {path: pathOf(rule, 'match', 'peer'), value: peer}];
		return {rule, cause: 'chat-as-account', why: `has the chat id ${written} where the bot's account belongs`, edits};
	}
	if (accounts.length === 0) return undefined;
	const likely = peerAccounts.length > 0 ? peerAccounts : accounts;
	const why = `names the account "${written}", but ${rule.channel} has: ${accounts.join(', ')}`;
	return {rule, cause: 'unknown-account', why, edits: likely.length === 1 ? setAccount(likely) : undefined};
}

function caseFlaw(rule: BindingRule, chats: readonly Conversation[]): Flaw | undefined {
	const {peer} = rule;
	if (!peer) return undefined;
	const alike = chats.filter(
		({message, caseLost}) => !caseLost && fold(message.peer.id) === fold(peer.id) && sameKind(message.peer, peer),
	);
	const seen = alike[0]?.message.peer.id;
	if (!seen || alike.some(({message}) => message.peer.id === peer.id)) return undefined;
	return {
		rule,
		cause: 'peer-case',
		why: `has the peer id "${peer.id}", but the channel sends "${seen}"`,
		edits: [{path: pathOf(rule, 'match', 'peer', 'id'), value: seen}],
	};
}

/** A narrower binding moves ahead of the one that beats it. An exact repeat goes. */
function reordered(bindings: readonly unknown[], flaws: readonly Flaw[]): Edit[] {
	const places = bindings.map((binding, index) => {
		const flaw = flaws.find(({rule}) => rule.index === index);
		if (!flaw?.beatenBy) return {binding, place: index};
		return alwaysBeats(flaw.rule, flaw.beatenBy) ? undefined : {binding, place: (flaw.beatenBy.index ?? 0) - 0.5};
	});
	const value = places
		.filter(item => item !== undefined)
		.sort((a, b) => a.place - b.place)
		.map(item => item.binding);
	return [{path: ['bindings'], value}];
}

const exampleFor = ({channel, accountId, peer, guildId, teamId, roles}: BindingRule): Message => ({
	channel,
	guildId,
	teamId,
	accountId: accountId === '*' ? 'default' : accountId,
	peer: peer ?? {kind: 'direct', id: 'anyone'},
	memberRoleIds: roles,
});

function* configuredBindings({snapshot, config, router, baseline}: Predictions): Task<Diagnosis[]> {
	const written = router.bindings.filter(
		rule => rule.index !== undefined && rule.binding.type !== 'acp' && !rule.unsetFields,
	);
	if (written.length === 0) return [];
	const byChannel = groupBy(baseline.placements, ({conversation}) => conversation.message.channel);
	const winners = new Set(baseline.placements.map(({current}) => current.route.winner?.index));
	// An unread store may hold the conversations that a binding matches.
	const isFullyRead = ({agentId}: BindingRule) =>
		snapshot.problems.length === 0 && (snapshot.agentId ?? agentId) === agentId;
	const flaws: Flaw[] = [];
	const unused: BindingRule[] = [];
	for (const [position, rule] of written.entries()) {
		if (winners.has(rule.index)) continue;
		const placements = byChannel.get(rule.channel) ?? [];
		const chats = placements.map(({conversation}) => conversation);
		const configured = configuredChannels(router.settings).includes(rule.channel)
			? router.accountsOf(rule.channel).byId.keys()
			: [];
		const accounts = unique([...configured, ...unique(chats.map(({message}) => message.accountId)).map(accountSlug)]);
		const beatenBy = written.slice(0, position).find(earlier => alwaysBeats(earlier, rule));
		const shadowed = beatenBy && {
			rule,
			beatenBy,
			cause: 'shadowed' as const,
			why: `always loses to ${cite(config, pathOf(beatenBy))}`,
		};
		const flaw = accountFlaw(rule, chats, accounts) ?? caseFlaw(rule, chats) ?? shadowed;
		if (flaw) flaws.push(flaw);
		else if (
			isFullyRead(rule) &&
			baseline.placements.length > 0 &&
			!placements.some(({current}) => current.unknown.length > 0)
		)
			unused.push(rule);
		yield;
	}

	const diagnoses: Diagnosis[] = [];
	for (const [cause, group] of groupBy(flaws, flaw => flaw.cause)) {
		const changes =
			cause === 'shadowed'
				? reordered(asList(config.written.bindings), group)
				: group.flatMap(flaw => flaw.edits ?? []);
		const moved = changes.length > 0 ? (yield* simulate(baseline, reviseConfig(config, changes))).moved : [];
		const edits = changes.length > 0 ? asFragment(config, changes) : undefined;
		const isPartial = cause !== 'shadowed' && group.some(flaw => !flaw.edits);
		diagnoses.push(
			...ifAny(group, first => ({
				cause,
				severity: 'warning',
				title: `Bindings that ${titles[cause]}: ${group.length}`,
				basis: 'predicted',
				keys: unique(moved.flatMap(move => move.current.key ?? [])),
				evidence: listed(group, ({rule, why}) => `${cite(config, pathOf(rule))} ${why}`),
				fix: {
					edits,
					summary: [
						edits &&
							`Replace the bindings with these.${moved.length === 0 ? ' No stored conversation would move.' : ''}`,
						isPartial && 'Still to do: choose one of the accounts that exist.',
					]
						.filter(Boolean)
						.join(' '),
				},
				lead: edits ? {to: 'simulation', edits} : {to: 'trace', message: exampleFor(first.rule)},
			})),
		);
	}
	return [
		...diagnoses,
		...ifAny(unused, first => ({
			cause: 'never-matched',
			severity: 'info',
			title: `${count(unused.length, 'binding')} matched no stored conversation`,
			basis: 'observed',
			keys: [],
			evidence: listed(
				unused,
				rule => `${cite(config, pathOf(rule))} wins for none of the conversations in the stores`,
			),
			fix: {summary: 'Nothing to do if that chat has not written yet. Otherwise trace one of its messages.'},
			lead: {to: 'trace', message: exampleFor(first)},
		})),
	];
}

export function* bindingDead(predictions: Predictions): Task<Diagnosis[]> {
	return [...boundToNothing(predictions), ...(yield* configuredBindings(predictions))];
}
