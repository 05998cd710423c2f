import {spawn} from 'node:child_process';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import Database from 'better-sqlite3';
import {cronKey, jsonPath} from './large-installs.js';
import {busyShare, idle, megabytes, openLoaded, p95, timeKeys, times} from './measure.js';
import {agentPath, appendTurn, sharedPath, trafficOn} from './stores.js';

/** Runs `measure` while `write` is called at an interval. */
async function whileWriting(interval, write, measure) {
	const timer = setInterval(write, interval);
	return measure().finally(() => clearInterval(timer));
}

export async function measureRewrittenJson(stateDir, command, size) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command, size);
	const writer = spawn(process.execPath, [
		fileURLToPath(new URL('rewrite-json.js', import.meta.url)),
		jsonPath(stateDir),
	]);
	await sleep(3000);
	const key = p95(await timeKeys(terminal, times(600, 'j')));
	const memory = megabytes(terminal.process.pid, 'VmHWM');
	writer.kill();
	await terminal.close();
	return {key, memory};
}

/** The selection leaves the crowded session and comes back to it, and then rests on it. */
export async function measureCrowdedMain(stateDir, command, size, idleSeconds) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command, size);
	await terminal.until('people share this context');
	const key = p95(await timeKeys(terminal, times(40, ['j', 'k']).flat()));
	const rest = idleSeconds && (await idle(terminal, idleSeconds));
	await terminal.close();
	return {key, ...rest};
}

/** Ten thousand rows back, with ten turns a second added at the end. It rests there once the writing has stopped. */
export async function measureWrittenTimeline(stateDir, command, size, idleSeconds) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command, size);
	terminal.press('enter');
	await terminal.until('hidden');
	// Each press goes to the first row that has been read, and a hundred more are read.
	await timeKeys(terminal, times(100, 'g'));
	const agent = new Database(agentPath(stateDir));
	const key = await whileWriting(100, appendTurn(agent), async () => p95(await timeKeys(terminal, times(200, 'k'))));
	agent.close();
	const rest = idleSeconds && (await idle(terminal, idleSeconds));
	await terminal.close();
	return {key, ...rest};
}

/** The share of a core under ten commits a second, by turns to a cache in each database. */
export async function measureUnreadCommits(stateDir, command, seconds) {
	const databases = [agentPath(stateDir), sharedPath(stateDir)].map(file => new Database(file));
	const commits = databases.map(database => {
		database.exec('CREATE TABLE IF NOT EXISTS bench_cache (id INTEGER PRIMARY KEY, value TEXT)');
		return database.prepare('INSERT OR REPLACE INTO bench_cache VALUES (1, hex(randomblob(100)))');
	});
	const {terminal} = await openLoaded(['--state-dir', stateDir], command);
	let count = 0;
	const share = await whileWriting(
		100,
		() => commits[count++ % 2].run(),
		async () => {
			await sleep(30_000);
			return busyShare(terminal, seconds);
		},
	);
	await terminal.close();
	for (const database of databases) database.close();
	return share;
}

/** The processor time that one write to the cron job's row costs, with a write every five seconds. */
export async function measureCronWrite(stateDir, command, seconds) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command);
	await sleep(30_000);
	const traffic = trafficOn(stateDir);
	const interval = 5000;
	const share = await whileWriting(
		interval,
		() => traffic.send('', cronKey),
		() => busyShare(terminal, seconds),
	);
	traffic.close();
	await terminal.close();
	return (share / 100) * interval;
}

export async function measureIdle(stateDir, command, seconds) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command);
	const {idleCpu} = await idle(terminal, seconds);
	await terminal.close();
	return idleCpu;
}
