import {execFileSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {scratch} from '../../support/folders.js';
import {ada, ben, cleo, mainKey, ownKey} from '../rig/chats.js';
import {answer, closeDialog, confirm, openUi, propose, select, storedRows} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore, since} from '../rig/release.js';
import {landAsPredicted} from './routing.js';

const hooks = ['agent:main:hook:first', 'agent:main:hook:second'];
const retired = [ada, ben, cleo].map(ownKey);
const [draft, keepsake] = ['agent:main:draft', 'agent:main:keepsake'];

const mapValues = (object, change) =>
	Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** What became of each row, in the words of a plan. */
const fates = (before, after) =>
	mapValues(before, (row, key) =>
		after[key] ? (after[key].archivedAt && !row.archivedAt ? 'archive' : 'keep') : 'delete',
	);

const afterRetiring = rows => mapValues(rows, (_, key) => (retired.includes(key) ? 'delete' : 'keep'));

const gatewayRows = async () => ({...(await gateway.list()), ...(await gateway.list({archived: true}))});

function transcriptFiles(stateDir) {
	const folder = `${stateDir}/agents/main/sessions`;
	// A SQLite store has this folder only for the transcripts of deleted rows.
	const names = (existsSync(folder) ? readdirSync(folder) : []).filter(name => name.includes('.jsonl'));
	return Object.fromEntries(names.map(name => [name, readFileSync(`${folder}/${name}`, 'latin1')]));
}

/** What work on a copy must not change, with the conversations of the sessions that it takes. */
async function original(keys) {
	const histories = await Promise.all(keys.map(key => gateway.history(key)));
	for (const history of histories) expect(history).toContain('seen note-');
	return {
		histories,
		rows: storedRows(),
		listed: mapValues(await gatewayRows(), ({sessionId, updatedAt, archivedAt}) => ({
			sessionId,
			updatedAt,
			archivedAt,
		})),
		files: transcriptFiles(gateway.stateDir),
	};
}

function copyState() {
	const stateDir = `${scratch()}/copy`;
	execFileSync('cp', ['-a', gateway.stateDir, stateDir]);
	return stateDir;
}

/** Enforces from the UI, holds the dialogs and the store to the plan, and gives the plan and the preview. */
async function enforce(where) {
	const before = storedRows(where);
	const {rows} = answer(['cleanup'], where).stores[0];
	const plan = Object.fromEntries(rows.map(row => [row.key, row.action]));
	expect(hooks.map(key => plan[key])).toEqual(['delete', 'delete']);
	if (hasSqliteStore)
		expect(plan).toMatchObject({[draft]: since('2026.9.2') ? 'archive' : 'delete', [keepsake]: 'keep'});

	const ui = await openUi(where);
	await ui.until(keepsake);
	ui.press('c');
	await ui.until('E enforce');
	const preview = await propose(ui, 'E');
	const result = await confirm(ui);
	expect(result).toContain('Done, as planned.');
	for (const {key, action} of rows.filter(row => row.action !== 'keep')) {
		expect(preview).toContain(`${action} ${key}`);
		expect(result).toContain(`✓ ${action} ${key}`);
	}
	expect(fates(before, storedRows(where))).toEqual(plan);
	return {plan, preview};
}

export function cleanup() {
	test('back under dmScope main, DMs land where route said', async () => {
		// The cap is the number of rows that --fix-dm-scope leaves, so it takes none until more are added.
		await gateway.restartWith({dmScope: 'main', maintenance: {mode: 'warn', maxEntries: 4}});
		expect(await landAsPredicted([ada, ben])).toEqual([mainKey, mainKey]);
	});

	test('on a copy, --fix-dm-scope leaves the original alone', async () => {
		const before = await original(retired);
		const stateDir = copyState();

		answer(['cleanup', '--enforce', '--fix-dm-scope', '--yes'], {stateDir});

		expect(fates(before.rows, storedRows({stateDir}))).toEqual(afterRetiring(before.rows));
		expect(await original(retired)).toEqual(before);
	});

	test('--fix-dm-scope retires the rows of single people', async () => {
		const before = await gatewayRows();
		const expected = afterRetiring(before);
		expect(Object.keys(before)).toEqual(expect.arrayContaining(retired));

		const {ok, results} = answer(['cleanup', '--enforce', '--fix-dm-scope', '--yes']);

		expect(ok).toBe(true);
		expect(Object.fromEntries(results.map(row => [row.key, row.actual]))).toEqual(expected);
		expect(fates(before, await gatewayRows())).toEqual(expected);
	});

	test('in warn mode the store grows past its cap', async () => {
		for (const key of [...hooks, draft, keepsake]) await gateway.runTurn(key);
		await gateway.call('sessions.patch', {key: keepsake, pinned: true});
		expect(Object.keys(await gatewayRows())).toHaveLength(8);
		expect(answer(['cleanup']).mode).toBe('warn');
	});

	test('on a copy, reset, pin and archive are refused', async () => {
		const before = storedRows();
		const stateDir = copyState();
		const ui = await openUi({stateDir});
		await select(ui, draft);
		expect(ui.lines[0]).toContain('copy of a live store');
		for (const key of ['r', 'p', 'a']) {
			expect(await propose(ui, key)).toMatch(/^Nothing was changed Refused: .*\bcopy\b/);
			await closeDialog(ui);
		}
		expect(storedRows()).toEqual(before);
		expect(storedRows({stateDir}, '--tz', 'UTC')).toEqual(before);
	});

	test('on a copy, enforce changes the copy and leaves the original alone', async () => {
		const before = await original([...hooks, draft]);
		const stateDir = copyState();

		const {preview} = await enforce({stateDir});

		expect(preview).toContain('--store');
		const archives = Object.keys(transcriptFiles(stateDir)).join(' ');
		for (const key of hooks) expect(archives).toContain(`${before.rows[key].sessionId}.jsonl.deleted.`);
		expect(await original([...hooks, draft])).toEqual(before);
	});

	test('enforce takes the rows that the preview named', async () => {
		const before = await gatewayRows();
		const {plan, preview} = await enforce();
		expect(preview).not.toContain('--store');
		expect(fates(before, await gatewayRows())).toEqual(plan);
	});
}
