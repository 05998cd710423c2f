import {expect, test} from 'vitest';
import {scratch} from '../support/folders.js';
import {ask, open} from '../support/program.js';
import {unpackLarge} from '../support/recordings.js';

test('the first page paints before the rest has loaded, and before the findings', async () => {
	const terminal = await open(['--state-dir', unpackLarge(scratch())]);
	await terminal.until(/findings[^]*Sessions 5000/);
	const firstFrame = terminal.output.slice(0, terminal.output.indexOf('quit'));
	expect(firstFrame).toMatch(/checking…[^]*Sessions 100 · loading…[^]*agent:main:/);
	terminal.press('G');
	await terminal.until('5000/5000');
	terminal.press('2:25000\r');
	await terminal.selects('#25000');
	terminal.press('g');
	await terminal.until('up to #50, were pruned');
});

test('every session and cursor is listed, and no conversation is thought to have drifted', () => {
	const dir = unpackLarge(scratch());
	expect(ask(dir, ['sessions']).json).toMatchObject({release: '2026.9.6', sessions: {length: 5000}});
	expect(ask(dir, ['watchers']).json.cursors.filter(cursor => !cursor.stranded)).toHaveLength(1000);
	expect(ask(dir, ['simulate']).json.scopes['per-channel-peer']).toMatchObject({shared: [], stranded: []});
});
