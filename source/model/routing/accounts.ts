import {asRecord, asText, fold, own, type Json} from '../../util/values.js';
import {channelOf} from '../channels/index.js';
import {accountSlug} from '../keys.js';
import type {Settings} from '../settings.js';

export type Variables = Readonly<Record<string, string | undefined>>;

export type Accounts = {
	/** Each with the settings that it inherits from the channel. */
	readonly byId: ReadonlyMap<string, Json>;
	/** The channel's own settings, which hold for an account that is not listed. */
	readonly shared: Json;
	readonly defaultId: string;
	/** The default by the channel's own block, which a plugin's preference may outrank. */
	readonly listedDefaultId: string;
};

const notChannels = new Set(['defaults', 'modelByChannel']);

export const configuredChannels = (settings: Settings): string[] =>
	Object.entries(asRecord(settings.channels))
		.filter(([name, block]) => !notChannels.has(name) && asRecord(block).enabled !== false)
		.map(([name]) => fold(name));

export function readAccounts(settings: Settings, channel: string, variables: Variables): Accounts {
	const {login = {keys: ['botToken', 'token', 'tokenFile']}, mergedBlocks = []} = channelOf(channel);
	const {accounts, ...shared} = asRecord(own(asRecord(settings.channels), channel));
	const inheriting = (block: Json): Json => ({
		...shared,
		...block,
		...Object.fromEntries(mergedBlocks.map(name => [name, {...asRecord(shared[name]), ...asRecord(block[name])}])),
	});
	const byId = new Map(
		Object.entries(asRecord(accounts)).map(([id, block]) => [accountSlug(id), inheriting(asRecord(block))]),
	);
	const hasOwnLogin = login.keys.some(key => shared[key]) || Boolean(login.variable && variables[login.variable]);
	if (!byId.has('default') && (byId.size === 0 || hasOwnLogin)) byId.set('default', shared);
	const candidates = [accountSlug(asText(shared.defaultAccount)), 'default', ...[...byId.keys()].sort()];
	const defaultId = candidates.find(id => byId.has(id)) ?? 'default';
	return {byId, shared, defaultId, listedDefaultId: defaultId};
}
