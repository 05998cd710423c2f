import {agentSlug} from '../model/keys.js';
import type {Rules} from '../model/releases.js';
import {configuredChannels} from '../model/routing/accounts.js';
import {chooseAgent} from '../model/routing/route.js';
import {createRouter} from '../model/routing/router.js';
import type {Binding} from '../model/settings.js';
import {asList, asRecord, asText, type Json} from '../util/values.js';
import type {Edit} from './edits.js';
import {bindingsCheck} from './roster-schema.js';

/** The agents in order, from a config whose shape has not been checked. */
export function looseRoster(config: Json): Array<Json & {id: string}> {
	const {list, entries} = asRecord(config.agents);
	return [
		...asList(list).map(agent => ({...asRecord(agent), id: agentSlug(asText(asRecord(agent).id))})),
		...Object.entries(asRecord(entries)).map(([id, agent]) => ({...asRecord(agent), id: agentSlug(id)})),
	];
}

/** Several agents, and nothing that says who gets a message that no binding claims. */
export function isUnmarked(config: Json): boolean {
	const roster = looseRoster(config);
	return roster.length > 1 && asRecord(config.agents).ownership === undefined && !roster.some(agent => agent.default);
}

/** The agent takes over the work that the default agent did. Start-up gives it only to one called `main`. */
export function systemAgentEdits(config: Json, agentId = 'main'): Edit[] {
	const roster = looseRoster(config);
	const {systemAgent, heartbeat} = asRecord(asRecord(config.agents).defaults);
	const lacksOwner = roster.length > 1 && !roster.some(agent => agent.default) && !asRecord(systemAgent).agentId;
	if (!lacksOwner || !roster.some(agent => agent.id === agentId)) return [];
	const hasHeartbeat = heartbeat !== undefined || roster.some(agent => agent.heartbeat);
	return ['systemAgent', ...(hasHeartbeat ? [] : ['heartbeat'])].map(role => ({
		path: ['agents', 'defaults', role, 'agentId'],
		value: agentId,
	}));
}

/** Binds each account that no binding owns. */
function ownerBindings(config: Json, rules: Rules, agentId: string | undefined): Edit[] {
	const bindings = asList(config.bindings);
	if (!agentId || bindingsCheck(rules)(bindings, []).length > 0) return [];
	const router = createRouter({bindings: bindings as Binding[], channels: config.channels}, rules);
	const added = configuredChannels(router.settings)
		.sort()
		.flatMap(channel =>
			[...router.accountsOf(channel).byId]
				.filter(([, account]) => account.enabled !== false)
				.map(([accountId]) => ({channel, accountId}))
				.sort((a, b) => (a.accountId < b.accountId ? -1 : 1)),
		)
		.filter(match => !chooseAgent(router, {...match, peer: {kind: 'direct', id: ''}}).winner)
		.map(match => ({agentId, match}));
	return added.length > 0 ? [{path: ['bindings'], value: [...bindings, ...added]}] : [];
}

const explicit: Edit = {path: ['agents', 'ownership'], value: 'explicit'};

/** A list sent unbound messages to its first agent. A map never had such a rule. */
const formerOwner = (config: Json) =>
	Array.isArray(asRecord(config.agents).list) ? looseRoster(config)[0]?.id : undefined;

/** What start-up does to an unmarked roster. The mark alone would leave accounts with no owner. */
export const rosterMigration = (config: Json, rules: Rules): Edit[] => [
	explicit,
	...systemAgentEdits(config),
	...ownerBindings(config, rules, formerOwner(config)),
];

/** For a release that does not mend the roster. `default: true` would load too, but leaves 2026.8.1 never ready. */
export function rosterCorrection(config: Json, rules: Rules): Edit[] {
	const ids = looseRoster(config).map(agent => agent.id);
	const likeliest = ids.includes('main') ? 'main' : ids[0];
	return [
		explicit,
		...systemAgentEdits(config, likeliest),
		...ownerBindings(config, rules, formerOwner(config) ?? likeliest),
	];
}
