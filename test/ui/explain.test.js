import JSON5 from 'json5';
import {expect, test} from 'vitest';
import {day, minute} from '../../source/util/units.js';
import {open} from '../support/program.js';
import {acknowledge, event, prune, spawn, watch} from '../support/signals.js';
import {now, State} from '../support/state.js';

const [main, room, child] = ['agent:main:main', 'agent:main:irc:group:#ops', 'agent:main:subagent:a'];

const shared = config =>
	new State({config})
		.message(main, 'telegram', 'direct:41', {at: now - minute, name: 'Ada', text: 'my locker code'})
		.message(main, 'telegram', 'direct:42', {name: 'Bram', text: 'ferry times'});

const openOn = ({dir}, options) => open(['--state-dir', dir], options);

test.each([
	[80, 24],
	[160, 45],
])('at %ix%i, from a shared main session to the scope that separates its senders', async (columns, rows) => {
	const terminal = await openOn(shared(), {columns, rows});
	await terminal.until('2 people share this context');
	terminal.press('d');
	await terminal.until(`2 people would share ${main}`);
	terminal.press('dd');
	await terminal.until(/Under per-channel-peer[^]*Separated[^]*Bram[^]*empty context[^]*left behind/);
	terminal.press('y');
	await terminal.until('Copied the config fragment');
	expect(JSON5.parse(terminal.clipboard)).toEqual({session: {dmScope: 'per-channel-peer'}});
	terminal.press('enter');
	await terminal.until(/Conversations 2[^]*telegram:\S*:42/);
});

test('a trace starts from the selected session and follows each key', async () => {
	const bindings = [
		{agentId: 'ops', match: {channel: 'telegram', peer: {kind: 'direct', id: '427'}}, session: {dmScope: 'per-peer'}},
	];
	const terminal = await openOn(shared({agents: {entries: {main: {default: true}, ops: {}}}, bindings}));
	terminal.press('w');
	await terminal.until(/Key +agent:main:main[^]*Writers[^]*✗ bindings.0 .* is for the peer direct:427/);
	terminal.press('jj\r7');
	await terminal.until(/Key +agent:ops:direct:427[^]*bindings.0.session.dmScope[^]*does not exist yet[^]*✓ bindings.0/);
});

test('a job is traced as the agent whose session it is', async () => {
	const config = {agents: {entries: {main: {default: true}, ops: {}}}};
	const terminal = await openOn(new State({config, sessions: {'agent:ops:cron:nightly': {}}}));
	await terminal.until('cron:nightly');
	terminal.press('w');
	await terminal.until(/Key +agent:ops:cron:nightly[^]*the job names it[^]*Session +exists/);
});

test('a what-if that the gateway would refuse gets its corrected form', async () => {
	const terminal = await openOn(shared());
	terminal.press('d', 'e', 'session.reset.mode=off\r');
	await terminal.until(/would refuse[^]*mode: "none"/);
	terminal.press('x');
	await terminal.until('2 people would share');
});

function signalled() {
	const state = shared()
		.put({[child]: {spawnedBy: main, updatedAt: 1}})
		.message(room, 'irc', 'group:#ops', {at: now - day});
	Object.assign(state, {signalTime: now - 40 * day}).signal(event(room));
	const failure = event(child, 'run_failed', {payload: {outcome: 'timeout'}});
	return Object.assign(state, {signalTime: now}).signal(
		prune(now),
		watch(main, room),
		spawn(main, child),
		failure,
		event(room),
		event(room, 'compacted'),
		event(room),
	);
}

test('stepping through a pending notice, from the watcher to its events and back', async () => {
	const state = signalled();
	const terminal = await openOn(state, {columns: 160, rows: 45});
	terminal.press('3');
	await terminal.until(/frozen[^]*changed \(other actor\)[^]*opens one more notice, since 4[^]*2 events/);
	terminal.press('enter');
	await terminal.until(
		/#4 human_direct_message +material[^]*notice is still pending[^]*seen 1, notified 4, material 4 \(replayed\)/,
	);
	terminal.press('right');
	await terminal.until(/#5 compacted +log-only[^]*only logged/);
	terminal.press('m');
	await terminal.until(/#6 human[^]*an earlier notice is open[^]*seen 1, notified 4, material 6 \(stored\)/);
	terminal.press('esc');
	await terminal.until('Cursors 2');
	state.signal(acknowledge(main));
	await terminal.until(/pending: seen 4, notified 6, material 6/);
});

test('the stepper jumps to a failure, a sequence and a time, filters, marks pruning and follows', async () => {
	const state = signalled();
	const terminal = await openOn(state);
	terminal.press('2X');
	await terminal.until('{"outcome":"timeout"}');
	expect(terminal.screen).toContain('up to #1, were pruned');
	terminal.press(':5\r');
	await terminal.selects('#5');
	terminal.press(':-1h\r');
	await terminal.selects('#2');
	terminal.press('/kind:compact\r');
	await terminal.selects('#5');
	terminal.press('esc');
	await terminal.until('#6');
	terminal.press('G');
	await terminal.until('following');
	state.signal(event(room, 'goal_changed'));
	await terminal.selects('#7');
});

test('a timeline opens at its end, reveals text on a key, and pages back', async () => {
	const state = new State().message(main, 'irc', 'direct:first', {at: now - day, name: 'Opener'});
	for (let turn = 0; turn < 260; turn++)
		state.record(main, {type: 'message', message: {role: 'assistant', content: 'ok'}}, now - 1000 + turn);
	const terminal = await openOn(state.message(main, 'irc', 'direct:ann', {name: 'Ann', text: 'my locker code'}));
	terminal.press('enter');
	await terminal.until('Message text is hidden');
	expect([terminal.selected, terminal.screen]).toEqual([
		expect.stringContaining('Ann'),
		expect.stringContaining('more above'),
	]);
	expect(terminal.output).not.toContain('locker');
	terminal.press('v');
	await terminal.until('my locker code');
	terminal.press('ggg');
	await terminal.selects('Opener');
});

test('findings are counted in the header, mark their sessions, lead to the evidence and clear live', async () => {
	const state = shared();
	const terminal = await openOn(state);
	await terminal.until(/▲ 1 finding[^]*▲ main +agent:main:main/);
	terminal.press('6');
	await terminal.until(/critical[^]*telegram 41 \(Ada\)[^]*dmScope: "per-channel-peer"/);
	terminal.press('enter');
	await terminal.until(/Under per-channel-peer[^]*Separated/);
	state.configure({session: {identityLinks: {one: ['telegram:41', 'telegram:42']}}});
	await terminal.until(({lines}) => !lines[0].includes('▲'));
});

test('in the demo the operator adopts a scope, sends a message, steps and jumps a day', async () => {
	const terminal = await open(['--demo'], {columns: 160, rows: 45});
	terminal.press('space', 'd', 'd', 'A');
	await terminal.until(/dmScope per-peer[^]*per-peer \(today\)/);
	terminal.press('1', 'S', 'ctrl+u', 'signal direct:+15550199 hi\r');
	await terminal.until(/agent:main:direct:\+15550199 .*running/);
	terminal.press('.');
	await terminal.until(({screen}) => !/\+15550199 .*running/.test(screen));
	terminal.press('>');
	await terminal.until(/2026-12-16[^]*\+15550199 .*stale/);
});
