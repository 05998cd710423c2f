import {readFileSync} from 'node:fs';
import Database from 'better-sqlite3';
import {expect, test} from 'vitest';
import {writeFiles} from '../../support/folders.js';
import {withFragment} from '../../support/fragments.js';
import {ada, mainKey} from '../rig/chats.js';
import {answer, command, paste, storedRows} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore, since} from '../rig/release.js';

const findingOf = (id, ...flags) => command(['check', ...flags]).json.findings.find(finding => finding.id === id);
const readConfig = () => JSON.parse(readFileSync(`${gateway.stateDir}/openclaw.json`, 'utf8'));

function leaveFreePages(file) {
	const database = new Database(file);
	database.exec('CREATE TABLE filler AS SELECT zeroblob(20000000); DROP TABLE filler');
	database.close();
}

/** Begins and ends with the gateway stopped. */
export function advice() {
	test('the commands for a heavy store compact every agent’s database and the shared one', async () => {
		await gateway.restartWith({dmScope: 'main'}, config => {
			if (!hasSqliteStore) return;
			const defaults = {...config.agents.defaults, systemAgent: {agentId: 'main'}};
			config.agents = {ownership: 'explicit', defaults, entries: {main: {}, second: {}}};
			config.bindings = [{agentId: 'main', match: {channel: 'telegram'}}];
		});
		if (hasSqliteStore) await gateway.runTurn('agent:second:main');
		await gateway.stop();
		leaveFreePages(`${gateway.stateDir}/state/openclaw.sqlite`);
		if (hasSqliteStore) leaveFreePages(`${gateway.stateDir}/agents/second/agent/openclaw-agent.sqlite`);

		const {evidence, fix} = findingOf('store-heavy');
		expect([evidence.length, fix.command !== null]).toEqual(hasSqliteStore ? [2, true] : [1, false]);
		if (!hasSqliteStore) return;
		await paste(fix.command);
		expect(findingOf('store-heavy')).toBeUndefined();
	});

	test('the doctor’s command is accepted, imports what a migration left behind, and loses no session', async () => {
		const before = Object.keys(storedRows());
		const folder = `${gateway.stateDir}/agents/main/sessions`;
		const left = 'agent:main:telegram:direct:410000199';
		const entry = {sessionId: '11111111-1111-4111-8111-111111111111', updatedAt: Date.now()};
		const stored = hasSqliteStore ? {} : JSON.parse(readFileSync(`${folder}/sessions.json`, 'utf8'));
		const twin = {[left.replace(':direct:', ':DIRECT:')]: {...entry, updatedAt: entry.updatedAt - 1}};
		writeFiles(folder, {'sessions.json': {...stored, [left]: entry, ...(!hasSqliteStore && twin)}});
		const id = hasSqliteStore ? 'migration-incomplete' : 'key-twins';

		await paste(findingOf(id).fix.command);

		expect(findingOf(id)).toBeUndefined();
		expect(Object.keys(storedRows())).toEqual(expect.arrayContaining([...before, left]));
	});

	test.runIf(hasSqliteStore)('the fix for a roster with no default keeps the chats where they are', async () => {
		gateway.editConfig(config => {
			const {model, skipBootstrap, heartbeat} = config.agents.defaults;
			config.agents = {
				defaults: {model, skipBootstrap, heartbeat: {every: heartbeat.every}},
				list: [{id: 'main'}, {id: 'second'}],
			};
			delete config.bindings;
		});
		const fixed = withFragment(readConfig(), findingOf('config-invalid').fix.fragment);
		// From 2026.9.6 start-up mends the file itself, and the fragment has to say the same.
		if (!since('2026.9.6')) writeFiles(gateway.stateDir, {'openclaw.json': fixed});
		expect(answer(['route', '--channel', 'telegram', ...ada.route]).sessionKey).toBe(mainKey);

		await gateway.restartWith({});

		const {agents, bindings} = readConfig();
		expect([agents.ownership, agents.defaults.systemAgent, bindings]).toEqual([
			'explicit',
			fixed.agents.defaults.systemAgent,
			fixed.bindings,
		]);
		const note = await gateway.hear(ada);
		expect(await gateway.history(mainKey)).toContain(note);
	});

	test('the command for cron runs that were left behind answers', async () => {
		if (!hasSqliteStore) await gateway.restartWith({});
		await gateway.runTurn('agent:main:cron:job:run:left');
		const {fix} = command(['check', '--now', '+3d']).json.findings.find(({cause}) => cause === 'orphan-runs');
		expect((await paste(fix.command)).stdout).toMatch(/enabled/i);
		await gateway.stop();
	});
}
