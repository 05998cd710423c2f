import {channelStateOf, type ChannelStatus} from '../../model/connection.js';
import {minute} from '../../util/units.js';
import {asList, asNumber, asRecord, asText, type Json} from '../../util/values.js';
import type {Login} from '../login.js';

/** Telegram's channel stays `connected` while its polls fail, and only this time stops moving. */
const longestQuiet = 2 * minute;

function statusOf({snapshot, quote}: Login, channel: string, account: Json, now: number): ChannelStatus {
	const {enabled, configured, running, connected, lastStartAt, lastStopAt, lastDisconnect} = account;
	const lastError = asText(account.lastError);
	const times = [lastStartAt, asRecord(lastDisconnect).at, snapshot().shared.lastBootAt];
	const state = channelStateOf(
		{
			isEnabled: enabled !== false && configured !== false,
			isRunning: running === true || (running === undefined && connected === true),
			isConnected: typeof connected === 'boolean' ? connected : undefined,
			hasError: lastError !== undefined,
			wasStopped: asNumber(lastStopAt) !== undefined,
			beganAt: Math.max(...times.map(time => asNumber(time) ?? 0)),
		},
		now,
	);
	const heardAt = asNumber(account.lastTransportActivityAt) ?? now;
	return {
		channel,
		accountId: asText(account.accountId) ?? 'default',
		state,
		lastError: lastError && quote(lastError),
		quietSince: state === 'connected' && now - heardAt > longestQuiet ? heardAt : undefined,
	};
}

/** It asks for no probe, which would call each channel's service. */
export async function askChannels(login: Login): Promise<ChannelStatus[]> {
	const {channelAccounts} = await login.call('channels.status', {probe: false});
	return Object.entries(asRecord(channelAccounts)).flatMap(([channel, accounts]) =>
		asList(accounts).map(account => statusOf(login, channel, asRecord(account), Date.now())),
	);
}
