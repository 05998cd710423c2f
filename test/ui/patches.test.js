import {mkdirSync, rmSync} from 'node:fs';
import path from 'node:path';
import {build} from 'esbuild';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {afterAll, expect, onTestFinished, test, vi} from 'vitest';
import {bundle} from '../../scripts/bundle.js';
import {patches, withPatches} from '../../scripts/patches.js';
import {minute} from '../../source/util/units.js';
import {event, watch} from '../support/signals.js';
import {many, now, State} from '../support/state.js';
import {Terminal} from '../support/terminal.js';
import {projectDir} from '../support/toolchain.js';

// Inside the project, where a build finds the SQLite binding.
const folder = path.join(projectDir, 'node_modules/.cache/clawloupe-stock');
mkdirSync(folder, {recursive: true});
afterAll(() => rmSync(folder, {recursive: true, force: true}));

const labels = [
	'家族の予定と買い物のリスト',
	'Esmé 🌿🌿🌿🌿🌿🌿🌿🌿',
	'x家族の予定と買い物のリスト',
	'e\u0301\u0301 नमस्ते',
	'plain',
];

/** Every cell with its width and its look. A blank shows only when it is inverse. */
function cellsOf({emulator}) {
	return Array.from({length: emulator.rows}, (_, row) =>
		Array.from({length: emulator.cols}, (__, column) => {
			const cell = emulator.buffer.active.getLine(row).getCell(column);
			const text = cell.getChars().trim();
			const look = text ? [cell.getFgColor(), Boolean(cell.isBold()), Boolean(cell.isDim())] : [];
			return [text, cell.getWidth(), ...(cell.getWidth() > 0 ? [Boolean(cell.isInverse())] : []), ...look].join();
		}).join(' '),
	);
}

const steps = [
	['', /findings?[^]*Cleanup +keep/],
	['jjj', /p3\b[^]*Cleanup +keep/],
	['?', 'enter close'],
	['\r5', ' kept, '],
	['1r', 'Nothing was changed'],
	['\r2k', /Step[^]*Version/],
	['3', 'Owed'],
	['d', 'Moves'],
	['1/家族\r', /Sessions 16 of[^]*Cleanup +keep/],
	['?', 'enter close'],
];

test('stock and patched libraries draw the same screens', async () => {
	const key = index => `agent:main:irc:direct:p${index}`;
	const sessions = many(40, index => [
		key(index),
		{updatedAt: now - index * minute, label: labels[index % labels.length]},
	]);
	const {dir} = new State({sessions}).signal(watch(key(0), key(1)), event(key(1)), event(key(1)));
	await bundle(path.join(folder, 'dist'), []);
	const args = ['--state-dir', dir, '--now', String(now)];

	// The widths put a dialog's edges on both halves of a wide character.
	for (const size of [80, 181, 182].map(columns => ({columns, rows: columns > 80 ? 50 : 40}))) {
		const stock = {command: [process.execPath, path.join(folder, 'dist/cli.js')]};
		const both = await Promise.all([stock, {}].map(options => new Terminal(args, {...size, ...options}).ready()));
		for (const terminal of both) onTestFinished(() => terminal.close());
		for (const [keys, sign] of steps) {
			for (const terminal of both) terminal.press(keys);
			await Promise.all(both.map(terminal => terminal.until(sign)));
			expect(both[1].lines[0]).toContain('clawloupe');
			await vi.waitFor(() => expect(both[1].lines).toEqual(both[0].lines), 10_000);
			await vi.waitFor(() => expect(cellsOf(both[1])).toEqual(cellsOf(both[0])), 10_000);
		}
	}
}, 120_000);

test('the patched string-width measures as the stock one does', async () => {
	const outfile = path.join(folder, 'string-width.mjs');
	await build({
		absWorkingDir: projectDir,
		entryPoints: ['string-width'],
		outfile,
		bundle: true,
		format: 'esm',
		plugins: [withPatches(patches)],
	});
	const {default: patched} = await import(outfile);
	const piece = fc.constantFrom(...'a1#─┃…▲ 家🌿\u0301\uFE0F\u20E3\u200D\u0600🇩🇪\u1100\u1161', '\u001B[1m');
	fc.assert(
		fc.property(fc.array(piece, {maxLength: 12}), pieces => {
			expect(patched(pieces.join(''))).toBe(stringWidth(pieces.join('')));
		}),
		{numRuns: 5000},
	);
});
