import {setTimeout as sleep} from 'node:timers/promises';
import {Terminal} from '../support/terminal.js';
import {cpuSeconds, median, megabytes, percentile, repeat, timeKeys, timeToPaint} from './measure.js';
import {trafficOn} from './stores.js';

const times = (count, key) => Array.from({length: count}, () => key);
const p95 = samples => percentile(samples, 0.95);

async function openLoaded(args, command) {
	const start = performance.now();
	const terminal = await new Terminal(args, {command}).ready();
	await terminal.until(/\d findings/, 120_000);
	return {terminal, loaded: performance.now() - start};
}

async function idle(terminal, seconds) {
	// V8 compacts its heap once, some seconds after the work stops.
	await sleep(30_000);
	const [cpu, {length}] = [cpuSeconds(terminal.process.pid), terminal.output];
	await sleep(seconds * 1000);
	return {
		idleCpu: (100 * (cpuSeconds(terminal.process.pid) - cpu)) / seconds,
		idleBytes: terminal.output.length - length,
	};
}

async function filtering(terminal) {
	const samples = await repeat(4, async round => {
		await timeKeys(terminal, ['/']);
		const typed = await timeKeys(terminal, [...['telegram:group', 'discord1004', 'slack:thread', 'telgram'][round]]);
		terminal.press('esc');
		await terminal.until('q quit');
		return typed;
	});
	return p95(samples.flat());
}

async function commits(terminal, stateDir) {
	const traffic = trafficOn(stateDir);
	terminal.press('1', 'g', 'f');
	await sleep(2000);
	const samples = await repeat(40, async round => {
		await sleep(450 + ((round * 137) % 400));
		// The label is at the start of its line, so the whole of it is repainted.
		const label = `${round % 2 ? 'Q' : 'Z'}${round}${round % 2 ? 'Q' : 'Z'}`.replaceAll(
			/\d/g,
			digit => 'BCDFGHJKLM'[digit],
		);
		return timeToPaint(terminal, () => traffic.send(label), label[0]);
	});
	traffic.close();
	return p95(samples);
}

/** Everything that is measured on one open screen at 120x36. It writes to the store at the end. */
export async function measureScreen(stateDir, command, idleSeconds) {
	const args = ['--state-dir', stateDir, '--now', String(Date.now())];
	const early = await new Terminal(args, {command}).ready();
	const keyWhileLoading = p95(await timeKeys(early, times(40, 'j')));
	await early.close();

	const {terminal, loaded} = await openLoaded(args, command);
	const resting = {loaded, memory: megabytes(terminal.process.pid, 'VmHWM'), ...(await idle(terminal, idleSeconds))};
	const key = p95(await timeKeys(terminal, times(200, 'j')));
	const filter = await filtering(terminal);
	await timeKeys(terminal, ['2']);
	const step = p95(await timeKeys(terminal, [...times(60, 'left'), ...times(10, 'X'), 'g', ...times(10, 'x'), 'G']));
	await timeKeys(terminal, ['d']);
	const scope = p95(await timeKeys(terminal, times(60, 'd')));
	await terminal.close();

	const live = await openLoaded(['--state-dir', stateDir], command);
	const commit = await commits(live.terminal, stateDir);
	await live.terminal.close();
	return {...resting, key, keyWhileLoading, filter, step, scope, commit};
}

export async function timeTimeline(stateDir, command) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command);
	const elapsed = await timeToPaint(terminal, () => terminal.press('enter'), 'hidden');
	await terminal.close();
	return elapsed;
}

/** Ten messages a second, with memory sampled every second. */
export async function soak(stateDir, command, minutes) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command);
	const traffic = trafficOn(stateDir);
	const samples = await repeat(minutes * 60, async () => {
		await repeat(10, () => sleep(100, traffic.send()));
		terminal.output = '';
		return megabytes(terminal.process.pid);
	});
	const fifth = Math.floor(samples.length / 5);
	const result = {
		early: median(samples.slice(fifth, 2 * fifth)),
		late: median(samples.slice(-fifth)),
		peak: megabytes(terminal.process.pid, 'VmHWM'),
	};
	traffic.close();
	await terminal.close();
	return result;
}
