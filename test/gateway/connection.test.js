import {writeFileSync} from 'node:fs';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {answer} from './rig/clawloupe.js';
import {gateway, withTelegram} from './rig/gateway.js';
import {release} from './rig/release.js';
import {untilStatus} from './rig/status.js';
import {liveFacts} from './stories/live-facts.js';
import {pairing, unpairing} from './stories/pairing.js';

const setup = {
	...withTelegram,
	// With one run at a time, a second has to wait.
	prepare: () => gateway.editConfig(config => (config.agents.defaults.maxConcurrent = 1)),
};

describe(`asking OpenClaw ${release}`, () => {
	beforeAll(() => gateway.open(setup));
	afterAll(() => gateway.close());

	describe('pairing', pairing);
	describe('what it says', liveFacts);
	describe('losing the connection', unpairing);

	test('with TLS, a password in a file and a zone that has no name', async () => {
		const path = `${gateway.root}/secrets.json`;
		writeFileSync(path, JSON.stringify({gateway: {password: 'example-password'}}), {mode: 0o600});
		setup.isReady = () => true;
		gateway.env.TZ = 'JST-9';
		await gateway.restartWith({reset: {mode: 'daily'}}, config => {
			config.secrets = {providers: {vault: {source: 'file', path, mode: 'json'}}};
			config.gateway.auth = {mode: 'password', password: {source: 'file', provider: 'vault', id: '/gateway/password'}};
			config.gateway.tls = {enabled: true};
		});
		gateway.env.TZ = 'UTC';
		expect(answer(['config'])).toMatchObject({tz: null});
		expect(answer(['connect', '--yes']).url).toMatch(/^wss:/);
		await untilStatus({connected: true, utcOffset: '+09:00'});
		expect(answer(['config'])).toMatchObject({tz: 'UTC+09:00', tzSource: 'offset'});
		const [{reset}] = answer(['sessions']).sessions;
		expect(new Date(reset.nextResetAt).getUTCHours()).toBe(19);
	});
});
