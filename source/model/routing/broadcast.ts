import {asList, asRecord, own, unique} from '../../util/values.js';
import type {ChannelRoute} from '../channels/channel.js';
import {channelOf} from '../channels/index.js';
import {agentSlug, normalizeKey} from '../keys.js';
import type {ConfigPath} from '../settings.js';
import {rosterOf} from './roster.js';
import {buildRoute, keyRest, storedKey, type Router} from './route.js';

export type Broadcast = {readonly source: ConfigPath; readonly routes: readonly ChannelRoute[]};

const mostAgents = 16;

const withKey = (router: Router, route: ChannelRoute, agentId: string, baseKey: string): ChannelRoute => ({
	...route,
	agentId,
	baseKey,
	sessionKey: storedKey(router, baseKey, route.message.threadId),
});

const withAgentSwapped = (router: Router, route: ChannelRoute, agentId: string) =>
	withKey(router, route, agentId, route.baseKey?.replace(/^agent:[^:]+/, `agent:${agentId}`) ?? '');

/** A room has a session of its own under each agent, whatever `groupScope` says. */
function inOwnRoom(router: Router, route: ChannelRoute, agentId: string): ChannelRoute {
	const {message, scope} = route;
	const account = message.accountId === 'default' ? '' : `:thread:${message.channel}-account-${message.accountId}`;
	const key = normalizeKey(`agent:${agentId}:${keyRest(message, 'per-group')}${account}`);
	const perGroup = {setting: 'groupScope', value: 'per-group', isChannelsOwn: true} as const;
	return {...withKey(router, route, agentId, key), scope: scope.value === 'main' ? perGroup : scope};
}

function routeFor(router: Router, route: ChannelRoute, agentId: string, isBare: boolean): ChannelRoute {
	const {channel, peer} = route.message;
	if (isBare && channelOf(channel).broadcastKeepsKey) return withAgentSwapped(router, route, agentId);
	if (peer.kind !== 'direct') return inOwnRoom(router, route, agentId);
	// A plugin that builds the key anew takes no scope from a binding.
	return isBare
		? {...route, ...buildRoute(router, {...route, agentId, winner: undefined}), winner: route.winner}
		: withAgentSwapped(router, route, agentId);
}

/** The route of each agent that `broadcast` lists for the chat. */
export function broadcastFor(router: Router, route: ChannelRoute): Broadcast | undefined {
	const {settings, rules} = router;
	if (!settings.broadcast) return undefined;
	const entries = asRecord(settings.broadcast);
	const {message} = route;
	const qualified = rules.broadcastsOnAnyChannel ? `${message.channel}:${message.peer.id}` : undefined;
	const name = [qualified, channelOf(message.channel).bareBroadcastId?.(message)].find(key => key && own(entries, key));
	if (!name) return undefined;

	const isBare = name !== qualified;
	const listed = asList(asRecord(entries[name]).agents ?? entries[name]).map(id => agentSlug(String(id)));
	const roster = rosterOf(settings).map(agent => agent.id);
	const routes = unique(isBare ? listed : listed.slice(0, mostAgents))
		.filter(id => (roster.length > 0 ? roster.includes(id) : isBare || id === 'main'))
		.map(agentId => routeFor(router, route, agentId, isBare));
	return routes.length > 0 ? {source: ['broadcast', name], routes} : undefined;
}
