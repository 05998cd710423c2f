import {accountSlug} from '../keys.js';
import type {Settings} from '../settings.js';
import {asRecord, fold, own, type Json} from '../values.js';

const notChannels = new Set(['defaults', 'modelByChannel']);

export const channelBlock = (settings: Settings, channel: string): Json =>
	asRecord(own(asRecord(settings.channels), channel));

export const configuredChannels = (settings: Settings): string[] =>
	Object.entries(asRecord(settings.channels))
		.filter(([name, block]) => !notChannels.has(name) && asRecord(block).enabled !== false)
		.map(([name]) => fold(name));

/** A channel's accounts, each with the settings it inherits from the channel. */
export function accountsOf(settings: Settings, channel: string): Map<string, Json> {
	const {accounts, ...shared} = channelBlock(settings, channel);
	const named = Object.entries(asRecord(accounts));
	const result = new Map(named.map(([id, block]) => [accountSlug(id), {...shared, ...asRecord(block)}]));
	const hasOwnLogin = ['botToken', 'token', 'tokenFile'].some(field => shared[field] !== undefined);
	if (!result.has('default') && (named.length === 0 || hasOwnLogin)) result.set('default', shared);
	return result;
}
