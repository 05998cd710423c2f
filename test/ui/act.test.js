import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {day} from '../../source/util/units.js';
import {scratch} from '../support/folders.js';
import {open} from '../support/program.js';
import {watch} from '../support/signals.js';
import {setField, standIn} from '../support/stand-in.js';
import {now, State} from '../support/state.js';

const [main, hook] = ['agent:main:main', 'agent:main:hook:old'];

async function start(script, args = []) {
	const sessions = {[main]: {lifecycleRevision: 'r1', goal: {status: 'active'}}, [hook]: {updatedAt: now - 20 * day}};
	const state = new State({sessions}).signal(watch(main, hook)).lock();
	const openclaw = standIn(state, script);
	return {state, openclaw, terminal: await open(['--state-dir', state.dir, ...args], {env: openclaw.env})};
}

test('the dialog shows the target, the losses and the command, and its default is cancel', async () => {
	const {terminal, openclaw} = await start();
	terminal.press('ry');
	await terminal.until(
		/Reset this session\?[^]*agent:main:main[^]*goal \(active\) is dropped[^]*1 watch[^]*openclaw gateway call sessions.reset/,
	);
	terminal.press('enter');
	await terminal.until(({screen}) => !screen.includes('Reset this session'));
	terminal.press('q');
	await terminal.exited;
	expect(openclaw.changingCalls()).toEqual([]);
});

test('a reset runs in the background on the target that was shown, while the screen stays live', async () => {
	const gate = path.join(scratch(), 'gate');
	const {state, terminal, openclaw} = await start({waitsFor: gate, sql: setField('lifecycleRevision', "'r2'", main)});
	terminal.press('f', 'r');
	await terminal.until('Reset this session?');
	state.put({'agent:main:newer': {updatedAt: now + 5}});
	await terminal.until('Sessions 3');
	terminal.press('yes', 'enter');
	await terminal.until('Running…');
	state.put({'agent:main:meanwhile': {updatedAt: now + 6}});
	await terminal.until('agent:main:meanwhile');
	writeFileSync(gate, '');
	await terminal.until(/Done, as planned[^]*r1 → r2/);
	expect(openclaw.changingCalls().map(call => JSON.parse(call.words[4]).key)).toEqual([main]);
});

test('a target that changed under the dialog stops the action, and is shown anew', async () => {
	const {state, terminal, openclaw} = await start();
	terminal.press('r');
	await terminal.until('goal (active)');
	state.put({[main]: {goal: {status: 'paused'}}});
	terminal.press('yes', 'enter');
	await terminal.until('nothing was run');
	terminal.press('enter');
	await terminal.until('Its goal (paused)');
	expect(openclaw.changingCalls()).toEqual([]);
});

test('what-ifs change the plan in place and cannot be enforced; the real plan can', async () => {
	const {state, terminal, openclaw} = await start({sql: `DELETE FROM session_nodes WHERE session_key = '${hook}'`});
	terminal.press('c');
	await terminal.until(/2 kept, 0 archived, 0 deleted[^]*days short of pruneAfter/);
	terminal.press('e', '7d');
	await terminal.until(/1 kept, 0 archived, 1 deleted[^]*past pruneAfter 7d/);
	terminal.press('enter', 'E');
	await terminal.until('this is a what-if (pruneAfter)');
	state.put({[hook]: {updatedAt: now - 31 * day}});
	terminal.press('enter', 'x', 'E');
	await terminal.until(/Enforce cleanup\?[^]*sessions cleanup --enforce[^]*delete +agent:main:hook:old/);
	terminal.press('yes', 'enter');
	await terminal.until(/Done, as planned[^]*✓ delete +agent:main:hook:old/);
	expect(openclaw.changingCalls()).toHaveLength(1);
});

test('--read-only refuses with its cause', async () => {
	const {terminal} = await start({}, ['--read-only']);
	terminal.press('p');
	await terminal.until(/Nothing was changed[^]*read-only/);
});

test('in the demo, pinning works on its own store with no openclaw', async () => {
	const terminal = await open(['--demo'], {env: {PATH: scratch()}});
	terminal.press('space', '/Tax\r', 'p');
	await terminal.until('no process');
	terminal.press('yes', 'enter');
	await terminal.until('Done, as planned');
	terminal.press('enter');
	await terminal.until(/dashboard, done, pinned/);
});
