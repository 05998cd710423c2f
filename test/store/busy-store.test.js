import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {copyFileSync, readdirSync, readFileSync, truncateSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {text} from 'node:stream/consumers';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, onTestFinished, test} from 'vitest';
import {ReadOnlyDatabase} from '../../source/store/sqlite/database.js';
import {connect} from '../../source/store/sqlite/driver.js';
import {copyOf, hashes} from '../support/folders.js';
import {ask, cleanEnv} from '../support/program.js';
import {many, read, State} from '../support/state.js';
import {cli} from '../support/terminal.js';

const size = 1500;
const install = () => new State({sessions: many(size, index => [`agent:main:row:${index}`, {label: '0'}])}).stop();
const filesBeside = ({mainPath}) => readdirSync(path.dirname(mainPath));

/** Gives a function that ends the writer and says how it fared. */
async function startWriter({mainPath}, mode, pause) {
	const script = new URL('../support/busy-writer.js', import.meta.url).pathname;
	const writer = spawn(process.execPath, [script, mainPath, mode, String(pause)]);
	onTestFinished(() => void writer.kill());
	const lines = createInterface({input: writer.stdout});
	await once(lines, 'line');
	return async () => {
		writer.stdin.end();
		return JSON.parse((await once(lines, 'line'))[0]);
	};
}

test.each(['delete', 'wal-briefly'])('a store written in the mode %s is always read whole', async mode => {
	const state = install();
	const stop = await startWriter(state, mode, 200);
	for (let reading = 0; reading < 10; reading++) {
		const {status, json} = ask(state.dir, ['sessions']);
		expect([status, json.errors, json.sessions.length]).toEqual([0, [], size]);
	}
	expect((await stop()).commits).toBeGreaterThan(3);
});

test.each(['delete', 'wal-briefly'])('in the mode %s no statement sees half a commit', async mode => {
	const state = install();
	const stop = await startWriter(state, mode, 30);
	const database = new ReadOnlyDatabase(state.mainPath, 20_000);
	onTestFinished(() => database.close());
	const seen = new Set();
	while (seen.size < 10) {
		database.poll();
		const groups = database.tuples(`SELECT entry_json ->> '$.label', count(*) FROM session_nodes GROUP BY 1`);
		expect(groups).toEqual([[expect.any(String), size]]);
		seen.add(groups[0][0]);
	}
	await stop();
});

test('a writer with a rollback journal never finds the store locked by a reader', () => {
	const state = install().sql('PRAGMA journal_mode = delete');
	const database = new ReadOnlyDatabase(state.mainPath, 2000);
	const owner = connect(state.mainPath, {timeout: 0});
	onTestFinished(() => [database, owner].forEach(open => open.close()));
	// The commit lands in the middle of the reader's first attempt, as its parameter is read.
	let attempts = 0;
	const parameters = {
		get label() {
			if (++attempts === 1) owner.exec(`DELETE FROM session_nodes WHERE rowid > 10`);
			return '0';
		},
	};
	expect(database.value('SELECT count(*) FROM session_nodes WHERE label = :label', parameters)).toBe(10);
	expect(attempts).toBe(2);
	expect(filesBeside(state)).toEqual(['openclaw-agent.sqlite']);
});

test('an open transaction shows what was committed, and a write that was cut off is not called corrupt', () => {
	const state = install();
	const owner = connect(state.mainPath);
	onTestFinished(() => owner.close());
	owner.exec(
		'PRAGMA journal_mode = delete; PRAGMA synchronous = OFF; BEGIN; DELETE FROM session_nodes WHERE rowid > 10',
	);
	expect(ask(state.dir, ['sessions']).json.sessions).toHaveLength(size);
	const abandoned = copyOf(state.dir);
	const before = hashes(abandoned);
	const {status, stderr} = ask(abandoned, ['sessions']);
	expect([status, stderr]).toEqual([2, expect.stringContaining('a write to it was cut off')]);
	expect(hashes(abandoned)).toEqual(before);
});

test('a log that holds nothing is left as it is, and a writer that closes can remove its own', () => {
	const state = install();
	read(state.dir);
	state.sql(`UPDATE session_nodes SET label = 'x'`);
	expect(filesBeside(state)).toEqual(['openclaw-agent.sqlite']);
	for (const suffix of ['-wal', '-shm']) writeFileSync(state.mainPath + suffix, '');
	const before = hashes(state.dir);
	expect(ask(state.dir, ['sessions']).status).toBe(0);
	expect(hashes(state.dir)).toEqual(before);
});

test('a file that is being copied into place is waited for', async () => {
	const state = install();
	const whole = readFileSync(state.mainPath);
	copyFileSync(state.mainPath, `${state.dir}/whole`);
	truncateSync(state.mainPath, 8192);
	const reader = spawn(process.execPath, [cli, '--state-dir', state.dir, '--json', 'sessions'], {env: cleanEnv});
	const output = text(reader.stdout);
	for (let part = 1; part <= 30; part++) {
		writeFileSync(state.mainPath, whole.subarray(0, Math.floor((whole.length * part) / 30)), {flag: 'r+'});
		await sleep(40);
	}
	expect(JSON.parse(await output)).toMatchObject({errors: [], sessions: {length: size}});
});
