import {expect, onTestFinished, test} from 'vitest';
import {ada, ben, ownKey} from '../rig/chats.js';
import {answer, command, confirm, openUi, propose, select, storedRows} from '../rig/clawloupe.js';
import {token} from '../rig/config.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore} from '../rig/release.js';

async function actOn(key, keyPress, action) {
	const ui = await openUi();
	await select(ui, key);
	const preview = await propose(ui, keyPress);
	expect(preview).toMatch(new RegExp(`^${action} this session\\? Target ${key} `, 'i'));
	const result = await confirm(ui);
	expect(result).toContain('Done, as planned.');
	expect(result).toContain(`✓ ${action} ${key}`);
	return preview;
}

export function actions() {
	test('reset takes the context from the agent', async () => {
		const key = ownKey(ada);
		const {model} = gateway.mocks;
		const secret = await gateway.hear(ada);
		expect(model.promptFor(await gateway.hear(ada))).toContain(secret);
		const before = storedRows()[key];

		expect(await actOn(key, 'r', 'reset')).toContain('The agent loses this context.');

		const after = storedRows()[key];
		if (hasSqliteStore) expect(after.sessionStartedAt).toBeGreaterThan(before.sessionStartedAt);
		else expect(after.sessionStartedAt).toBeNull();
		expect(after.sessionId === before.sessionId).toBe(hasSqliteStore);
		expect((await gateway.list())[key]).toMatchObject({sessionId: after.sessionId, updatedAt: after.updatedAt});
		const next = await gateway.hear(ada);
		expect(model.promptFor(next)).toContain(next);
		expect(model.promptFor(next)).not.toContain(secret);
	});

	test('pin pins', async () => {
		const key = ownKey(ben);
		expect(await actOn(key, 'p', 'pin')).toContain(hasSqliteStore ? 'Cleanup will skip it.' : 'does not protect it');
		const {pinnedAt} = storedRows()[key];
		expect(pinnedAt).toBeTypeOf('number');
		expect((await gateway.list())[key]).toMatchObject({pinned: true, pinnedAt});
	});

	test('the same key unpins', async () => {
		const key = ownKey(ben);
		await actOn(key, 'p', 'unpin');
		expect(storedRows()[key].pinnedAt).toBeNull();
		expect((await gateway.list())[key].pinned).toBe(false);
	});

	test('archive takes the session off the gateway’s list, and keeps its transcript', async () => {
		const key = 'agent:main:errand';
		await gateway.runTurn(key);
		expect(await gateway.list()).toHaveProperty([key]);

		expect(await actOn(key, 'a', 'archive')).toContain('It leaves the gateway’s session list');

		const {archivedAt} = storedRows()[key];
		expect(archivedAt).toBeTypeOf('number');
		expect(await gateway.list()).not.toHaveProperty([key]);
		expect((await gateway.list({archived: true}))[key]).toMatchObject({archivedAt});
		expect(await gateway.history(key)).toContain('seen note-');
	});

	test.runIf(hasSqliteStore)('the client that opened a session counts as in its context', () => {
		expect(answer(['show', 'agent:main:errand']).senders).toMatchObject([{id: 'gateway-client', inContext: true}]);
	});

	test('a wrong token is named as the cause, and nothing changes', async () => {
		const key = ownKey(ben);
		// The openclaw command prefers the config's token to OPENCLAW_GATEWAY_TOKEN.
		const setToken = value => gateway.editConfig(config => (config.gateway.auth.token = value));
		setToken('not-the-token');
		onTestFinished(() => setToken(token));
		const {status, json, stdout, stderr} = command(['pin', key, '--yes']);
		expect(status).toBe(1);
		expect(json.error.code).toBe('wrong-token');
		expect(stderr).toContain('The gateway rejected the token.');
		expect(stdout + stderr).not.toContain('not-the-token');
		expect((await gateway.list())[key].pinned).toBe(false);
	});
}
