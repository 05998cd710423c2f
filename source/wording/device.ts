import type {ConnectPlan, Disconnected} from '../actions/device.js';
import {field, type Block} from '../terminal/flow.js';
import {accent, dim, good, strong, warn} from '../terminal/line.js';

export function connectBlocks({stateDir, url, file, secretSource, commands}: ConnectPlan): Block[] {
	const secret = secretSource ? `, and the shared secret from ${secretSource}, this once` : '';
	return [
		[strong('Pair with the gateway, as a device that may only read')],
		field('Gateway', `${url}, which owns ${stateDir}`),
		field('Sends', `a new public key${secret}`),
		field('Asks for', 'the scope operator.read. The gateway will list the device as "clawloupe".'),
		field('Stores', `the device’s key and token in ${file}, for this user alone. The shared secret is not stored.`),
		field('Undo', commands.disconnect ?? 'disconnect'),
	];
}

export const pairedBlocks = ({pairedAs, commands}: ConnectPlan, deviceId: string): Block[] => [
	[good(pairedAs ? 'Already paired' : 'Paired'), ` as the device ${deviceId}. To see what the gateway says:`],
	[dim('$ '), accent(commands.status ?? 'status')],
];

export function disconnectedBlocks({wasPaired, file, leftover}: Disconnected): Block[] {
	if (!wasPaired) return [['clawloupe is not paired with this gateway, so there is nothing to undo.']];
	const gone = [good('Disconnected.'), ` The key and token are gone from ${file}.`];
	if (!leftover) return [gone, ['The gateway has removed the device.']];
	return [
		gone,
		[warn('The gateway still lists the device, which nobody can use now: '), leftover.why.split('\n')[0] ?? ''],
		...(leftover.command ? [['To remove it, with the gateway up:'], [dim('$ '), accent(leftover.command)]] : []),
	];
}
