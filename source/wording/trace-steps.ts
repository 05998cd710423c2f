import type {Trace} from '../analysis/trace.js';
import {cite} from '../config/config.js';
import {unsetAt} from '../config/doubts.js';
import type {Admission} from '../model/admission/admission.js';
import {isModelled} from '../model/channels/index.js';
import {takesAcpBindings} from '../model/routing/acp-bindings.js';
import type {BindingRule, Consideration, Mismatch} from '../model/routing/bindings.js';
import type {InboundRoute, Override} from '../model/routing/inbound.js';
import type {DefaultOwner} from '../model/routing/roster.js';
import {considerationsOf} from '../model/routing/route.js';
import {fold} from '../util/values.js';

export type TraceStep = {
	readonly step: 'binding' | 'account' | 'agent' | 'scope' | 'link' | 'channel' | 'unknown';
	readonly outcome?: Consideration['outcome'];
	readonly reason: string;
	/** The config path, with its line. */
	readonly source?: string;
};

/** A trace as plain data. */
export type TraceReport = Pick<Trace, 'destinations' | 'watcher'> & {
	/** It is of a channel's message, and not of a cron job or a hook. */
	readonly isMessage: boolean;
	readonly admission?: Omit<Admission, 'source'> & {readonly source?: string};
	readonly accountId?: string;
	readonly matchedBy?: string;
	readonly override?: Override['kind'];
	readonly missing?: InboundRoute['missing'];
	readonly steps: readonly TraceStep[];
};

const owners: Record<DefaultOwner['because'], string> = {
	'no-roster': 'the config lists no agents',
	'only-agent': 'it is the only agent',
	'marked-default': 'it is marked as the default',
	'first-listed': 'it is listed first',
	'system-agent': 'it is the system agent',
	nobody: 'ownership is explicit, so there is no default agent',
};

const overrideNames: Record<Override['kind'], string> = {
	runtime: 'the run-time binding',
	acp: 'the ACP binding',
	broadcast: 'the broadcast',
};

const pathOf = (rule: BindingRule) => ['bindings', String(rule.index)];

function mismatchInWords(mismatch: Mismatch, {peer, binding, ...rule}: BindingRule, {message}: InboundRoute): string {
	const isOffByCase = peer?.id !== message.peer.id && fold(peer?.id) === fold(message.peer.id);
	const forPeer = `is for the peer ${peer?.kind ?? ''}:${peer?.id ?? ''}${isOffByCase ? ', and case counts' : ''}`;
	const noAcp = isModelled(message.channel)
		? 'is an ACP binding, which cannot hold this kind of chat'
		: 'is an ACP binding, and those are not modelled for this channel';
	return {
		acp: takesAcpBindings(message) ? forPeer : noAcp,
		channel: `is for the channel ${rule.channel}`,
		account: binding.match.accountId?.trim()
			? `is for the account ${rule.unsetFields?.includes('accountId') ? binding.match.accountId : rule.accountId}`
			: 'names no account, so it fits only "default"',
		'blank-peer': 'has a blank peer id, which matches nothing',
		peer: forPeer,
		guild: `is for the guild ${rule.guildId ?? ''}`,
		team: `is for the team ${rule.teamId ?? ''}`,
		roles: `needs one of the roles ${rule.roles?.join(', ') ?? ''}`,
	}[mismatch];
}

function verdictOn(item: Consideration, route: InboundRoute): [Consideration['outcome'], string] {
	const {override} = route;
	const configured = override?.kind === 'runtime' ? override.displaced.override : override;
	const first = override ? overrideNames[override.kind] : route.isChannelsChoice && 'the channel’s own setting';
	if (configured?.kind === 'acp' && configured.rule === item.rule)
		return configured === override
			? ['won', 'wins as an ACP binding']
			: ['outranked', `matches, but ${first || ''} comes first`];
	if (item.outcome === 'mismatch') return ['mismatch', mismatchInWords(item.mismatch, item.rule, route)];
	if (first) return ['outranked', `matches as ${item.tier}, but ${first} comes first`];
	if (item.outcome === 'won') return ['won', `wins as ${item.tier}`];
	const winner = item.outcome === 'later' ? 'an earlier one in that tier wins' : `${route.matchedBy} comes first`;
	return [item.outcome, `matches as ${item.tier}, but ${winner}`];
}

function bindingSteps({config}: Trace, route: InboundRoute): TraceStep[] {
	return considerationsOf(route)
		.filter(({rule}) => rule.index !== undefined || rule.channel === route.message.channel)
		.map(item => {
			const [outcome, words] = verdictOn(item, route);
			const source = item.rule.index === undefined ? 'added for the default agent' : cite(config, pathOf(item.rule));
			return {step: 'binding', outcome, reason: `→ ${item.rule.agentId}: ${words}`, source};
		});
}

function agentStep({config, owner}: Trace, route: InboundRoute): TraceStep {
	const {override, agentId = 'nobody'} = route;
	const step = (reason: string, source?: string): TraceStep => ({step: 'agent', reason, source});
	if (override?.kind === 'runtime') {
		const usual = override.displaced.sessionKey ?? '';
		const release = `After ${config.rules.unbindCommand} in that chat, it goes to ${usual}`;
		return step(
			`${agentId}: the chat was bound to this session at run time. ${release}`,
			'current_conversation_bindings',
		);
	}
	if (override?.kind === 'acp')
		return step(`${agentId}, whose ACP session holds this chat`, cite(config, pathOf(override.rule)));
	if (override) {
		const agents = override.routes.map(copy => copy.agentId).join(', ');
		return step(`${agents}: a broadcast runs each, whatever the bindings say`, cite(config, override.source));
	}
	if (route.isChannelsChoice) return step(`${agentId}, by the channel’s own setting`);
	if (route.winner) return step(`${agentId}, by ${route.matchedBy}`);
	return step(
		`${agentId}: no binding matches, and ${owners[owner.because]}`,
		owner.source && cite(config, owner.source),
	);
}

function keySteps({config}: Trace, {scope, link, notes, sessionKey, message}: InboundRoute): TraceStep[] {
	const scopeSource = scope.isChannelsOwn ? 'the channel' : 'the default';
	const steps: Array<TraceStep | false | undefined> = [
		{
			step: 'scope',
			reason: `${scope.setting} ${scope.value}`,
			source: scope.source ? cite(config, scope.source) : scopeSource,
		},
		link && {
			step: 'link',
			reason: `${link.item} is "${link.name}"`,
			source: cite(config, ['session', 'identityLinks', link.name]),
		},
		...notes.map(reason => ({step: 'channel', reason}) as const),
		!isModelled(message.channel) && {
			step: 'channel',
			reason: `${message.channel} is not modelled, so these are the core rules; its plugin may have others`,
		},
		sessionKey === 'global' && {
			step: 'scope',
			reason: 'the main key is stored as "global"',
			source: cite(config, ['session', 'scope']),
		},
	];
	return steps.flatMap(step => step || []);
}

function routeSteps(trace: Trace, route: InboundRoute): TraceStep[] {
	const {config, isAccountAssumed, doubtful = []} = trace;
	const {agentId, override, message} = route;
	const account = {step: 'account', reason: `${message.accountId}, the channel’s default`} as const;
	return [
		...bindingSteps(trace, route),
		...(isAccountAssumed && message.accountId !== 'default' ? [account] : []),
		agentStep(trace, route),
		...(agentId && (!override || override.kind === 'broadcast') ? keySteps(trace, route) : []),
		...doubtful.map(rule => ({
			step: 'unknown' as const,
			reason: `${unsetAt(config, pathOf(rule)) ?? ''}. If its value fits, that binding takes this message`,
		})),
	];
}

/** The router's own reasons, in words. */
function traceSteps(trace: Trace): TraceStep[] {
	const {route, automation, destinations, owner, config} = trace;
	if (route) return routeSteps(trace, route);
	const why = automation?.agentGiven
		? `the ${automation.kind === 'cron' ? 'job' : 'hook'} names it`
		: `no agent is named, and ${owners[owner.because]}`;
	const hookNote = config.rules.store === 'sqlite' ? 'cron:<uuid>' : 'hook:<uuid>';
	return [
		{step: 'agent', reason: `${destinations[0]?.agentId ?? 'nobody'}: ${why}`},
		{
			step: 'scope',
			reason:
				automation?.kind === 'cron'
					? 'bindings and scopes play no part; each isolated run starts anew, under …:run:<id>'
					: `bindings and scopes play no part; a call that asks for no key is stored as ${hookNote}`,
		},
	];
}

export function traceReport(trace: Trace): TraceReport {
	const {destinations, watcher, route, automation, admission, config} = trace;
	return {
		admission: admission && {...admission, source: admission.source && cite(config, admission.source)},
		destinations,
		watcher,
		isMessage: route !== undefined,
		accountId: route?.message.accountId,
		matchedBy: route?.matchedBy ?? automation?.kind,
		override: route?.override?.kind,
		missing: route?.missing,
		steps: traceSteps(trace),
	};
}
