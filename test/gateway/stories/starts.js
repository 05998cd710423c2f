import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {writeFiles} from '../../support/folders.js';
import {command, paste} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore, since} from '../rig/release.js';

const readConfig = () => JSON.parse(readFileSync(`${gateway.stateDir}/openclaw.json`, 'utf8'));
const verdict = () => command(['config']).json;
const starts = () =>
	gateway.restartWith({}).then(
		() => true,
		() => false,
	);

async function mendAsAdvised() {
	await paste(command(['check']).json.findings.find(({id}) => id === 'config-invalid').fix.command);
	expect(verdict().valid).toBe(true);
	expect(await starts()).toBe(true);
}

/** What a real start does with an invalid config, beside what `config` says that it will. */
export function startsOnInvalidConfigs() {
	test.runIf(hasSqliteStore)(
		'a retired key of a channel is said to migrate only where it does, and the advice mends it',
		async () => {
			await gateway.stop();
			gateway.editConfig(config => (config.channels.telegram.streaming = 'off'));
			const {startup} = verdict();
			expect([startup, await starts()]).toEqual(since('2026.9.6') ? ['refuses', false] : ['migrates', true]);
			if (startup === 'refuses') await mendAsAdvised();
			expect(readConfig().channels.telegram.streaming).toMatchObject({mode: 'off'});
		},
	);

	test.runIf(hasSqliteStore)('beside a retired key of the gateway’s own, it does migrate', async () => {
		await gateway.stop();
		gateway.editConfig(config => {
			config.channels.telegram.streaming = 'off';
			config.session.idleMinutes = 600;
		});
		expect([verdict().startup, await starts(), verdict().valid]).toEqual(['migrates', true, true]);
	});

	test.runIf(since('2026.9.6'))(
		'a roster whose bindings hold variables is not said to migrate, and does not',
		async () => {
			await gateway.stop();
			writeFiles(gateway.stateDir, {'.env': 'FIRST=1\nSECOND=2\n'});
			const bindingOf = (agentId, id) => ({agentId, match: {channel: 'telegram', peer: {kind: 'direct', id}}});
			gateway.editConfig(config => {
				const {model, skipBootstrap} = config.agents.defaults;
				config.agents = {defaults: {model, skipBootstrap}, list: [{id: 'main'}, {id: 'second'}]};
				config.bindings = [bindingOf('main', '${FIRST}'), bindingOf('second', '${SECOND}')];
			});
			expect([verdict().startup, await starts()]).toEqual(['unknown', false]);
		},
	);
}
