import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {Terminal} from '../support/terminal.js';

export const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
export const median = samples => percentile(samples, 0.5);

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

export function cpuSeconds(pid) {
	const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
		.replace(/^.*\) /, '')
		.split(' ');
	return (Number(fields[11]) + Number(fields[12])) / ticksPerSecond;
}

/** `VmRSS` now, or `VmHWM` at its peak, in megabytes. */
export const megabytes = (pid, field = 'VmRSS') =>
	Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1000;
