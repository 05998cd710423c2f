import {readdirSync, readFileSync} from 'node:fs';
import {constants} from 'node:os';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, onTestFinished, test} from 'vitest';
import {scratch, writeFiles} from '../support/folders.js';
import {open} from '../support/program.js';
import {now, State} from '../support/state.js';
import {cli, Terminal} from '../support/terminal.js';

const install = () => new State({sessions: {'agent:main:main': {}}});

/** The exit status as a shell gives it. */
async function statusOf(terminal) {
	const code = await terminal.exited;
	return terminal.signal ? 128 + terminal.signal : code;
}

test.each([
	['quit', terminal => terminal.press('q'), 0],
	['Ctrl+C', terminal => terminal.press('ctrl+c'), 0],
	['SIGTERM', terminal => terminal.process.kill('SIGTERM'), 143],
	['SIGINT', terminal => terminal.process.kill('SIGINT'), 130],
	['SIGHUP', terminal => terminal.process.kill('SIGHUP'), 129],
])('%s restores the terminal and removes the demo’s folder', async (_, end, exitCode) => {
	const TMPDIR = scratch();
	const terminal = await open(['--demo'], {env: {TMPDIR}});
	expect([terminal.isRestored, readdirSync(TMPDIR).length]).toEqual([false, 1]);
	end(terminal);
	expect(await statusOf(terminal)).toBe(exitCode);
	expect([terminal.isRestored, terminal.screen.trim(), readdirSync(TMPDIR)]).toEqual([true, '', []]);
});

test('losing the terminal ends the program, and not by an abort', async () => {
	const TMPDIR = scratch();
	const terminal = await open(['--demo'], {env: {TMPDIR}});
	terminal.process.destroy();
	await expect.poll(() => readdirSync(TMPDIR), {timeout: 20_000}).toEqual([]);
	await terminal.exited;
	expect([0, constants.signals.SIGHUP]).toContain(terminal.signal);
});

test.each([
	['Ctrl+Z', terminal => terminal.press('ctrl+z'), true],
	['an outside SIGTSTP', (_, pid) => process.kill(pid, 'SIGTSTP'), true],
	['an outside SIGSTOP', (_, pid) => process.kill(pid, 'SIGSTOP'), false],
])('after %s and fg, the screen is whole and keys work', async (_, stop, handsBack) => {
	const pidFile = `${scratch()}/pid`;
	const terminal = new Terminal([], {command: ['bash', '--norc', '-i'], env: {PS1: 'shell> '}});
	onTestFinished(() => terminal.process.kill('SIGHUP'));
	terminal.press(`sh -c 'echo $$ > ${pidFile}; exec ${process.execPath} ${cli} --state-dir ${install().dir}'`, 'enter');
	await terminal.until('no findings');
	stop(terminal, Number(readFileSync(pidFile, 'utf8')));
	await terminal.until('Stopped');
	expect(terminal.emulator.buffer.active.type === 'normal').toBe(handsBack);
	terminal.press('fg', 'enter');
	await terminal.until(({screen}) => screen.includes('q quit') && !screen.includes('Stopped'));
	terminal.press('6');
	await terminal.until('every check passed');
	terminal.press('q');
	await terminal.until('shell> ');
});

test('an unexpected error restores the terminal and names its cause', async () => {
	const folder = scratch({'fault.cjs': 'process.on("SIGUSR2", () => { throw new Error("planted fault"); });'});
	const terminal = await open(['--state-dir', install().dir], {env: {NODE_OPTIONS: `--require ${folder}/fault.cjs`}});
	terminal.process.kill('SIGUSR2');
	expect([await terminal.exited, terminal.isRestored]).toEqual([2, true]);
	expect(terminal.screen.trim()).toBe('clawloupe: Stopped by an unexpected error: planted fault');
});

test('with no OpenClaw it falls back to the demo and says so, unless a location was given', async () => {
	await (await open([])).until(/DEMO[^]*No OpenClaw was found/);
	const terminal = await open(['--profile', 'work']).catch(error => error);
	expect(terminal.message).toContain('There is no OpenClaw state directory');
});

test('it paints under CI, uses no colour under NO_COLOR, and is silent while nothing changes', async () => {
	const terminal = await open(['--state-dir', install().dir], {env: {CI: 'true', NO_COLOR: '1'}});
	await terminal.until(/no findings[^]*Cleanup +keep/);
	expect(terminal.output).not.toMatch(/\[(\d+;)?3\dm/);
	const {length} = terminal.output;
	await sleep(1200);
	expect(terminal.output).toHaveLength(length);
});

test('a large paste is never run as keys, and in a filter it is cut to size', async () => {
	const terminal = await open(['--state-dir', install().dir]);
	terminal.paste('q'.repeat(100_000));
	terminal.press('/');
	terminal.paste(`main\r${'z'.repeat(300_000)}`);
	await terminal.until('No session matches');
	terminal.press('ctrl+u');
	await terminal.selects('agent:main:main');
});

test('through a burst of commits it answers keys and ends on the last write', async () => {
	const state = install();
	const terminal = await open(['--state-dir', state.dir]);
	for (let commit = 1; commit <= 1000; commit++) {
		state.put({[`agent:main:row:${commit % 150}`]: {updatedAt: now + commit, label: `commit ${commit}`}});
		if (commit === 500) terminal.press('t', 'f');
		if (commit % 10 === 0) await sleep(10);
	}
	await terminal.until(/Sessions 151[^]*▸ +commit 1000 .*\d\d:\d\d:\d\d /);
});

test.each([1, 2, 3])('a terminal %i columns wide is only too small', async columns => {
	const terminal = await open(['--demo']);
	terminal.resize(columns, 24);
	await terminal.until(() => !terminal.screen.replaceAll('\n', '').includes('Sessions'));
	await sleep(200);
	terminal.resize(80, 24);
	await terminal.until('Sessions');
	terminal.press('q');
	expect(await terminal.exited).toBe(0);
});

test('Ctrl+C ends the program in a paste that never ends, and not when it is part of a paste', async () => {
	const terminal = await open(['--state-dir', install().dir]);
	terminal.press('/');
	terminal.paste('ab\u0003cd');
	await terminal.until('/ab cd');
	terminal.press('\u001B[200~never', 'ctrl+c');
	expect([await terminal.exited, terminal.isRestored]).toEqual([0, true]);
});

test.each([
	['throws', 'throw new Error("out of luck")', 'out of luck'],
	['exits', 'process.exit(7)', 'exited with code 7'],
	['runs out of memory', 'for (const all = []; ; ) all.push(new Array(1e5).fill(0))', 'memory'],
])('if the worker %s, the terminal is restored and the cause is named', async (_, death, cause) => {
	const folder = scratch();
	writeFiles(folder, {
		'kill.cjs': `if (!require('node:worker_threads').isMainThread)
			setInterval(() => { if (require('node:fs').existsSync('${folder}/now')) { ${death} } }, 20);`,
	});
	const terminal = await open(['--state-dir', install().dir], {
		env: {NODE_OPTIONS: `--require ${folder}/kill.cjs --max-old-space-size=200`},
	});
	writeFiles(folder, {now: ''});
	expect([await terminal.exited, terminal.isRestored]).toEqual([2, true]);
	expect(terminal.screen.replaceAll('\n', '')).toMatch(new RegExp(`has died: .*${cause}`));
});
