import {expect} from 'vitest';
import {answer} from './clawloupe.js';
import {gateway} from './gateway.js';

export const status = () => answer(['status']);

/** Asks until the answer fits, and leaves the mocks time to be served in between. */
export const untilStatus = fields => expect.poll(status, {timeout: 60_000, interval: 1000}).toMatchObject(fields);

export const devicesFile = () => `${gateway.env.HOME}/.config/clawloupe/devices.json`;

export async function pairedDevices() {
	const {paired} = await gateway.call('device.pair.list', {});
	return paired.filter(({displayName}) => displayName === 'clawloupe');
}
