import {agentSlug} from '../model/keys.js';
import type {Rules} from '../model/releases.js';
import {rosterOf} from '../model/routing/roster.js';
import {dmScopes, groupScopes, type Settings} from '../model/settings.js';
import {asList, asRecord, asText, fold, unique} from '../util/values.js';
import {anything, block, flag, listOf, mapOf, oneOf, text, type Check, type Issue} from './checks.js';
import {chatTypeCheck} from './session-schema.js';

const open = {others: anything};

export function bindingsCheck(rules: Rules): Check {
	const peer = block({kind: chatTypeCheck(rules), id: text}, {required: ['kind', 'id']});
	const match = block(
		{channel: text, accountId: text, peer, guildId: text, teamId: text, roles: listOf(text)},
		{required: ['channel']},
	);
	const common = {type: oneOf(['route', 'acp']), agentId: text, comment: text, match};
	const options = {required: ['agentId', 'match'], others: rules.knowsSessionKeys ? undefined : anything};
	const hasGroupScope = rules.extraSessionKeys.includes('groupScope');
	const session = block({dmScope: oneOf(dmScopes), ...(hasGroupScope && {groupScope: oneOf(groupScopes)})});
	const route = block({...common, session}, options);
	const acp = block(
		{...common, acp: block({mode: oneOf(['persistent', 'oneshot']), label: text, cwd: text, backend: text})},
		options,
	);

	return listOf((value, path) => {
		const binding = asRecord(value);
		if (binding.type !== 'acp') return route(value, path).map(issue => ({...issue, isOfBindingShape: true}));
		const hasPeer = fold(asText(asRecord(asRecord(binding.match).peer).id));
		const missingPeer = {path: [...path, 'match', 'peer'], message: 'needs an id in an ACP binding'};
		return [...acp(value, path), ...(hasPeer ? [] : [missingPeer])];
	});
}

export function agentsCheck(rules: Rules): Check {
	const defaults = block({systemAgent: block({agentId: text}, open)}, open);
	const list = listOf(block({id: text, default: flag}, {...open, required: ['id']}));
	const others = rules.knowsSessionKeys ? undefined : anything;
	if (rules.roster === 'list') return block({defaults, list}, {others});

	const entries = mapOf(block({default: flag}, open));
	const shape = block({ownership: oneOf(['explicit']), defaults, entries, list}, {others});
	return (value, path) => {
		const agents = asRecord(value);
		const ids = asList(agents.list).map(agent => asText(asRecord(agent).id));
		const converts =
			Array.isArray(agents.list) && ids.every(id => id === agentSlug(id)) && unique(ids).length === ids.length;
		if (agents.list !== undefined && (agents.entries !== undefined || !converts)) {
			return [{path, message: 'has a "list", which loads only with unique lower-case ids and no "entries" beside it'}];
		}
		return shape(value, path);
	};
}

function ownershipIssues(settings: Settings): Issue[] {
	const roster = rosterOf(settings);
	const marked = roster.filter(agent => agent.block.default).length;
	const explicit = settings.agents?.ownership === 'explicit';
	const issues: Issue[] = [];
	const report = (place: string[], message: string) => issues.push({path: ['agents', ...place], message});

	for (const [index, {id, path}] of roster.entries()) {
		const name = path[1] === 'entries' ? (path[2] ?? '') : id;
		if (!/^\w[\w-]{0,63}$/.test(name)) report(['entries', name], 'is not a valid agent id');
		else if (roster.findIndex(agent => agent.id === id) < index) report(['entries', name], 'repeats an agent id');
	}
	if (roster.length === 0 && explicit) report(['entries'], 'needs at least one agent when ownership is explicit');
	if (marked > 1) report(['entries'], 'has more than one agent with default: true');
	if (marked > 0 && explicit) report(['ownership'], 'cannot be explicit beside an agent with default: true');
	if (roster.length > 1 && marked === 0 && !explicit) {
		report(['ownership'], 'must be "explicit" when there are several agents and none has default: true');
	}
	return issues;
}

/** The checks that span blocks. They assume that the roster and the bindings have the right shape. */
export function rosterIssues(settings: Settings, rules: Rules): Issue[] {
	const ids = rosterOf(settings).map(agent => agent.id);
	const isModern = rules.roster === 'entries';
	const listed = isModern && ids.length === 0 ? ['main'] : ids;
	const isUnlisted = (id: string) => listed.length > 0 && !listed.includes(agentSlug(id));
	const message = `names an agent that is not in the roster (${listed.join(', ')})`;

	const issues = isModern ? ownershipIssues(settings) : [];
	const systemAgent = settings.agents?.defaults?.systemAgent?.agentId;
	if (isModern && systemAgent !== undefined && isUnlisted(systemAgent)) {
		issues.push({path: ['agents', 'defaults', 'systemAgent', 'agentId'], message});
	}
	for (const [index, {agentId}] of (settings.bindings ?? []).entries()) {
		if (isUnlisted(agentId) && !(isModern && agentId === 'main')) {
			issues.push({path: ['bindings', String(index), 'agentId'], message});
		}
	}
	for (const [chat, agentIds] of Object.entries(asRecord(settings.broadcast))) {
		for (const [index, agentId] of asList(agentIds).entries()) {
			if (typeof agentId === 'string' && isUnlisted(agentId))
				issues.push({path: ['broadcast', chat, String(index)], message});
		}
	}
	return issues;
}
