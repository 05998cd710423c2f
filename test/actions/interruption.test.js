import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {scratch} from '../support/folders.js';
import {open} from '../support/program.js';
import {standIn} from '../support/stand-in.js';
import {many, now, State} from '../support/state.js';
import {Terminal} from '../support/terminal.js';

const key = index => `agent:main:hook:${index}`;
const keys = [0, 1, 2].map(key);

/** Three sessions, and an `openclaw` whose deletes wait until the test lets them go. */
function install() {
	const state = new State({sessions: many(3, index => [key(index), {updatedAt: now - index}])}).lock();
	const gate = path.join(scratch(), 'gate');
	const openclaw = standIn(state, {waitsFor: gate, sql: `DELETE FROM session_nodes WHERE session_key = '$KEY'`});
	return {
		state,
		env: openclaw.env,
		calls: () => openclaw.changingCalls().length,
		firstCall: () => expect.poll(() => openclaw.changingCalls().length, {timeout: 20_000}).toBe(1),
		release: () => writeFileSync(gate, ''),
	};
}

async function deleteAllOnScreen({state, env, firstCall}) {
	const ui = await open(['--state-dir', state.dir], {env});
	await ui.until(/findings?/);
	ui.press('*');
	await ui.until('3 marked');
	ui.press('D');
	await ui.until('Delete 3 sessions?');
	ui.press('yes', 'enter');
	await firstCall();
	return ui;
}

async function deleteAllByCommand({state, env, firstCall}) {
	const terminal = new Terminal(['--state-dir', state.dir, 'delete', ...keys, '--yes'], {env, rows: 60});
	await firstCall();
	return terminal;
}

const afterOne = /Interrupted after 1 of 3 calls/;
const rowsAfterOne = /1 done, 2 not run[^]*delete +agent:main:hook:0[^]*not run +agent:main:hook:1/;

test.each([
	['Ctrl+C', 'screen', deleteAllOnScreen, terminal => terminal.press('ctrl+c')],
	['SIGTERM', 'screen', deleteAllOnScreen, terminal => terminal.process.kill('SIGTERM')],
	['Ctrl+C', 'command', deleteAllByCommand, terminal => terminal.press('ctrl+c')],
	['SIGTERM', 'command', deleteAllByCommand, terminal => terminal.process.kill('SIGTERM')],
])('%s lets the %s finish its call, print what was done, and fail', async (_signal, _place, start, interrupt) => {
	const rig = install();
	const terminal = await start(rig);
	interrupt(terminal);
	await terminal.until('stopping');
	rig.release();
	expect([await terminal.exited, rig.calls(), terminal.emulator.buffer.active.type]).toEqual([1, 1, 'normal']);
	expect(terminal.screen).toMatch(afterOne);
	expect(terminal.screen).toMatch(rowsAfterOne);
});

test.each([deleteAllOnScreen, deleteAllByCommand])(
	'a second Ctrl+C cuts off a call that hangs, and says so',
	async start => {
		const terminal = await start(install());
		terminal.press('ctrl+c');
		await terminal.until('stopping');
		terminal.press('ctrl+c');
		expect(await terminal.exited).toBe(1);
		expect(terminal.screen).toContain('in the middle of a call');
		expect(terminal.screen).toContain('planned delete, found unchanged');
	},
);

test('Esc stops after the current call, and the rest stay marked', async () => {
	const rig = install();
	const ui = await deleteAllOnScreen(rig);
	ui.press('esc');
	await ui.until('stopping');
	rig.release();
	await ui.until(afterOne);
	expect([ui.screen, rig.calls()]).toEqual([expect.stringMatching(rowsAfterOne), 1]);
	ui.press('enter');
	await ui.until('2 marked');
});

test('a mark goes with its session, and the key acts on the marked sessions as they are now', async () => {
	const {state, env} = install();
	const ui = await open(['--state-dir', state.dir], {env});
	await ui.until(/findings?/);
	ui.press('*');
	await ui.until('3 marked');
	state.remove(key(2));
	await ui.until('2 marked');
	state.put({[key(0)]: {pinnedAt: now}, [key(1)]: {pinnedAt: now}, [key(2)]: {}});
	await ui.until('Sessions 3 · 2 marked');
	ui.press('p');
	await ui.until('Unpin 2 sessions?');
});
