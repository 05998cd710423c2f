import {spawnSync} from 'node:child_process';
import {
	chmodSync,
	cpSync,
	mkdirSync,
	readdirSync,
	rmSync,
	statSync,
	symlinkSync,
	truncateSync,
	writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {describe, expect, onTestFinished, test} from 'vitest';
import {connect} from '../../source/store/sqlite/driver.js';
import {hashes, scratch, writeFiles} from '../support/folders.js';
import {ask, cleanEnv} from '../support/program.js';
import {jsonState, many, openReader, reread, State} from '../support/state.js';
import {projectDir} from '../support/toolchain.js';

const twoAgents = () =>
	new State({sessions: {...many(200, index => [`agent:main:row:${index}`, {}]), 'agent:ops:main': {}}}).stop();

function lockExclusively({mainPath}) {
	const holder = connect(mainPath);
	holder.exec(`PRAGMA locking_mode = EXCLUSIVE; UPDATE session_nodes SET label = 'held'`);
	onTestFinished(() => holder.close());
}

test.each([
	['truncated', ({mainPath}) => truncateSync(mainPath, statSync(mainPath).size / 2), /truncated or corrupt/],
	['empty', ({mainPath}) => truncateSync(mainPath, 0), /file is empty/],
	['not SQLite', ({mainPath}) => writeFileSync(mainPath, 'hello '.repeat(2000)), /not a SQLite database/],
	['a folder', ({mainPath}) => [rmSync(mainPath), mkdirSync(mainPath)], /not a regular file/],
	['locked', lockExclusively, /locked/],
	[
		'of a newer schema',
		state => state.sql('ALTER TABLE session_nodes RENAME TO nodes_v2; PRAGMA user_version = 40'),
		/schema is not one/,
	],
	['missing a column', state => state.sql('ALTER TABLE session_nodes RENAME entry_json TO entry'), /no such column/],
])('a database that is %s is named with its cause, and the other agent stays listed', (_, damage, cause) => {
	const state = twoAgents();
	damage(state);
	const {status, json, stderr} = ask(state.dir, ['sessions']);
	expect(status).toBe(2);
	expect(json.sessions.map(session => session.key)).toEqual(['agent:ops:main']);
	expect(json.errors).toMatchObject([{agentId: 'main', path: state.mainPath, message: expect.stringMatching(cause)}]);
	expect(stderr).toMatch(cause);
	expect(stderr).not.toMatch(/\n\s+at /);
});

test('an unreadable shared database fails the signal commands, and leaves the sessions listed', () => {
	const state = twoAgents();
	writeFileSync(state.sharedPath, 'hello '.repeat(2000));
	expect(ask(state.dir, ['sessions'])).toMatchObject({status: 2, json: {sessions: {length: 201}}});
	for (const command of ['events', 'watchers']) {
		expect(ask(state.dir, [command]).json).toEqual({
			error: {code: 'store-unreadable', message: expect.stringContaining('not a SQLite')},
		});
	}
});

test('a store deleted while open loses its rows, as it would for a new reader, and recovers when it returns', () => {
	const state = twoAgents();
	const reader = openReader(state.dir);
	const saved = scratch();
	cpSync(path.join(state.dir, 'agents'), saved, {recursive: true});
	rmSync(path.join(state.dir, 'agents', 'ops'), {recursive: true});
	expect(reread(reader)).toMatchObject({problems: [], sessions: {length: 200}, observed: [{kind: 'deleted'}]});
	cpSync(saved, path.join(state.dir, 'agents'), {recursive: true});
	expect(reread(reader)).toMatchObject({problems: [], sessions: {length: 201}});
});

test('a state directory that vanishes while open is an error', () => {
	const {dir} = twoAgents();
	const reader = openReader(dir);
	rmSync(dir, {recursive: true});
	expect(reread(reader).problems).toMatchObject([{message: expect.stringContaining('deleted, moved or unmounted')}]);
});

test('a row with broken JSON is named, and a field of the wrong type reads as missing', () => {
	const state = new State({
		sessions: {
			'agent:main:broken': {},
			'agent:main:odd': {sessionStartedAt: 'noon', delivery: 7, totalTokens: [], spawnedBy: 5},
		},
	});
	state.sql(`UPDATE session_nodes SET entry_json = '{"sessionId":' WHERE session_key LIKE '%broken'`);
	const {status, json, stderr} = ask(state.dir, ['sessions']);
	expect([status, stderr]).toEqual([2, expect.stringContaining('sessionStartedAt, spawnedBy in agent:main:odd')]);
	expect(json.errors).toMatchObject([{code: 'row-unreadable', message: expect.stringContaining('agent:main:broken')}]);
	expect(json.sessions).toMatchObject([
		{key: 'agent:main:odd', sessionStartedAt: null, malformedFields: ['sessionStartedAt', 'spawnedBy']},
	]);
});

describe('sessions.json', () => {
	const file = 'agents/main/sessions/sessions.json';

	test('half written, it is an error that quotes nothing, and the last rows stay', () => {
		const dir = jsonState({'agent:main:a': {updatedAt: 1}});
		const reader = openReader(dir);
		writeFiles(dir, {[file]: '{"agent:main:a": {\n"displayName": "my secret'});
		expect(reread(reader)).toMatchObject({
			sessions: {length: 1},
			problems: [{message: expect.stringContaining('in the middle of a write')}],
		});
		const {status, json, stdout} = ask(dir, ['sessions']);
		expect([status, json.error.code]).toEqual([2, 'store-unreadable']);
		expect(stdout).toContain('half written');
		expect(stdout).not.toContain('secret');
		writeFiles(dir, {[file]: {}});
		expect(reread(reader)).toMatchObject({sessions: [], problems: []});
	});

	test('with a BOM and CRLF it reads like a clean one', () => {
		expect(
			ask(jsonState('\uFEFF{\r\n"agent:main:a": {"updatedAt": 1}\r\n}\r\n'), ['sessions']).json.sessions,
		).toHaveLength(1);
	});

	test('past the size limit it is refused without being read', () => {
		const dir = jsonState({});
		truncateSync(path.join(dir, file), 2 ** 30);
		expect(ask(dir, ['sessions']).json.error.message).toMatch(/limit of 256 MiB/);
	});
});

describe.runIf(process.getuid() === 0)('read by another user', () => {
	/** The checkout may be closed to that user, so the program runs from an open copy. */
	function askAsNobody(stateDir, mode, {configMode = 0o644, command = 'sessions'} = {}) {
		const folder = scratch();
		for (const name of [
			'dist',
			'node_modules/better-sqlite3',
			'node_modules/bindings',
			'node_modules/file-uri-to-path',
		]) {
			const filter = file => !/\/(deps|obj|obj\.target)$/.test(file);
			if (statSync(path.join(projectDir, name), {throwIfNoEntry: false}))
				cpSync(path.join(projectDir, name), path.join(folder, name), {recursive: true, filter});
		}
		cpSync(process.execPath, path.join(folder, 'node'), {dereference: true});
		symlinkSync('dist/cli.js', path.join(folder, 'cli'));
		chmodSync(folder, 0o755);
		for (const name of ['.', ...readdirSync(stateDir, {recursive: true})]) {
			chmodSync(path.join(stateDir, name), name.endsWith('.sqlite') ? mode : 0o777);
		}
		chmodSync(path.join(stateDir, 'openclaw.json'), configMode);
		const env = {...cleanEnv, LD_LIBRARY_PATH: path.join(process.execPath, '../../lib')};
		return spawnSync(path.join(folder, 'node'), [path.join(folder, 'cli'), '--state-dir', stateDir, command], {
			uid: 65_534,
			env,
			encoding: 'utf8',
		});
	}

	test('a writable folder gains no file that would lock the owner out', () => {
		const {dir} = twoAgents();
		const before = hashes(dir);
		expect(askAsNobody(dir, 0o644)).toMatchObject({status: 0, stdout: expect.stringContaining('agent:ops:main')});
		expect(hashes(dir)).toEqual(before);
	});

	test.each(['config', 'check', 'sessions'])('a closed config is not called invalid by %s', command => {
		const {status, stdout, stderr} = askAsNobody(twoAgents().dir, 0o644, {configMode: 0o600, command});
		expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot read the config.*permission denied/)]);
		expect(stdout + stderr).not.toContain('invalid');
	});

	test('a closed database says whom to run as', () => {
		expect(askAsNobody(twoAgents().dir, 0o600)).toMatchObject({
			status: 2,
			stderr: expect.stringContaining('permission denied'),
		});
	});
});
