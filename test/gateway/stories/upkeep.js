import {execFile} from 'node:child_process';
import {statSync} from 'node:fs';
import {promisify} from 'node:util';
import Database from 'better-sqlite3';
import {expect, test} from 'vitest';
import {ada, ben, mainKey} from '../rig/chats.js';
import {closeDialog, openUi, propose, select} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore} from '../rig/release.js';

const agentDatabase = () => `${gateway.stateDir}/agents/main/agent/openclaw-agent.sqlite`;
const walSize = file => statSync(`${file}-wal`, {throwIfNoEntry: false})?.size ?? 0;

function checkpoint(file) {
	const database = new Database(file, {fileMustExist: true, timeout: 20_000});
	try {
		return database.pragma('wal_checkpoint(TRUNCATE)')[0];
	} finally {
		database.close();
	}
}

async function hearOnScreen(ui, person) {
	await gateway.hear(person);
	await ui.until(`message from telegram ${person.id}`);
}

export function upkeep() {
	test('an open UI does not hold up a checkpoint', async () => {
		const ui = await openUi();
		await ui.until('agent:main:telegram:group');
		await hearOnScreen(ui, ada);
		const files = [`${gateway.stateDir}/state/openclaw.sqlite`, ...(hasSqliteStore ? [agentDatabase()] : [])];
		for (const file of files) expect(checkpoint(file)).toEqual({busy: 0, log: 0, checkpointed: 0});
		await hearOnScreen(ui, ben);
	});

	test('the gateway stops and compacts under an open UI, which carries on', async () => {
		const ui = await openUi();
		await ui.until(mainKey);
		await hearOnScreen(ui, ada);
		expect(ui.lines[0]).toContain('gateway up');
		if (hasSqliteStore) expect(walSize(agentDatabase())).toBeGreaterThan(0);

		await gateway.stop();
		await ui.until('gateway down');

		if (hasSqliteStore) {
			expect(walSize(agentDatabase())).toBe(0);
			const words = ['doctor', '--session-sqlite', 'compact', '--json'];
			const {stdout} = await promisify(execFile)('openclaw', words, {env: gateway.env, cwd: gateway.root});
			expect(JSON.parse(stdout).targets).toMatchObject([
				{issues: [], compact: {skipped: false, freelistAfterPages: 0, walSizeAfterBytes: 0}},
			]);
		}

		await select(ui, mainKey);
		expect(await propose(ui, 'r')).toContain('no running gateway owns');
		await closeDialog(ui);
		ui.press('enter');
		await ui.until(new RegExp(`Timeline · ${mainKey}.*transcript begins.*reply`, 's'));
		ui.press('q');
		expect(await ui.exited).toBe(0);
	});
}
