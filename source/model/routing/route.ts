import {fold} from '../../util/values.js';
import {accountSlug, isMainKey, mainKeyOf, normalizeKey} from '../keys.js';
import type {Rules} from '../releases.js';
import type {ConfigPath, DmScope, GroupScope, Settings} from '../settings.js';
import type {Accounts} from './accounts.js';
import {considerBindings, winningBinding, type BindingRule, type Consideration, type Tier} from './bindings.js';
import type {IdentityLink, LinkFinder} from './identity.js';
import type {Message} from './message.js';
import type {DefaultOwner} from './roster.js';
import type {RuntimeBindings} from './runtime-bindings.js';

/** A config prepared for routing many messages. */
export type Router = {
	readonly settings: Settings;
	readonly rules: Rules;
	readonly owner: DefaultOwner;
	readonly bindings: readonly BindingRule[];
	readonly findLink: LinkFinder;
	readonly accountsOf: (channel: string) => Accounts;
	/** From the gateway's state, not its config. */
	readonly runtimeBindings?: RuntimeBindings;
};

export type Scope = {readonly source?: ConfigPath; readonly isChannelsOwn?: boolean} & (
	{readonly setting: 'dmScope'; readonly value: DmScope} | {readonly setting: 'groupScope'; readonly value: GroupScope}
);

export type Choice = {
	readonly message: Message & {readonly accountId: string};
	/** The bindings, and the message as they saw it. A channel may go on to change `message`. */
	readonly contest: {readonly bindings: readonly BindingRule[]; readonly message: Message};
	readonly winner?: BindingRule;
	readonly matchedBy: Tier | 'default';
	/** Unset when no agent owns the message. */
	readonly agentId?: string;
	/** A setting of the channel chose the agent, whatever the bindings say. */
	readonly isChannelsChoice?: boolean;
};

export type Route = Choice & {
	readonly scope: Scope;
	readonly link?: IdentityLink;
	/** The key before a thread suffix and before `scope: "global"`. */
	readonly baseKey?: string;
	readonly sessionKey?: string;
};

export function chooseAgent(router: Router, inbound: Message): Choice {
	const message = {...inbound, channel: fold(inbound.channel), accountId: accountSlug(inbound.accountId)};
	const contest = {bindings: router.bindings, message};
	const won = winningBinding(router.bindings, message);
	return won
		? {message, contest, winner: won.rule, matchedBy: won.tier, agentId: won.rule.agentId}
		: {message, contest, matchedBy: 'default', agentId: router.owner.agentId};
}

/** Why each binding won or lost. It is worked out when wanted, since a simulation holds thousands of routes. */
export const considerationsOf = ({contest}: Choice): Consideration[] =>
	considerBindings(contest.bindings, contest.message);

export function scopeFor({settings}: Router, {message, winner}: Choice): Scope {
	const setting = message.peer.kind === 'direct' ? 'dmScope' : 'groupScope';
	const bound = winner?.binding.session;
	const block = bound?.[setting] ? bound : settings.session;
	const place = block === bound ? ['bindings', String(winner?.index), 'session'] : ['session'];
	const source = block?.[setting] && [...place, setting];
	return setting === 'dmScope'
		? {setting, value: block?.dmScope ?? 'main', source}
		: {setting, value: block?.groupScope ?? 'per-group', source};
}

/** The key without its agent. */
export function keyRest(
	{channel, accountId, peer}: Choice['message'],
	scope: Scope['value'],
	link?: {name: string},
): string {
	const place = channel || 'unknown';
	const id = (link?.name ?? peer.id).trim() || 'unknown';
	return {
		main: 'main',
		'per-group': `${place}:${peer.kind}:${id}`,
		'per-peer': `direct:${id}`,
		'per-channel-peer': `${place}:direct:${id}`,
		'per-account-channel-peer': `${place}:${accountId}:direct:${id}`,
	}[scope];
}

/** The key as stored: with the thread suffix, or as `global` where that scope swaps a bare main key. */
export function storedKey({settings}: Router, baseKey: string, threadId?: string): string {
	if (threadId?.trim()) return normalizeKey(`${baseKey}:thread:${threadId.trim()}`);
	return settings.session?.scope === 'global' && isMainKey(baseKey) ? 'global' : baseKey;
}

export function buildRoute(router: Router, choice: Choice, scope = scopeFor(router, choice)): Route {
	const {message, agentId} = choice;
	if (!agentId) return {...choice, scope};
	const isolatesPeers = scope.setting === 'dmScope' && scope.value !== 'main';
	const link = isolatesPeers ? router.findLink(message.channel, message.peer.id) : undefined;
	const baseKey = normalizeKey(`agent:${agentId}:${keyRest(message, scope.value, link)}`);
	return {...choice, scope, link, baseKey, sessionKey: storedKey(router, baseKey, message.threadId)};
}

/** The gateway's own routing, before any channel plugin has its say. */
export const routeCore = (router: Router, message: Message): Route => buildRoute(router, chooseAgent(router, message));

/** The main session that starts watching a room when a human writes in it. `dmScope` plays no part. */
export function ambientWatcher({rules}: Router, {agentId, scope}: Route): string | undefined {
	return rules.signalLog && agentId && scope.value === 'per-group' ? mainKeyOf(agentId) : undefined;
}

/** The session of a cron job or a webhook. Neither passes through the bindings. */
export function automationKey(kind: 'cron' | 'hook', agentId: string, id: string): string {
	return normalizeKey(`agent:${agentId}:${kind}:${id.trim().replace(new RegExp(`^${kind}:`, 'i'), '')}`);
}
