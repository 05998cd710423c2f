import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {Terminal} from '../support/terminal.js';

const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
export const median = samples => percentile(samples, 0.5);

export const p95 = samples => percentile(samples, 0.95);

export const times = (count, key) => Array.from({length: count}, () => key);

export async function repeat(times, measure) {
	const samples = [];
	for (let round = 0; round < times; round++) samples.push(await measure(round));
	return samples;
}

/** Wall time of a whole process, with its output read to the end. */
export function timeProcess([program, ...words], env) {
	const start = performance.now();
	const {status, stderr} = spawnSync(program, words, {env, maxBuffer: 2 ** 30});
	if (status !== 0) throw new Error(`${program} ${words.join(' ')} exited with ${status}: ${stderr}`);
	return performance.now() - start;
}

const endOfFrame = '\u001B[?2026l';

/** From an action to the end of the first frame after it, or of the first one that holds some text. */
export function timeToPaint(terminal, action, text = '') {
	return new Promise((resolve, reject) => {
		let output = '';
		const timer = setTimeout(
			() => reject(new Error(`Nothing was painted with "${text}":\n${terminal.screen}`)),
			30_000,
		);
		terminal.onOutput = data => {
			output += data;
			if (!output.includes(text) || !output.includes(endOfFrame, output.indexOf(text))) return;
			terminal.onOutput = undefined;
			clearTimeout(timer);
			resolve(performance.now() - start);
		};
		const start = performance.now();
		action();
	});
}

/** Keys are pressed at the pace of key repeat. */
export const timeKeys = (terminal, keys) =>
	repeat(keys.length, async index => {
		await sleep(33);
		return timeToPaint(terminal, () => terminal.press(keys[index]));
	});

export async function timeFirstFrame(args, command) {
	const start = performance.now();
	const terminal = new Terminal(args, {command});
	await timeToPaint(terminal, () => undefined, 'agent:');
	const elapsed = performance.now() - start;
	await terminal.close();
	return elapsed;
}

const ticksPerSecond = 100;

function cpuSeconds(pid) {
	const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
		.replace(/^.*\) /, '')
		.split(' ');
	return (Number(fields[11]) + Number(fields[12])) / ticksPerSecond;
}

/** `VmRSS` now, or `VmHWM` at its peak, in megabytes. */
export const megabytes = (pid, field = 'VmRSS') =>
	Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1000;

/** The peak resident size of a whole process, which it reports itself as it exits. */
export function peakMegabytes([program, ...words], env) {
	const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
	const {status, stderr} = spawnSync(program, ['--import', report, ...words], {env, maxBuffer: 2 ** 30});
	if (status !== 0) throw new Error(`${words.join(' ')} exited with ${status}: ${stderr}`);
	return Number(String(stderr).trim().split('\n').at(-1)) / 1000;
}

export async function openLoaded(args, command, size = {}) {
	// A store that was just made is still being written out, which would be measured too.
	spawnSync('sync');
	const start = performance.now();
	const terminal = await new Terminal(args, {command, ...size}).ready();
	await terminal.until(/(\d|no) findings?/, 120_000);
	return {terminal, loaded: performance.now() - start};
}

/** The percentage of one core that the program takes over some seconds. */
export async function busyShare({process: {pid}}, seconds) {
	const before = cpuSeconds(pid);
	await sleep(seconds * 1000);
	return (100 * (cpuSeconds(pid) - before)) / seconds;
}

export async function idle(terminal, seconds) {
	// V8 compacts its heap once, some seconds after the work stops.
	await sleep(30_000);
	const {length} = terminal.output;
	return {idleCpu: await busyShare(terminal, seconds), idleBytes: terminal.output.length - length};
}
