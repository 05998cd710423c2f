import {truncateSync} from 'node:fs';
import {expect, test} from 'vitest';
import {day, minute} from '../../source/util/units.js';
import {open} from '../support/program.js';
import {event, watch} from '../support/signals.js';
import {many, now, State} from '../support/state.js';

const [main, room] = ['agent:main:main', 'agent:main:irc:group:#ops'];

const install = config =>
	new State({config, sessions: {'agent:main:note': {updatedAt: now - 2 * day}}})
		.message(room, 'irc', 'group:#ops', {at: now - 2 * minute})
		.message(main, 'telegram', 'direct:41', {at: now - minute})
		.signal(watch(main, room), event(room));

const openOn = (state, options) => open(['--state-dir', state.dir], options);

test('the four panes show the sessions, the three timestamps with their rules, the events and the cursors', async () => {
	const terminal = await openOn(install({session: {reset: {mode: 'idle', idleMinutes: 90}}}));
	await terminal.until('Sessions 3');
	expect(terminal.screen).toMatch(/sessionStartedAt [^]*lastInteractionAt .* idle reset[^]*updatedAt .* cleanup age/);
	expect(terminal.screen).not.toContain('daily reset');
	expect(terminal.screen).toMatch(/after 1h30m idle[^]*fresh until[^]*session.reset[^]*openclaw.json:3/);
	expect(terminal.screen).toMatch(/#ops .*#1 human_direct[^]*main → #ops.* 0 +1 +1/);
	expect(terminal.screen).toMatch(/agent:main:note .*stale/);
});

test('a row written by another process appears, with its observed message, and goes when deleted', async () => {
	const state = install();
	const terminal = await openOn(state);
	await terminal.until('findings');
	state.message('agent:ops:slack:direct:u9', 'slack', 'direct:U9');
	await terminal.until(/agent:ops:slack:direct:u9[^]*observed message from sl/);
	state.remove('agent:main:note');
	await terminal.until(/Sessions 3[^]*session deleted/);
});

test('the selection stays on its session while rows reorder, unless it follows', async () => {
	const state = install();
	const terminal = await openOn(state);
	terminal.press('j');
	await terminal.selects('#ops');
	state.put({'agent:main:note': {updatedAt: now}, 'agent:main:newest': {updatedAt: now + 1}});
	await terminal.until(/main:newest[^]*main:note[^]*▸ +#ops/);
	terminal.press('f');
	await terminal.selects('newest');
	state.put({[main]: {updatedAt: now + 2}});
	await terminal.selects(main);
});

test('pausing holds the screen, and resuming loses nothing', async () => {
	const state = install();
	const [terminal, witness] = await Promise.all([openOn(state), openOn(state)]);
	await terminal.until('findings');
	terminal.press('space');
	await terminal.until('paused');
	state.message('agent:main:late', 'irc', 'direct:ann');
	await witness.until('agent:main:late');
	terminal.press('j');
	await terminal.selects('#ops');
	expect(terminal.screen).not.toContain('late');
	terminal.press('space');
	await terminal.until(/agent:main:late[^]*message from i/);
});

test('keys that arrive in one chunk filter, sort, copy, narrow and zoom', async () => {
	const long = `agent:main:hook:${'x'.repeat(200)}:end`;
	const terminal = await openOn(install().put({[long]: {updatedAt: 1}}));
	terminal.press('/hook:xx\ry');
	await terminal.until('Copied the key');
	expect([terminal.clipboard, terminal.selected]).toEqual([long, expect.stringMatching(/ agent:main:.*….*:end/)]);
	terminal.press('n');
	await terminal.until('It watches nothing');
	terminal.press('esc');
	await terminal.until('Sessions 4 ');
	terminal.press('ssss+');
	await terminal.until(/by key[^]*▸ .*agent:main:hook[^]*#ops[^]*main:main/);
	expect(terminal.screen).not.toContain('Detail');
});

test('it works at 80x24, follows a resize, and says when the window is too small', async () => {
	const terminal = await openOn(
		install().put(many(60, index => [`agent:main:row:${index}`, {updatedAt: 1000 - index}])),
		{columns: 80, rows: 24},
	);
	await terminal.until(/Sessions 63[^]*sessionStartedAt[^]*q quit/);
	terminal.press('G');
	await terminal.selects('row:59');
	terminal.press('tab', 'tab');
	await terminal.until('Events · following');
	terminal.press('tab');
	await terminal.until('Watchers · 1 pending');

	terminal.resize(250, 70);
	await terminal.until(({lines}) => lines[69].includes('q quit') && lines[2].length === 250);
	expect(terminal.screen).toMatch(/▸ .*agent:main:row:59[^]*Detail.*Events/);
	terminal.resize(40, 5);
	await terminal.until('Too small');
	expect(terminal.lines.filter(line => line.trim())).toHaveLength(1);
	terminal.resize(80, 24);
	await terminal.until(({lines}) => lines[0].includes('clawloupe') && lines[23].includes('q quit'));
});

test('a label holding escape sequences stays text, and wide characters keep the borders straight', async () => {
	const labels = [
		'\u001B]0;owned\u0007\u001B]52;c;aGk=\u0007\u001B[2J',
		'a\u202Eb\r\u009B31m',
		'家族 👩‍💻 ❤️ 👍🏽',
		'w'.repeat(10_000),
	];
	const terminal = await openOn(
		new State({
			sessions: many(4, index => [
				`agent:main:${index}${labels[index]}`,
				{label: labels[index], updatedAt: now - index},
			]),
		}),
	);
	await terminal.until('␛]0;owned␇');
	for (const index of [1, 2, 3]) {
		terminal.press('j');
		await terminal.selects(`agent:main:${index}`);
		const buffer = terminal.emulator.buffer.active;
		const lastCells = terminal.lines.slice(2, -1).map((_, row) =>
			buffer
				.getLine(row + 2)
				.getCell(119)
				.getChars(),
		);
		expect(lastCells.join('')).toMatch(/^┓┃+┛╮│+╯╮│+╯$/);
	}
	expect([terminal.title, terminal.clipboard]).toEqual([undefined, undefined]);
	expect(terminal.output).not.toMatch(/[\u202E\u009B]/);
});

test('an unreadable store is named on the screen while the rest stays listed', async () => {
	const state = install({session: {dmScope: 'nope'}})
		.put({'agent:ops:main': {}})
		.stop();
	const terminal = await openOn(state);
	await terminal.until(/Invalid config: session.dmScope[^]*agent:ops:main/);
	truncateSync(state.writer.agentPath('ops'), 100);
	await terminal.until(/Cannot read agents\/ops.*corrupt[^]*agent:main:main/);
});

test('help lists the keys of the view', async () => {
	const terminal = await openOn(install());
	terminal.press('2?');
	await terminal.until(/Keys[^]*m M +The next or previous material event/);
	terminal.press('esc');
	await terminal.until('Step');
});
