import {setTimeout as sleep} from 'node:timers/promises';
import {idle, median, megabytes, openLoaded, p95, repeat, timeKeys, timeToPaint} from './measure.js';
import {trafficOn} from './stores.js';

/** The typed text is painted at once, so this waits for the frame that has its rows. */
async function timeTyping(terminal, character) {
	await sleep(100);
	const start = performance.now();
	await timeToPaint(terminal, () => terminal.press(character));
	let paintedAt = performance.now();
	terminal.onOutput = () => (paintedAt = performance.now());
	await sleep(20);
	await terminal.until(({screen}) => !screen.includes('updating…'));
	return paintedAt - start;
}

async function filtering(terminal) {
	const samples = await repeat(4, async round => {
		await timeKeys(terminal, ['/']);
		const text = ['telegram:group', 'discord1004', 'slack:thread', 'telgram'][round];
		const typed = await repeat(text.length, index => timeTyping(terminal, text[index]));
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

/** Loading, resting, filtering and following, at 120x36. It writes to the store at the end. */
export async function measureScreen(stateDir, command, idleSeconds) {
	const args = ['--state-dir', stateDir, '--now', String(Date.now())];
	const {terminal, loaded} = await openLoaded(args, command);
	const resting = {loaded, memory: megabytes(terminal.process.pid, 'VmHWM'), ...(await idle(terminal, idleSeconds))};
	const filter = await filtering(terminal);
	await terminal.close();

	const live = await openLoaded(['--state-dir', stateDir], command);
	const commit = await commits(live.terminal, stateDir);
	await live.terminal.close();
	return {...resting, filter, commit};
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
