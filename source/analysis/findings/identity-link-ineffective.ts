import {cite} from '../../config/config.js';
import type {Edit} from '../../config/edits.js';
import {routeMessage} from '../../model/routing/inbound.js';
import {asList, asRecord, count, fold, groupBy, own, unique} from '../../util/values.js';
import {dmScopeOf, scopeEdit} from '../simulation.js';
import {ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

const linksPath = ['session', 'identityLinks'];

export function identityLinkIneffective({config, router}: Predictions): Diagnosis[] {
	const items = Object.entries(router.settings.session?.identityLinks ?? {}).flatMap(([name, ids]) =>
		ids.map((text, index) => {
			const [, channel, id = text] = /^([a-z][\w-]*):(.+)$/s.exec(fold(text)) ?? [];
			return {name, index, text, channel, id};
		}),
	);
	type Item = (typeof items)[number];
	const at = ({name}: {name: string}) => cite(config, [...linksPath, name]);
	const common = {basis: 'predicted', keys: []} as const;
	const without = (dropped: readonly Item[]): Edit[] =>
		[...groupBy(dropped, item => item.name)].map(([name, group]) => ({
			path: [...linksPath, name],
			value: asList(own(asRecord(asRecord(config.written.session).identityLinks), name)).filter(
				(_, index) => !group.some(item => item.index === index),
			),
		}));

	const routed = items.flatMap(({name, channel, id}) =>
		channel && channel !== 'webchat'
			? {name, channel, route: routeMessage(router, {channel, peer: {kind: 'direct', id}})}
			: [],
	);
	const split = [...groupBy(routed, item => item.name)]
		.filter(([, group]) => unique(group.map(item => item.channel)).length > 1)
		.map(([name, group]) => ({name, routes: group.map(item => item.route)}))
		.filter(({routes}) => routes.some(route => route.scope.value.endsWith('channel-peer')));
	const overridden = split.some(({routes}) => routes.some(route => route.scope.source?.[0] === 'bindings'));

	const winnerOf = ({channel = '', id}: Item) => router.findLink(channel, id)?.name;
	const repeated = items.filter(item => fold(winnerOf(item) ?? item.name) !== fold(item.name));
	const unset = config.unsetVariables.filter(({path}) => path[0] === 'session' && path[1] === 'identityLinks');
	const underMain =
		dmScopeOf(config) === 'main' && !router.bindings.some(rule => (rule.binding.session?.dmScope ?? 'main') !== 'main');
	const webchat = items.filter(item => item.channel === 'webchat');
	const bare = items.filter(item => !item.channel && !item.text.includes('${'));

	return [
		...ifAny(split, () => {
			const edits = dmScopeOf(config) === 'per-peer' ? undefined : [scopeEdit('per-peer')];
			return {
				cause: 'channel-in-key',
				severity: 'warning',
				title: `${count(split.length, 'identity link')} cannot join channels under this dmScope`,
				basis: 'predicted',
				keys: unique(split.flatMap(({routes}) => routes.flatMap(route => route.sessionKey ?? []))),
				evidence: listed(
					split,
					link => `${at(link)} still gives ${unique(link.routes.map(route => route.sessionKey)).join(' and ')}`,
				),
				fix: {
					edits,
					summary: `Only per-peer joins a person’s channels.${overridden ? ' Still to do: change the dmScope in the bindings too.' : ''}`,
				},
				lead: edits && {to: 'simulation', edits},
			};
		}),
		...ifAny(repeated, () => ({
			...common,
			cause: 'two-names',
			severity: 'warning',
			title: `${count(repeated.length, 'id')} listed under two names`,
			evidence: listed(repeated, item => `${at(item)} lists ${item.text}, but "${winnerOf(item) ?? ''}" gets it first`),
			fix: {edits: without(repeated), summary: 'Keep each id under one name. This keeps the one that wins today.'},
		})),
		...ifAny(unset, () => ({
			...common,
			cause: 'unset-variable',
			severity: 'warning',
			title: 'An identity link uses a variable that is not set',
			evidence: listed(
				unset,
				({name, path}) => `${cite(config, path)} uses \${${name}}, which stays as written and matches nobody`,
			),
			fix: {
				summary:
					'Set it in the state directory’s .env, or write the id itself. A variable set only in the gateway’s own environment cannot be seen from here.',
			},
		})),
		...ifAny(underMain ? items : [], () => ({
			...common,
			cause: 'under-main',
			severity: 'info',
			title: 'Identity links do nothing under dmScope main',
			evidence: [`${cite(config, linksPath)} is only consulted when DMs are isolated`],
			fix: {
				edits: [scopeEdit('per-peer')],
				summary: 'Under per-peer each linked person has one session across channels.',
			},
			lead: {to: 'simulation', edits: [scopeEdit('per-peer')]},
		})),
		...ifAny(webchat, () => ({
			...common,
			cause: 'webchat',
			severity: 'info',
			title: 'An identity link names a webchat id',
			evidence: listed(
				webchat,
				item => `${at(item)} lists ${item.text}, but webchat turns name their session and are not routed`,
			),
			fix: {edits: without(webchat), summary: 'Remove it.'},
		})),
		...ifAny(bare, () => ({
			...common,
			cause: 'no-channel',
			severity: 'info',
			title: 'An identity link has an id with no channel',
			evidence: listed(bare, item => `${at(item)} lists ${item.text}, which matches that id on every channel`),
			fix: {summary: 'Write it as channel:id, so that a stranger with the same id elsewhere is not linked.'},
		})),
	];
}
