import {asRecord} from '../util/values.js';
import type {Rules} from './releases.js';
import {rosterOf} from './routing/roster.js';
import type {Settings} from './settings.js';

export const recallSetting = ({memory}: {readonly memory?: unknown}): unknown =>
	asRecord(asRecord(memory).search).rememberAcrossConversations;

/** Even a binding whose `dmScope` says "main" turns the default off. */
const recallsByDefault = ({session, bindings = []}: Settings) =>
	(session?.dmScope ?? 'main') === 'main' && !bindings.some(binding => binding.session?.dmScope);

/** How a change of config moves the default of `rememberAcrossConversations`, if some agent follows that default. */
export function recallChange(before: Settings, after: Settings, rules: Rules): 'off' | 'on' | undefined {
	const blocks = rosterOf(after).map(agent => agent.block);
	const followsDefault =
		recallSetting(after) === undefined &&
		(blocks.length === 0 || blocks.some(block => recallSetting(block) === undefined));
	if (!rules.remembersAcrossConversations || !followsDefault || recallsByDefault(before) === recallsByDefault(after))
		return undefined;
	return recallsByDefault(after) ? 'on' : 'off';
}

export const recallInWords = (change: 'off' | 'on'): string =>
	`It also turns ${change} memory recall across conversations, unless memory.search.rememberAcrossConversations is set.`;
