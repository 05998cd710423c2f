import {agentSlug} from '../keys.js';
import type {Rules} from '../releases.js';
import type {AgentBlock, ConfigPath, Settings} from '../settings.js';

export type Agent = {readonly id: string; readonly block: AgentBlock; readonly path: ConfigPath};

/** Who gets a message that no binding claims. */
export type DefaultOwner = {
	readonly agentId?: string;
	readonly because: 'no-roster' | 'only-agent' | 'marked-default' | 'first-listed' | 'system-agent' | 'nobody';
	readonly source?: ConfigPath;
};

export function rosterOf({agents}: Settings): Agent[] {
	if (agents?.entries) {
		return Object.entries(agents.entries).map(([id, block]) => ({
			id: agentSlug(id),
			block,
			path: ['agents', 'entries', id],
		}));
	}
	return (agents?.list ?? []).map((block, index) => ({
		id: agentSlug(block.id),
		block,
		path: ['agents', 'list', String(index)],
	}));
}

export function defaultOwner(settings: Settings, rules: Rules): DefaultOwner {
	const roster = rosterOf(settings);
	const [first] = roster;
	if (!first) return {agentId: 'main', because: 'no-roster'};
	if (roster.length === 1) return {agentId: first.id, because: 'only-agent', source: first.path};
	const marked = roster.find(agent => agent.block.default);
	if (marked) return {agentId: marked.id, because: 'marked-default', source: [...marked.path, 'default']};
	if (rules.roster === 'list') return {agentId: first.id, because: 'first-listed', source: first.path};
	const systemAgent = settings.agents?.defaults?.systemAgent?.agentId;
	if (rules.systemAgentOwns && systemAgent) {
		const source = ['agents', 'defaults', 'systemAgent', 'agentId'];
		return {agentId: agentSlug(systemAgent), because: 'system-agent', source};
	}
	return {because: 'nobody', source: ['agents', 'ownership']};
}
