import {channelOf} from '../channels/index.js';
import type {Rules} from '../releases.js';
import type {ConfigPath, Settings} from '../settings.js';
import {configuredChannels, readAccounts, type Accounts, type Variables} from './accounts.js';
import {toRule, type BindingRule} from './bindings.js';
import {linkFinder} from './identity.js';
import {defaultOwner, type DefaultOwner} from './roster.js';
import type {Router} from './route.js';

export type Surroundings = {
	readonly variables?: Variables;
	/** The settings that hold a variable which is not set. */
	readonly unset?: readonly ConfigPath[];
};

const isCatchAll = (rule: BindingRule) =>
	rule.binding.type !== 'acp' && rule.accountId === '*' && !rule.peer && !rule.guildId && !rule.teamId && !rule.roles;

function writtenRules({bindings = []}: Settings, unset: readonly ConfigPath[]): BindingRule[] {
	return bindings.map((binding, index) => {
		const rule = toRule(binding, index);
		const {peer} = rule;
		const unsetFields = unset
			.filter(([block, place]) => block === 'bindings' && place === String(index))
			.flatMap(path => path[path[2] === 'match' ? 3 : 2] ?? [])
			.filter(field => field === 'agentId' || field in binding.match);
		return {
			...rule,
			peer: peer && {kind: peer.kind, id: channelOf(rule.channel).bindingPeerId?.(peer) ?? peer.id},
			unsetFields: unsetFields.length > 0 ? unsetFields : undefined,
		};
	});
}

/** The loader gives a marked default agent every channel that has no catch-all binding. */
function addedRules(settings: Settings, written: readonly BindingRule[], {agentId, because}: DefaultOwner) {
	if (because !== 'marked-default' || !agentId) return [];
	return configuredChannels(settings)
		.filter(channel => !written.some(rule => rule.channel === channel && isCatchAll(rule)))
		.map(channel => toRule({agentId, match: {channel, accountId: '*'}}));
}

export function createRouter(
	settings: Settings,
	rules: Rules,
	{variables = {}, unset = []}: Surroundings = {},
): Router {
	const owner = defaultOwner(settings, rules);
	const written = writtenRules(settings, unset);
	const accounts = new Map<string, Accounts>();
	const router: Router = {
		settings,
		rules,
		owner,
		bindings: rules.roster === 'list' ? written : [...written, ...addedRules(settings, written, owner)],
		findLink: linkFinder(settings.session?.identityLinks),
		accountsOf(channel) {
			const known = accounts.get(channel);
			if (known) return known;
			const read = readAccounts(settings, channel, variables);
			const found = {...read, defaultId: channelOf(channel).preferredAccount?.(router) ?? read.defaultId};
			accounts.set(channel, found);
			return found;
		},
	};
	return router;
}
