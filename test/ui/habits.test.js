import fc from 'fast-check';
import {expect, onTestFinished, test} from 'vitest';
import {tableFor} from '../../source/terminal/table.js';
import {erased, moved, splitAtCaret} from '../../source/ui/caret.js';
import {office} from '../support/office.js';
import {open} from '../support/program.js';
import {Screen} from '../support/screen.js';

const openOn = (flags = [], options = {}) => open(['--state-dir', office().dir, ...flags], options);

test('the palette lists what applies here, narrows as it is typed into, and runs the choice', async () => {
	const terminal = await openOn();
	terminal.press(':');
	await terminal.until(/Commands[^]*Mark or unmark it.* x ┃/);
	terminal.press('go to r');
	await terminal.until(({screen}) => !screen.includes('Mark or unmark'));
	terminal.press('u', 'n', 'enter');
	await terminal.until('┏━ Runs');
	terminal.press(':', 'failure');
	await terminal.selects('The next or previous failure');
	terminal.press('esc');
	await terminal.until(({screen}) => !screen.includes('Commands'));
});

test.each([
	['arch', 'Archive or unarchive it'],
	['cost', 'Sort by cost'],
])('%j in the palette selects the closest fit', async (typed, command) => {
	const terminal = await openOn();
	terminal.press(':', typed);
	await terminal.until(new RegExp(`: ${typed} [^]*▸ ${command}`));
});

test('the caret moves in a filter, in a form and in a prompt', async () => {
	const terminal = await openOn();
	terminal.press('/', 'grden', 'home', 'right', 'a', 'enter');
	await terminal.until('Sessions 1 of 36 · /garden');
	terminal.press('w');
	await terminal.until('Bindings');
	terminal.press('jj', 'enter', 'ctrl+left', 'delete', 'right', '7', 'enter');
	await terminal.until(/Peer +group:1700 /);
	terminal.press('b', 'suport', 'left', 'left', 'left', 'p');
	await terminal.until('agent: support');
});

test('moving the caret keeps the text, and neither it nor erasing halves a character', () => {
	const text = fc.array(fc.constantFrom('a', ' ', ':', '家', '👩‍💻', 'é'), {maxLength: 8});
	const stretch = fc.constantFrom('character-back', 'character-on', 'word-back', 'word-on', 'start', 'end');
	fc.assert(
		fc.property(text, fc.array(stretch), stretch, (characters, moves, erasure) => {
			const split = moves.reduce(moved, splitAtCaret(characters.join(''), 0));
			expect(split.before + split.after).toBe(characters.join(''));
			const starts = characters.map((_, index) => characters.slice(0, index).join(''));
			const ends = characters.map((_, index) => characters.slice(index).join(''));
			const {before, after} = erased(split, erasure);
			expect([[...starts, characters.join('')].includes(before), [...ends, ''].includes(after)]).toEqual([true, true]);
		}),
	);
});

const mouse = (button, x, y) =>
	`\u001B[<${button};${x + 1};${y + 1}M${button === 0 ? `\u001B[<0;${x + 1};${y + 1}m` : ''}`;

test('with --mouse the wheel scrolls and a click selects, opens or switches; without it text can be selected', async () => {
	expect((await openOn()).emulator.modes.mouseTrackingMode).toBe('none');
	const terminal = await openOn(['--mouse']);
	await terminal.until(() => terminal.emulator.modes.mouseTrackingMode === 'vt200');
	await terminal.until('finding');
	const rowOf = text => terminal.lines.findIndex(line => line.includes(text));
	terminal.press(mouse(65, 10, 6));
	await terminal.selects('slack:direct');
	terminal.press(mouse(0, 10, rowOf('Garden')));
	await terminal.selects('Garden');
	terminal.press(mouse(0, 10, rowOf('Garden')));
	await terminal.until('Timeline');
	terminal.press(mouse(0, terminal.lines[1].indexOf('Runs'), 1));
	await terminal.until('┏━ Runs');
	await terminal.close();
	expect(terminal.emulator.modes.mouseTrackingMode).toBe('none');
});

test('no column of a table is narrower, or missing, in a wider one', () => {
	const column = fc.record({
		width: fc.option(fc.integer({min: 1, max: 9}), {nil: undefined}),
		share: fc.integer({min: 1, max: 5}),
		from: fc.constantFrom(0, 0, 80, 95, 130),
	});
	fc.assert(
		fc.property(fc.array(column, {minLength: 1, maxLength: 7}), fc.integer({min: 70, max: 140}), (shapes, total) => {
			const widthsAt = width => {
				const widths = shapes.map(() => 0);
				tableFor(
					shapes.map((shape, index) => ({...shape, title: '', cell: (_, room) => ((widths[index] = room), [])})),
					width,
				).line({});
				return widths;
			};
			const wider = widthsAt(total + 1);
			expect(widthsAt(total).filter((width, index) => width > wider[index])).toEqual([]);
		}),
		{numRuns: 2000},
	);
});

test.each(['1', '2', '3', '5', '6', '7', '8'])(
	'in view %s a wider terminal never shows less of the list',
	async view => {
		const screen = await Screen.open(['--demo']);
		onTestFinished(screen.close);
		await screen.type(` ${view}`);
		await screen.until(/findings[^]*┃ ▸/);
		let last = new Map();
		for (const width of [80, 100, 119, 120, 121, 135, 160, 179, 180, 220]) {
			screen.size = {width, height: 36};
			screen.controller.store.update();
			await screen.until(/┃ ▸/);
			const header = /^┃ +([A-Z][^┃]*)┃/m.exec(screen.text)[1];
			const columns = new Map([...header.matchAll(/([A-Z]+) */g)].map(([cell, title]) => [title, cell.length]));
			expect(
				[...last.keys()].filter(title => !columns.has(title)),
				`at ${width}`,
			).toEqual([]);
			for (const title of ['NAME', 'WHO', 'WATCHER'])
				expect(columns.get(title) ?? 0).toBeGreaterThanOrEqual(last.get(title) ?? 0);
			last = columns;
		}
	},
);
