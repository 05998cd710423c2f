import type {Destination, Trace} from '../analysis/trace.js';
import {cite} from '../config/load.js';
import type {Clock} from '../model/reset.js';
import type {Consideration, Mismatch} from '../model/routing/bindings.js';
import type {ChannelRoute, Quirk} from '../model/routing/channels.js';
import type {DefaultOwner} from '../model/routing/roster.js';
import {fold} from '../model/values.js';
import {field, type Block} from './flow.js';
import {bad, dim, good, strong, title, type Line} from './line.js';
import {resetBlocks} from './reset.js';
import {senderBlocks} from './session.js';
import {relative} from './time.js';

export type TraceStep = {
	readonly step: 'binding' | 'agent' | 'scope' | 'link' | 'channel';
	readonly outcome?: Consideration['outcome'];
	readonly reason: string;
	/** The config path, with its line. */
	readonly source?: string;
};

const owners: Record<DefaultOwner['because'], string> = {
	'no-roster': 'the config lists no agents',
	'only-agent': 'it is the only agent',
	'marked-default': 'it is marked as the default',
	'first-listed': 'it is listed first',
	'system-agent': 'it is the system agent',
	nobody: 'ownership is explicit, so there is no default agent',
};

const quirks: Record<Quirk, string> = {
	'telegram-topic': 'a Telegram topic is a peer of its own, with its group as the parent',
	'telegram-topic-agent': 'the topic’s own agentId overrides the bindings',
	'telegram-dm-topic': 'a DM topic gets its own session, if the bot has topics switched on',
	'telegram-named-account': 'Telegram isolates unbound DMs on an account other than its default, whatever dmScope says',
	'whatsapp-named-account': 'WhatsApp gives each named account its own group sessions',
	'discord-thread': 'a Discord thread is a channel of its own, with its parent as the parent peer',
	'feishu-scope': 'Feishu’s groupSessionScope makes each topic or sender a peer of its own',
	'matrix-room': 'Matrix’s dm.sessionScope keys a DM by its room, which is the parent peer',
	'thread-ignored': 'this channel keeps such a thread in the chat’s own session',
};

function mismatchInWords(mismatch: Mismatch, {rule}: Consideration, {message}: ChannelRoute): string {
	const {peer, binding} = rule;
	const isOffByCase = peer?.id !== message.peer.id && fold(peer?.id) === fold(message.peer.id);
	return {
		acp: 'an ACP binding takes no part in routing',
		channel: `is for the channel ${rule.channel}`,
		account: binding.match.accountId?.trim()
			? `is for the account ${rule.accountId}`
			: 'names no account, so it fits only "default"',
		'blank-peer': 'has a blank peer id, which matches nothing',
		peer: `is for the peer ${peer?.kind ?? ''}:${peer?.id ?? ''}${isOffByCase ? ', and case counts' : ''}`,
		guild: `is for the guild ${rule.guildId ?? ''}`,
		team: `is for the team ${rule.teamId ?? ''}`,
		roles: `needs one of the roles ${rule.roles?.join(', ') ?? ''}`,
	}[mismatch];
}

function outcomeInWords(item: Consideration, route: ChannelRoute): string {
	if (item.outcome === 'mismatch') return mismatchInWords(item.mismatch, item, route);
	if (item.outcome === 'won') return `wins as ${item.tier}`;
	return `matches as ${item.tier}, but ${item.outcome === 'later' ? 'an earlier one in that tier wins' : `${route.matchedBy} comes first`}`;
}

function routeSteps({config, owner}: Trace, route: ChannelRoute): TraceStep[] {
	const {scope, link, winner, agentId} = route;
	const relevant = route.considered.filter(
		({rule}) => rule.index !== undefined || rule.channel === route.message.channel,
	);
	const bindings = relevant.map((item): TraceStep => ({
		step: 'binding',
		outcome: item.outcome,
		reason: `→ ${item.rule.agentId}: ${outcomeInWords(item, route)}`,
		source:
			item.rule.index === undefined
				? 'added for the default agent'
				: cite(config, ['bindings', String(item.rule.index)]),
	}));
	const agent: TraceStep = winner
		? {step: 'agent', reason: `${agentId ?? ''}, by ${route.matchedBy}`}
		: {
				step: 'agent',
				reason: `${agentId ?? 'nobody'}: no binding matches, and ${owners[owner.because]}`,
				source: owner.source && cite(config, owner.source),
			};
	if (!agentId) return [...bindings, agent];
	const scopeSource = route.quirks.includes('telegram-named-account') ? 'the channel' : 'the default';
	return [
		...bindings,
		agent,
		{
			step: 'scope',
			reason: `${scope.setting} ${scope.value}`,
			source: scope.source ? cite(config, scope.source) : scopeSource,
		},
		...(link
			? [
					{
						step: 'link',
						reason: `${link.item} is "${link.name}"`,
						source: cite(config, ['session', 'identityLinks', link.name]),
					} as const,
				]
			: []),
		...route.quirks.map(quirk => ({step: 'channel', reason: quirks[quirk]}) as const),
		...(route.sessionKey === 'global'
			? [
					{
						step: 'scope',
						reason: 'the main key is stored as "global"',
						source: cite(config, ['session', 'scope']),
					} as const,
				]
			: []),
	];
}

/** The router's own reasons, in words. */
export function traceSteps(trace: Trace): TraceStep[] {
	const {route, automation, destination, owner, config} = trace;
	if (route) return routeSteps(trace, route);
	const why = automation?.agentGiven
		? `the ${automation.kind === 'cron' ? 'job' : 'hook'} names it`
		: `no agent is named, and ${owners[owner.because]}`;
	const hookNote = config.rules.store === 'sqlite' ? 'cron:<uuid>' : 'hook:<uuid>';
	return [
		{step: 'agent', reason: `${destination?.agentId ?? 'nobody'}: ${why}`},
		{
			step: 'scope',
			reason:
				automation?.kind === 'cron'
					? 'bindings and scopes play no part; each isolated run starts anew, under …:run:<id>'
					: `bindings and scopes play no part; a call that asks for no key is stored as ${hookNote}`,
		},
	];
}

function stepBlock({step, outcome, reason, source}: TraceStep): Block {
	if (step !== 'binding')
		return field(
			step.replace(/^./, letter => letter.toUpperCase()),
			reason,
			dim(source ? `  ${source}` : ''),
		);
	const body: Line = outcome === 'won' ? [strong(`${source ?? ''} ${reason}`)] : [dim(source ?? ''), ` ${reason}`];
	return {label: [outcome === 'won' ? good('✓ ') : dim('✗ ')], body};
}

function destinationBlocks(
	{session, exists, senders, policy, freshness}: Destination,
	{config, watcher}: Trace,
	clock: Clock,
): Block[] {
	const written = session?.updatedAt === undefined ? '' : `, last written ${relative(session.updatedAt, clock)}`;
	const absence = exists === false ? 'does not exist yet, so it starts empty' : 'unknown: its store has not been read';
	return [
		field('Session', session ? `exists${session.archivedAt ? ', archived' : ''}${written}` : absence),
		...(session ? senderBlocks('Writers', session, senders, clock) : []),
		...resetBlocks(policy, freshness, config, clock),
		...(watcher ? [field('Watcher', `${watcher} watches it from the first human message`)] : []),
	];
}

export function traceBlocks(trace: Trace, clock: Clock): Block[] {
	const {destination} = trace;
	const steps = traceSteps(trace);
	const bindings = steps.filter(({step}) => step === 'binding');
	return [
		destination ? field('Key', title(destination.key)) : field('Key', bad('none: no agent owns this message')),
		...steps.filter(({step}) => step !== 'binding').map(stepBlock),
		...(destination ? destinationBlocks(destination, trace, clock) : []),
		...(trace.route
			? [field('Bindings', bindings.length > 0 ? '' : dim('none are configured')), ...bindings.map(stepBlock)]
			: []),
	];
}
