import {existsSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {copyOf} from '../../support/folders.js';
import {ask, open} from '../../support/program.js';
import {socketSpy} from '../../support/socket-spy.js';
import {ada} from '../rig/chats.js';
import {answer, command, commandMeanwhile, openUi} from '../rig/clawloupe.js';
import {ports, token} from '../rig/config.js';
import {changedBetween, contentsOf} from '../rig/footprint.js';
import {gateway, patience} from '../rig/gateway.js';
import {devicesFile, pairedDevices, status, untilStatus} from '../rig/status.js';

const secondsConnected = Number(process.env.CLAWLOUPE_CONNECTED_SECONDS ?? 15);
const isConnected = ui => ui.lines[0].includes('◆');

/** Runs a command, and gives its result with the ports that it called. */
function spied(words, stateDir = gateway.stateDir) {
	const spy = socketSpy();
	const {json} = ask(stateDir, words, {env: {...gateway.env, ...spy.env}});
	return {...json, ports: spy.ports()};
}

export function pairing() {
	test('until it is paired, nothing connects', () => {
		expect(spied(['status'])).toMatchObject({connected: false, reason: 'not-paired', ports: []});
		for (const name of ['check', 'runs', 'cleanup']) expect(spied([name]).ports).toEqual([]);
		expect(spied(['connect'])).toMatchObject({error: {code: 'needs-confirmation'}, ports: []});
	});

	test('a wrong secret is tried once, and leaves nothing', async () => {
		const file = `${gateway.stateDir}/openclaw.json`;
		const original = readFileSync(file);
		gateway.editConfig(config => (config.gateway.auth.token = 'not-the-token'));
		const result = spied(['connect', '--yes']);
		writeFileSync(file, original);
		expect(result).toMatchObject({error: {code: 'wrong-token'}, ports: [ports.gateway]});
		expect(JSON.stringify(result)).not.toContain('not-the-token');
		expect([existsSync(devicesFile()), await pairedDevices()]).toEqual([false, []]);
	});

	test('three connects at once pair one device that may only read, and keep no shared secret', async () => {
		const results = await Promise.all([1, 2, 3].map(() => commandMeanwhile(['connect', '--yes'])));
		const [{deviceId}] = results;
		expect(results).toMatchObject([{deviceId}, {deviceId}, {deviceId}]);
		expect(await pairedDevices()).toMatchObject([{deviceId, scopes: ['operator.read']}]);
		expect(statSync(devicesFile()).mode & 0o777).toBe(0o600);
		expect(readFileSync(devicesFile(), 'utf8')).not.toContain(token);
		expect(answer(['connect'])).toMatchObject({deviceId, wasPaired: true});
		await untilStatus({
			connected: true,
			channels: [{channel: 'telegram', connected: true, lastError: null}],
			active: [],
		});
	});

	test('on a copy, nothing is sent to the original’s port', async () => {
		const copy = copyOf(gateway.stateDir);
		// Even with a pairing under the copy's name.
		const stored = readFileSync(devicesFile(), 'utf8');
		const {version, devices} = JSON.parse(stored);
		writeFileSync(devicesFile(), JSON.stringify({version, devices: [...devices, {...devices[0], stateDir: copy}]}));
		for (const words of [['status'], ['connect', '--yes'], ['check'], ['runs']])
			expect(spied(words, copy).ports).toEqual([]);
		const spy = socketSpy();
		const ui = await open(['--state-dir', copy], {env: {...gateway.env, ...spy.env}});
		ui.press('9');
		await ui.until('Not connected');
		expect(spied(['disconnect'], copy)).toMatchObject({wasPaired: true, removed: false, ports: []});
		expect([spy.ports(), readFileSync(devicesFile(), 'utf8'), status().connected]).toEqual([[], stored, true]);
	});

	test(
		'while it is connected, the gateway stores nothing from it but its pairing',
		async () => {
			const [{deviceId}] = await pairedDevices();
			// A turn makes the agent's store, which the gateway would otherwise make by itself some minutes later.
			await gateway.hear(ada);
			await sleep(3000);
			const before = contentsOf(gateway.stateDir);
			const ui = await openUi();
			ui.press('9');
			await ui.until(/Incognito +(This release|None)/);
			ui.press('i');
			await sleep(secondsConnected * 1000);
			expect(isConnected(ui)).toBe(true);
			const after = contentsOf(gateway.stateDir);
			const ofPairing = /device_pairing_paired|devices\/paired\.json/;
			// The leases and the skill records also change in a gateway that nothing is connected to.
			const ofGateway = /_leases|skill[-_](workshop|curator)|config_health_entries|config_revision_keys/;
			expect(changedBetween(before, after).filter(name => !ofPairing.test(name) && !ofGateway.test(name))).toEqual([]);
			const naming = [...after].filter(([, content]) => content.includes(deviceId)).map(([name]) => name);
			expect(naming).toEqual([expect.stringMatching(ofPairing)]);
		},
		patience + secondsConnected * 1000,
	);
}

export function unpairing() {
	test('a restart drops the facts, and they come back by themselves', async () => {
		const ui = await openUi();
		ui.press('9');
		await ui.until('Channels');
		await gateway.stop();
		await ui.until('No running gateway owns this directory');
		expect([isConnected(ui), ui.screen.includes('telegram')]).toEqual([false, false]);
		expect(status()).toMatchObject({connected: false, reason: 'gateway-down', channels: []});
		await gateway.restartWith({});
		await ui.until('telegram connected', patience);
	});

	test('a revoked device is told so, and never tries again until connect', async () => {
		const spy = socketSpy();
		const ui = await open(['--state-dir', gateway.stateDir], {env: {...gateway.env, ...spy.env}});
		await ui.until(isConnected);
		const [{deviceId}] = await pairedDevices();
		await gateway.call('device.token.revoke', {deviceId, role: 'operator'});
		await ui.until('no longer accepts');
		await sleep(4000);
		expect(spy.ports()).toEqual([ports.gateway]);
		expect(spied(['status'])).toMatchObject({connected: false, reason: 'refused', ports: []});
		expect(answer(['connect', '--yes'])).toMatchObject({deviceId, wasPaired: false});
		await ui.until(isConnected);
	});

	test('one that was removed while nothing was connected tries once', async () => {
		const [{deviceId}] = await pairedDevices();
		await gateway.call('device.pair.remove', {deviceId});
		expect(spied(['status'])).toMatchObject({reason: 'refused', ports: [ports.gateway]});
		expect(spied(['status'])).toMatchObject({reason: 'refused', ports: []});
		expect(answer(['disconnect'])).toMatchObject({removed: true});
	});

	test('disconnect removes the device on both sides', async () => {
		answer(['connect', '--yes']);
		const ui = await openUi();
		await ui.until(isConnected);
		expect(command(['disconnect']).json).toMatchObject({wasPaired: true, removed: true});
		expect([existsSync(devicesFile()), await pairedDevices()]).toEqual([false, []]);
		await ui.until(() => !isConnected(ui));
	});
}
