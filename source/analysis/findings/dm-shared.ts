import {commandFor} from '../../config/command-for.js';
import {cite} from '../../config/config.js';
import type {Edit} from '../../config/edits.js';
import {routingId} from '../../model/channels/stored-chat.js';
import {recallSetting} from '../../model/memory-recall.js';
import {configuredChannels} from '../../model/routing/accounts.js';
import {personOf} from '../../model/routing/identity.js';
import {routeMessage} from '../../model/routing/inbound.js';
import {rosterOf} from '../../model/routing/roster.js';
import type {Session} from '../../model/session.js';
import type {Snapshot} from '../../store/snapshot.js';
import {collect, type Task} from '../../util/task.js';
import {asList, asRecord, count, groupBy, unique} from '../../util/values.js';
import {nameOf} from '../conversations.js';
import {doubtfulBindings} from '../landing.js';
import {linksOf} from '../lookup.js';
import {chatsIn, type NamedChatRecord} from '../senders.js';
import {dmScopeOf, scopeEdit} from '../simulation.js';
import {asFragment, ifAny, listed, type Diagnosis, type Facts, type Fix} from './finding.js';

type Writer = NamedChatRecord & {readonly person: string};
type Shared = {readonly session: Session; readonly ever: readonly Writer[]; readonly now: readonly Writer[]};

const peopleIn = (writers: ReadonlyArray<{person: string}>) => unique(writers.map(writer => writer.person)).length;

/** Two ids on one channel are two people. One id on each of two channels may be one. */
const hasStrangers = (writers: ReadonlyArray<{person: string; channel: string}>) =>
	[...groupBy(writers, writer => writer.channel).values()].some(group => peopleIn(group) > 1);

function separatingEdits({config}: Snapshot): Edit[] | undefined {
	if (!config.settings) return undefined;
	const overrides = (config.settings.bindings ?? []).flatMap((binding, index) =>
		binding.session?.dmScope === 'main' && (binding.match.peer?.id ?? '*') === '*'
			? {path: ['bindings', String(index), 'session', 'dmScope'], value: 'per-channel-peer'}
			: [],
	);
	const edits = [...(dmScopeOf(config) === 'main' ? [scopeEdit('per-channel-peer')] : []), ...overrides];
	return edits.length > 0 ? asFragment(config, edits) : undefined;
}

function fixForShared(snapshot: Snapshot, {agentId, key}: Session, edits: Edit[] | undefined): Fix {
	// A reset alone loses the context, and the sharing would go on.
	if (!snapshot.config.settings)
		return {summary: 'Mend the config first. Until it loads, it is not known whether its dmScope separates them.'};
	return {
		edits,
		summary: edits
			? 'Give each sender a session with this scope. Then reset the shared session, which still holds what they wrote.'
			: 'Still to do: reset the shared session, which holds what they all wrote.',
		command: commandFor(snapshot, 'clawloupe', '--agent', agentId, 'reset', '--', key),
	};
}

function observed(snapshot: Snapshot, shared: readonly Shared[]): Diagnosis[] {
	const edits = separatingEdits(snapshot);
	const describe = (group: readonly Shared[], when: 'now' | 'ever', first: Shared) => ({
		basis: 'observed' as const,
		keys: group.map(item => item.session.key),
		evidence: listed(group, item => {
			const names = listed(item[when], writer => nameOf({message: writer, name: writer.name}));
			return `${item.session.key}: ${count(peopleIn(item[when]), 'person', 'people')}: ${names.join(', ')}`;
		}),
		lead: edits ? ({to: 'simulation', edits} as const) : ({to: 'session', key: first.session.key} as const),
	});
	const current = shared.filter(item => hasStrangers(item.now)).sort((a, b) => peopleIn(b.now) - peopleIn(a.now));
	const past = shared.filter(item => !hasStrangers(item.now) && hasStrangers(item.ever));
	const perhapsOne = shared.filter(item => !hasStrangers(item.ever) && peopleIn(item.now) > 1);
	return [
		...ifAny(current, first => ({
			...describe(current, 'now', first),
			cause: 'now',
			severity: 'critical',
			title: `${peopleIn(first.now)} people share one DM context${current.length > 1 ? `, and ${count(current.length - 1, 'other session')} ${current.length > 2 ? 'are' : 'is'} shared too` : ''}`,
			fix: fixForShared(snapshot, first.session, edits),
		})),
		...ifAny(past, first => ({
			...describe(past, 'ever', first),
			cause: 'before-reset',
			severity: 'info',
			title: `Several people shared ${count(past.length, 'DM session')} before the last reset`,
			fix: {
				edits,
				summary: edits
					? 'This scope stops it from happening again. The old transcript still holds their messages.'
					: 'The context is clean. The old transcript still holds their messages.',
			},
		})),
		...ifAny(perhapsOne, first => ({
			...describe(perhapsOne, 'now', first),
			cause: 'one-per-channel',
			severity: 'info',
			title: 'One sender on each of several channels shares a DM context',
			fix: {edits, summary: 'Nothing to do if they are one person. If not, isolate DMs and then reset the session.'},
		})),
	];
}

/** Where the DMs of everyone that the channels admit would land. */
function admitted({config, agentId}: Snapshot) {
	const router = config.router();
	return configuredChannels(router.settings).flatMap(channel =>
		[...router.accountsOf(channel).byId].flatMap(([accountId, account]) => {
			const dm = asRecord(account.dm);
			const policy = account.dmPolicy ?? dm.policy;
			if (account.enabled === false || dm.enabled === false || policy === 'disabled') return [];
			const allowed = asList(account.allowFrom ?? dm.allowFrom)
				.map(id => routingId(channel, String(id)))
				// An unset variable may name someone who is listed anyway.
				.filter(id => !id.includes('${'));
			const isOpen = allowed.includes('*') || (policy === 'open' && allowed.length === 0);
			return (isOpen ? ['anyone', 'anyone else'] : allowed).flatMap(id => {
				const message = {channel, accountId, peer: {kind: 'direct', id}} as const;
				const route = routeMessage(router, message);
				const {sessionKey: key, missing} = route;
				const isKnown = !missing && doubtfulBindings(router, message, route).length === 0;
				const isInScope = (agentId ?? route.agentId) === route.agentId;
				return key && isKnown && isInScope
					? {key, channel, accountId, isOpen, person: personOf(router.findLink, channel, id)}
					: [];
			});
		}),
	);
}

function predicted(snapshot: Snapshot, alreadyShared: readonly string[]): Diagnosis[] {
	const open = [...groupBy(admitted(snapshot), sender => `${sender.channel} ${sender.key}`).values()]
		.filter(senders => hasStrangers(senders))
		.flatMap(senders => (senders[0] && !alreadyShared.includes(senders[0].key) ? {...senders[0], senders} : []));
	const edits = separatingEdits(snapshot);
	return ifAny(open, () => ({
		cause: 'admitted',
		severity: 'warning',
		title: 'Several people may write DMs, and they would share one context',
		basis: 'predicted',
		keys: unique(open.map(item => item.key)),
		evidence: listed(open, ({channel, key, senders}) => {
			const who = senders.some(sender => sender.isOpen) ? 'anyone' : count(peopleIn(senders), 'sender');
			return `${cite(snapshot.config, ['channels', channel])} admits ${who}, all into ${key}`;
		}),
		fix: {
			edits,
			summary: edits
				? 'Give each sender a session with this scope.'
				: 'Bindings for single peers send them to the main session. Give those bindings a dmScope that isolates.',
		},
		lead: edits && {to: 'simulation', edits},
	}));
}

function reachAcross({config}: Snapshot, peerSessions: number): Diagnosis[] {
	const {settings, rules} = config.router();
	if (dmScopeOf(config) === 'main' || peerSessions < 2) return [];
	const visibility = asRecord(asRecord(settings.tools).sessions).visibility ?? rules.defaultToolVisibility;
	const memoryPaths = [{block: settings, path: []}, ...rosterOf(settings)]
		.filter(({block}) => rules.remembersAcrossConversations && recallSetting(block) === true)
		.map(({path}) => [...path, 'memory', 'search', 'rememberAcrossConversations']);
	const edits: Edit[] = [
		...(visibility === 'all' || visibility === 'agent'
			? [{path: ['tools', 'sessions', 'visibility'], value: 'tree'}]
			: []),
		...memoryPaths.map(path => ({path, value: false})),
	];
	return ifAny(edits, () => ({
		cause: 'reach-across',
		severity: 'info',
		title: 'DMs have their own sessions, but the agent can still read across them',
		basis: 'predicted',
		keys: [],
		evidence: edits.map(
			({path}) => `${cite(config, path)} lets one conversation ${path[0] === 'tools' ? 'read' : 'recall'} another`,
		),
		// An agent in a list cannot be changed by a fragment without copying its whole block.
		fix: {
			edits: edits.filter(({path}) => path[1] !== 'list'),
			summary: 'Turn these off if the senders should not learn of each other.',
		},
	}));
}

export function* dmShared({snapshot}: Facts): Task<Diagnosis[]> {
	const findLink = linksOf(snapshot.config);
	let peerSessions = 0;
	const shared = yield* collect(snapshot.sessions, session => {
		const direct = chatsIn(snapshot, session).filter(record => record.peer.kind === 'direct');
		peerSessions += Number(direct.length === 1);
		if (direct.length < 2) return undefined;
		const ever = direct.map(record => ({...record, person: personOf(findLink, record.channel, record.peer.id)}));
		return {session, ever, now: ever.filter(writer => writer.inContext)};
	});
	const seen = observed(snapshot, shared);
	if (!snapshot.config.settings) return seen;
	const critical = seen.find(diagnosis => diagnosis.severity === 'critical');
	return [...seen, ...predicted(snapshot, critical?.keys ?? []), ...reachAcross(snapshot, peerSessions)];
}
