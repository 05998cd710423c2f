import {fold} from '../../util/values.js';
import {noting, type ChannelRoute} from '../channels/channel.js';
import {channelOf} from '../channels/index.js';
import {accountSlug, parseAgentKey} from '../keys.js';
import {acpBindingFor} from './acp-bindings.js';
import type {BindingRule} from './bindings.js';
import {broadcastFor, type Broadcast} from './broadcast.js';
import type {Message} from './message.js';
import {routeCore, type Router} from './route.js';
import {runtimeBindingFor, type RuntimeBinding} from './runtime-bindings.js';

/** What takes a message away from the session that the bindings and scopes lead to. */
export type Override =
	| {readonly kind: 'runtime'; readonly binding: RuntimeBinding; readonly displaced: InboundRoute}
	| {readonly kind: 'acp'; readonly rule: BindingRule}
	| ({readonly kind: 'broadcast'} & Broadcast);

/** Under a broadcast, the agent and key are those of the first agent. */
export type InboundRoute = ChannelRoute & {readonly override?: Override};

function routeByChannel(router: Router, received: Message): ChannelRoute {
	const channel = fold(received.channel);
	const {byId, shared, defaultId, listedDefaultId} = router.accountsOf(channel);
	// No message can arrive on a default account that only a binding names.
	const assumed = byId.has(defaultId) ? defaultId : listedDefaultId;
	const accountId = received.accountId?.trim() ? accountSlug(received.accountId) : assumed;
	const message = {...received, channel, accountId, threadId: received.threadId?.trim() || undefined};
	const arrival = {router, message, account: byId.get(accountId) ?? shared, isDefaultAccount: accountId === defaultId};
	return channelOf(channel).route?.(arrival) ?? noting(routeCore(router, message));
}

/** The key is final: it gets no thread suffix, and the channel's notes on the usual key no longer hold. */
const boundTo = (route: ChannelRoute, key: string, override: Override): InboundRoute => ({
	...route,
	agentId: parseAgentKey(key)?.agentId ?? route.agentId,
	matchedBy: 'binding.channel',
	baseKey: key,
	sessionKey: key,
	link: undefined,
	missing: undefined,
	notes: [],
	override,
});

function withConfiguredOverride(router: Router, route: ChannelRoute): InboundRoute {
	const acp = acpBindingFor(route);
	if (acp) return boundTo(route, acp.key, {kind: 'acp', rule: acp.rule});
	const broadcast = broadcastFor(router, route);
	return broadcast ? {...route, ...broadcast.routes[0], override: {kind: 'broadcast', ...broadcast}} : route;
}

/** Routes a message as it arrives from its channel: by the plugin's rules, and then by whatever overrides them. */
export function routeMessage(router: Router, message: Message): InboundRoute {
	const usual = routeByChannel(router, message);
	// The plugins ask for the usual route first, and stop there if no agent owns it.
	if (!usual.agentId) return usual;
	const configured = withConfiguredOverride(router, usual);
	const binding = runtimeBindingFor(router.runtimeBindings, usual.message);
	return binding ? boundTo(usual, binding.targetKey, {kind: 'runtime', binding, displaced: configured}) : configured;
}

/** One route for each session that receives the message. */
export const routesOf = (route: InboundRoute): readonly InboundRoute[] =>
	route.override?.kind === 'broadcast'
		? route.override.routes.map(copy => ({...copy, override: route.override}))
		: [route];
