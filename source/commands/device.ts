import {refusal} from '../actions/context.js';
import {connectBlocks, disconnectedBlocks, pairedBlocks} from '../wording/device.js';
import type {Command} from './command.js';
import {getConsent} from './consent.js';

export const runConnect: Command = async ({deviceContext, flags, overview}) => {
	if (overview.isDemo) throw refusal('not-possible', 'the demo has no gateway to pair with.');
	const plan = await (await import('../actions/device.js')).planConnect(await deviceContext());
	if (!plan.pairedAs) await getConsent(flags, connectBlocks(plan), 'Pair');
	const deviceId = await plan.run();
	return {
		json: () => ({ok: true, deviceId, wasPaired: plan.pairedAs !== undefined, url: plan.url, file: plan.file}),
		text: () => [{prose: pairedBlocks(plan, deviceId)}],
	};
};

export const runDisconnect: Command = async ({deviceContext}) => {
	const result = await (await import('../actions/device.js')).disconnect(await deviceContext());
	const {wasPaired, deviceId = null, file, leftover} = result;
	return {
		json: () => ({
			ok: true,
			wasPaired,
			deviceId,
			file,
			removed: wasPaired && !leftover,
			command: leftover?.command ?? null,
		}),
		text: () => [{prose: disconnectedBlocks(result)}],
	};
};
