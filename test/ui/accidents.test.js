import fc from 'fast-check';
import {expect, test} from 'vitest';
import {day} from '../../source/util/units.js';
import {open} from '../support/program.js';
import {Screen} from '../support/screen.js';
import {event, watch} from '../support/signals.js';
import {standIn} from '../support/stand-in.js';
import {now, State} from '../support/state.js';

const main = 'agent:main:main';

const install = () =>
	new State({sessions: {'agent:main:hook:old': {updatedAt: now - 40 * day}}})
		.message(main, 'irc', 'direct:ann', {text: 'about the recovery plan', at: now - 9000})
		.message(main, 'irc', 'direct:bo', {text: 'lunch?', at: now - 8000})
		.message(main, 'irc', 'direct:cy', {text: 'Recovery is done', at: now - 7000})
		.message(main, 'irc', 'direct:di', {text: 'good', at: now - 6000})
		.signal(watch(main, 'agent:main:hook:old'), event('agent:main:hook:old'))
		.lock();

const views = {
	sessions: '1',
	events: '2',
	watchers: '3',
	trace: '4',
	scopes: 'd',
	cleanup: '5',
	findings: '6',
	timeline: '\r',
	help: '?',
};

const words =
	`yes Yes y yes, /recovery sorry reply happy play array Every ENTER please archive pin reset any ready for a or
	yesterday Hayes goodbyes keys days okay try copy E 1 2 5 6 ? /`.split(/\s+/);
const prose = fc
	.array(fc.tuple(fc.constantFrom(...words), fc.constantFrom(' ', ' ', '\r', '\r', '. ', '\t')), {
		minLength: 5,
		maxLength: 20,
	})
	.map(parts => parts.flat().join(''));

test.each(Object.entries(views))('no prose typed into the %s view runs an action', async (_, keys) => {
	const {dir} = install();
	let previews = 0;
	await fc.assert(
		fc.asyncProperty(prose, async text => {
			const screen = await Screen.open(['--state-dir', dir]);
			for (const character of keys + text) {
				await screen.type(character);
				previews += Number(screen.state.dialog?.kind === 'confirm');
			}
			screen.close();
			expect([screen.error, screen.ran, /Starting|Checking the release/.test(screen.text)]).toEqual([
				undefined,
				[],
				false,
			]);
		}),
		{numRuns: 10},
	);
	expect(previews).toBeGreaterThan(0);
});

test.each([
	['yes', true],
	['yez\u007Fs', true],
	['', false],
	['y', false],
	[' yes', false],
	['yes!', false],
])('%j and Enter in a preview runs the action: %s', async (answer, runs) => {
	const screen = await Screen.open(['--state-dir', install().dir, '--openclaw-bin', standIn().file]);
	await screen.type(`r${answer}\r`);
	await screen.until(runs ? /Result/ : /Cancelled/);
	screen.close();
	expect(screen.ran.length > 0).toBe(runs);
});

test.each([
	['ryes\r', ''],
	['rye', 's\r'],
	['r, I said ', 'yes\r'],
])('%j typed before the preview appears, and %j after it, run nothing', async (ahead, after) => {
	const screen = await Screen.open(['--state-dir', install().dir]);
	await screen.controller.press([...ahead].map(key => ({'\r': 'enter', ' ': 'space'})[key] ?? key));
	await screen.until(after ? /Type yes/ : /Cancelled/);
	await screen.type(after);
	screen.close();
	expect(screen.text).toContain('Cancelled');
});

test.each([
	['Hayes', /Cancelled/],
	['hryes', /Cancelled/],
	['jkryes', /Result/],
	['h\t\t\t\tryes', /Result/],
])('an action’s key in the middle of a word is part of the answer: %j', async (typed, result) => {
	const screen = await Screen.open(['--state-dir', install().dir, '--openclaw-bin', standIn().file]);
	await screen.type(`/hook\r${typed}\r`);
	await screen.until(/Cancelled|Result/);
	screen.close();
	expect(screen.text).toMatch(result);
});

test('in every view and pane, / takes the keyboard', async () => {
	const {dir} = install();
	for (const keys of Object.values(views)) {
		for (const tabs of [0, 1, 2, 3, 4]) {
			const screen = await Screen.open(['--state-dir', dir]);
			await screen.type(`${keys}${'\t'.repeat(tabs)}/recovery`);
			screen.close();
			expect(screen.text.split('\n').at(-1)).toMatch(/^ \/recovery/);
		}
	}
});

test('in a timeline / searches hidden text without showing it, and n and N go round the matches', async () => {
	const terminal = await open(['--state-dir', install().dir]);
	terminal.press('enter', '/recovery', 'enter');
	await terminal.until('/recovery · match 1 of 2');
	for (const [key, sender] of [
		['', 'cy'],
		['n', 'ann'],
		['n', 'cy'],
		['N', 'ann'],
		['N', 'cy'],
	]) {
		terminal.press(key);
		await terminal.selects(` ${sender} `);
	}
	expect(terminal.output).not.toMatch(/is done|the recovery plan/);
	terminal.press('/zebra');
	await terminal.until('/zebra · 0 matches');
});

test('a search finds a turn far above the part that has been read', async () => {
	const state = install();
	for (let turn = 0; turn < 400; turn++) state.message(main, 'irc', 'direct:di', {at: now - 5000 + turn});
	const screen = await Screen.open(['--state-dir', state.dir]);
	await screen.type('\r/LUNCH\r');
	await screen.until(/match 1 of 1/);
	screen.close();
	expect(screen.text).toMatch(/▸.* bo /);
});

test('Alt with a key is neither Esc nor a command, in a filter, a view or a preview', async () => {
	const state = install();
	const openclaw = standIn(state);
	const terminal = await open(['--state-dir', state.dir], {env: openclaw.env});
	terminal.press('/ma', '\u001Br', '\u001Bq', 'in');
	await terminal.until('Sessions 2 of 2 · /main');
	terminal.press('enter', '\u001Bq', '\u001B5', 'r');
	await terminal.until('Reset this session?');
	terminal.press('yes', '\u001B\r', '!');
	await terminal.until('yes!');
	expect(openclaw.changingCalls()).toEqual([]);
});

test('no shape of config lets a key end the program', async () => {
	const junk = fc.constantFrom([], [[]], {}, null, 7, 'text', {0: []}, [{match: []}]);
	const block = fields => fc.oneof(junk, fc.record(fields, {requiredKeys: []}));
	const config = fc.record(
		{
			session: block({maintenance: junk, reset: junk, identityLinks: junk, resetByType: junk, idleMinutes: junk}),
			agents: block({list: fc.oneof(junk, fc.constant([{id: 'a'}, {id: 'b'}])), entries: junk, defaults: junk}),
			bindings: junk,
			channels: block({irc: junk}),
		},
		{requiredKeys: ['session']},
	);
	const state = install();
	await fc.assert(
		fc.asyncProperty(config, async settings => {
			state.configure(settings);
			const screen = await Screen.open(['--state-dir', state.dir]);
			await screen.type('w5e7\rE\rddebindings[3].agentId=x\resession.reset.mode=idle\r46');
			await screen.until(/Findings \d/);
			await screen.type('\r1');
			screen.close();
			expect(screen.error).toBeUndefined();
		}),
		{numRuns: 25, examples: [[{session: {maintenance: []}}]]},
	);
});
