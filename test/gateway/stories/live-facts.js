import {spawn} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import {createInterface} from 'node:readline';
import Database from 'better-sqlite3';
import {expect, onTestFinished, test} from 'vitest';
import {cli} from '../../support/terminal.js';
import {ada, group, mainKey} from '../rig/chats.js';
import {answer, command, openUi} from '../rig/clawloupe.js';
import {gateway, patience} from '../rig/gateway.js';
import {hasSqliteStore, since} from '../rig/release.js';
import {status, untilStatus} from '../rig/status.js';

const groupKey = `agent:main:telegram:group:${group.message.chat.id}`;
const route = () => command(['route', '--channel', 'telegram', ...ada.route]);
const findings = () => command(['check']).json.findings.map(({id, cause, basis}) => `${id} ${cause} ${basis}`);
const write = ({message}) => gateway.write(({telegram}, text) => telegram.deliver({...message, text}));

/** Edits the config until the test ends. */
function editConfig(edit) {
	const file = `${gateway.stateDir}/openclaw.json`;
	const original = readFileSync(file);
	onTestFinished(() => writeFileSync(file, original));
	gateway.editConfig(edit);
}

/** Sets fields of a row behind the gateway's back, as a write that it lost would leave them. */
function setRow(key, fields) {
	if (hasSqliteStore) {
		const database = new Database(`${gateway.stateDir}/agents/main/agent/openclaw-agent.sqlite`);
		const sql = 'UPDATE session_nodes SET entry_json = json_patch(entry_json, ?) WHERE session_key = ?';
		database.prepare(sql).run(JSON.stringify(fields), key);
		database
			.prepare('UPDATE session_nodes SET entry_valid = 1, status = ? WHERE session_key = ?')
			.run(fields.status, key);
		database.close();
	} else {
		const file = `${gateway.stateDir}/agents/main/sessions/sessions.json`;
		const rows = JSON.parse(readFileSync(file, 'utf8'));
		Object.assign(rows[key], fields);
		writeFileSync(file, JSON.stringify(rows));
	}
}

export function liveFacts() {
	test('a slow turn is running and busy, and one behind it is queued', async () => {
		const ui = await openUi();
		const release = gateway.mocks.model.hold();
		onTestFinished(release);
		const first = await write(group);
		await expect.poll(() => gateway.mocks.model.promptFor(first.text), {timeout: patience}).toBeDefined();
		await ui.until('◆running');
		expect(status().active).toMatchObject([{key: groupKey, state: 'running'}]);
		expect(answer(['runs']).runs).toMatchObject([{key: groupKey, status: 'running', source: 'gateway'}]);
		expect(answer(['cleanup']).stores[0].rows).toContainEqual(expect.objectContaining({key: groupKey, busy: true}));

		const second = await write(ada);
		await untilStatus({active: [{key: mainKey, state: hasSqliteStore ? 'queued' : 'running'}, {key: groupKey}]});
		release();
		for (const written of [first, second]) await gateway.settle(written);
		await ui.until(() => !/◆(running|queued)/.test(ui.screen));
		expect(status().active).toEqual([]);
	});

	test('an edit that is not in force says so', async () => {
		expect(status().config.applied).toBe(hasSqliteStore ? true : null);
		const ui = await openUi();
		editConfig(config => (config.session.dmScope = 'per-peer'));
		await untilStatus({config: hasSqliteStore ? {applied: false, state: 'waiting'} : {applied: null}});
		expect(route().stderr.includes('not in force')).toBe(hasSqliteStore);
		await ui.until(hasSqliteStore ? /◆ config waiting[^]*not in force yet/ : '◆ connected');
	});

	test('an incognito session shows by its key alone', async () => {
		if (!hasSqliteStore) return expect(status()).toMatchObject({incognito: [], incognitoBasis: 'none'});
		const child = spawn(process.execPath, [cli, 'status', '--follow', '--incognito'], {env: gateway.env});
		onTestFinished(() => void child.kill());
		const lines = [];
		createInterface({input: child.stdout}).on('line', line => lines.push(line));
		const latest = () => JSON.parse(lines.at(-1) ?? '{}');
		const basis = since('2026.9.6') ? 'seen' : 'listed';
		await expect.poll(latest, {timeout: 60_000}).toMatchObject({incognito: [], incognitoBasis: basis});

		const {key} = await gateway.call('sessions.create', {agentId: 'main', incognito: true});
		await gateway.runTurn(key, {message: 'a private matter'});
		await expect.poll(latest, {timeout: 60_000}).toMatchObject({incognito: [{key}]});
		expect(lines.join()).not.toMatch(/private matter|seen note/);
		expect(status().incognito).toEqual(basis === 'listed' ? [{key}] : null);
	});

	test('a row that says running with no run behind it is stuck', async () => {
		setRow(groupKey, {status: 'running', startedAt: Date.now() - 600_000});
		onTestFinished(() => setRow(groupKey, {status: 'done'}));
		// Not within a minute of the gateway's start.
		await expect
			.poll(status, {timeout: 90_000, interval: 3000})
			.toMatchObject({active: [{key: groupKey, state: 'stuck'}]});
		expect(findings()).toContain('stuck-running stuck gateway');
	});

	test('an edit that the gateway rejects shows, though clawloupe cannot judge that setting', async () => {
		await gateway.restartWith({}, config => (config.gateway.reload = {mode: 'hybrid'}));
		if (hasSqliteStore) {
			gateway.editConfig(config => (config.channels.telegram.textChunkLimit = 3000));
			await untilStatus({config: {applied: true}});
		}
		const ui = await openUi();
		editConfig(config => (config.channels.telegram.textChunkLimit = 'many'));
		await untilStatus({config: {applied: false, state: 'rejected'}});
		expect(route().stderr).toContain('the gateway rejected it');
		expect(findings()).toContain('config-not-in-force rejected gateway');
		await ui.until('◆ config rejected');
	});

	test('a channel whose service turns it away is down, and is why no reply came', async () => {
		await untilStatus({channels: [{connected: true}]});
		expect(findings()).not.toContain('channel-down down gateway');
		gateway.mocks.telegram.isRefusing = true;
		onTestFinished(() => void (gateway.mocks.telegram.isRefusing = false));
		await untilStatus({
			channels: [{channel: 'telegram', connected: false, state: 'down', lastError: expect.any(String)}],
		});
		expect(JSON.stringify(status())).not.toContain('example-token');
		expect(findings()).toContain('channel-down down gateway');
		expect(command(['why', 'Nobody']).json.channelsDown).toMatchObject([{channel: 'telegram'}]);
	});
}
