import {spawnSync} from 'node:child_process';
import {copyFileSync, renameSync, rmSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {StateReader} from '../../source/store/reader.js';
import {connect} from '../../source/store/sqlite/driver.js';
import {copyOf, hashes, scratch, writeFiles} from '../support/folders.js';
import {jsonState, many, now, openReader, read, readerOptions, reread, State} from '../support/state.js';

const keysOf = snapshot => snapshot.sessions.map(session => session.key);
const rows = size => many(size, index => [`agent:main:row:${index}`, {updatedAt: now - index}]);

describe('doing no harm', () => {
	test('reading a stopped store creates no file and changes no byte', () => {
		const {dir} = new State({sessions: rows(3)}).stop();
		const before = hashes(dir);
		expect(read(dir).sessions).toHaveLength(3);
		expect(hashes(dir)).toEqual(before);
	});

	test('the owner can checkpoint and vacuum between any two slices of a read', () => {
		const state = new State({sessions: rows(700)});
		const reader = new StateReader(readerOptions(state.dir), 10);
		const owner = connect(state.mainPath, {timeout: 0});
		let slices = 0;
		for (const task = reader.rescan(); !task.next().done; slices++) {
			state.put({'agent:main:row:1': {label: String(slices)}});
			expect(owner.pragma('wal_checkpoint(TRUNCATE)')[0].busy).toBe(0);
			owner.exec('VACUUM');
		}
		expect(slices).toBeGreaterThan(3);
		expect(reread(reader).sessions).toHaveLength(700);
		reader.close();
		owner.close();
	});

	test('a DM’s displayName, which can be its first message, is never read', () => {
		const state = new State({
			sessions: {'agent:main:main': {displayName: 'my secret', chatType: 'direct', goal: {objective: 'my secret'}}},
		});
		expect(JSON.stringify(state.read().sessions)).not.toContain('secret');
	});
});

describe('following', () => {
	test('the newest page comes first, and loading the rest observes nothing', () => {
		const reader = new StateReader(readerOptions(new State({sessions: rows(450)}).dir), 10);
		expect(reader.snapshot()).toMatchObject({complete: false});
		expect(keysOf(reader.snapshot())).toEqual(Object.keys(rows(100)));
		expect(reread(reader)).toMatchObject({complete: true, observed: [], sessions: {length: 450}});
		reader.close();
	});

	test('a message that arrives during the first load is still observed', () => {
		const state = new State({sessions: rows(450)});
		const reader = new StateReader(readerOptions(state.dir, {clock: () => now}), 10);
		state
			.message('agent:main:row:449', 'irc', 'direct:old', {at: now + 1})
			.message('agent:main:new', 'irc', 'direct:new', {at: now + 2});
		expect(reread(reader).observed.map(event => event.summary)).toEqual([
			'message from irc old',
			'session created',
			'message from irc new',
		]);
		reader.close();
	});

	test('after any writes, following gives what a fresh reading gives', () => {
		const write = fc.record({
			row: fc.nat(140),
			change: fc.constantFrom('remove', 'touch', 'backdate', 'archive', 'label'),
			thenRead: fc.boolean(),
		});
		fc.assert(
			fc.property(fc.array(write, {maxLength: 12}), writes => {
				const state = new State({sessions: rows(130)});
				const reader = openReader(state.dir);
				for (const [step, {row, change, thenRead}] of writes.entries()) {
					const fields = {
						touch: {updatedAt: now + step},
						backdate: {updatedAt: step},
						archive: {archivedAt: step},
						label: {label: `x${step}`},
					};
					if (change === 'remove') state.remove(`agent:main:row:${row}`);
					else state.put({[`agent:main:row:${row}`]: fields[change]});
					if (thenRead) reread(reader);
				}
				expect(reread(reader).sessions).toEqual(state.read().sessions);
			}),
			{numRuns: 25},
		);
	});

	test('unchanged rows keep their identity, and nothing changed keeps the snapshot', () => {
		const state = new State({sessions: rows(3)});
		const reader = openReader(state.dir);
		const before = reader.snapshot();
		expect(reread(reader)).toBe(before);
		state.put({'agent:main:row:0': {label: 'new'}});
		expect(reread(reader).sessions.map((session, index) => session === before.sessions[index])).toEqual([
			false,
			true,
			true,
		]);
	});

	test('a new agent, a stopped store that starts, and a replaced file all appear', () => {
		const state = new State({sessions: {'agent:main:a': {}}}).stop();
		const reader = openReader(state.dir);
		state.writer.putSession('ops', 'agent:ops:b', {sessionId: 'b', updatedAt: 2});
		state
			.stop()
			.sql(
				`INSERT INTO session_nodes (session_key, entry_json, updated_at) VALUES ('agent:main:c', '{"updatedAt":1}', 1)`,
			);
		expect(keysOf(reread(reader))).toEqual(['agent:main:a', 'agent:ops:b', 'agent:main:c']);

		const other = new State({sessions: {'agent:main:z': {}}}).stop();
		copyFileSync(other.mainPath, `${state.mainPath}.new`);
		renameSync(`${state.mainPath}.new`, state.mainPath);
		expect(keysOf(reread(reader))).toEqual(['agent:main:z', 'agent:ops:b']);
	});

	test('messages, resets, pins and deletions are observed', () => {
		const key = 'agent:main:main';
		const state = new State({sessions: {[key]: {updatedAt: now - 5000}}});
		const reader = openReader(state.dir);
		const after = change => {
			const seen = reader.snapshot().observed.length;
			change();
			return reread(reader)
				.observed.slice(seen)
				.map(event => event.summary);
		};
		expect(after(() => state.message(key, 'telegram', 'direct:41'))).toEqual(['message from telegram 41']);
		expect(after(() => state.put({[key]: {updatedAt: now + 1}}))).toEqual([]);
		expect(after(() => state.put({[key]: {sessionStartedAt: now, lifecycleRevision: 'r'}}))).toEqual(['session reset']);
		expect(after(() => state.put({[key]: {pinnedAt: now}}))).toEqual(['session pinned']);
		expect(after(() => state.remove(key))).toEqual(['session deleted']);
	});

	test('a JSON store and the config are followed too, and so is a migration to SQLite', () => {
		const dir = jsonState({'agent:main:a': {sessionId: 'a', updatedAt: 1}});
		const reader = openReader(dir);
		writeFiles(dir, {
			'agents/main/sessions/sessions.json': {'agent:main:b': {}},
			'openclaw.json': {session: {dmScope: 'per-peer'}},
		});
		expect(keysOf(reread(reader))).toEqual(['agent:main:b']);
		expect(reader.snapshot().config.settings.session.dmScope).toBe('per-peer');

		const migrated = new State({sessions: {'agent:main:c': {}}}).stop();
		renameSync(path.dirname(migrated.mainPath), path.join(dir, 'agents/main/agent'));
		expect(keysOf(reread(reader))).toEqual(['agent:main:c']);
		expect(reader.snapshot().release.version).toBe('2026.9.6');
	});

	test('a row that only anchors a kept transcript is no session', () => {
		const state = new State({sessions: rows(2)}).sql(
			`UPDATE session_nodes SET entry_json = '{}' WHERE session_key LIKE '%:1'`,
		);
		expect(state.read()).toMatchObject({sessions: {length: 1}, problems: []});
	});
});

describe('copies', () => {
	test('session.store is read inside the copy, not at the original', () => {
		const original = new State({sessions: {'agent:main:old': {}}});
		original.configure({session: {store: `${original.dir}/agents/{agentId}/sessions/sessions.json`}});
		const copy = copyOf(original.dir);
		original.put({'agent:main:new': {}});
		expect(keysOf(read(copy))).toEqual(['agent:main:old']);
	});

	test('a store outside the directory is followed only for its own gateway, or on request', () => {
		const outside = scratch({'sessions.json': {'agent:main:out': {updatedAt: 1}}});
		const state = new State({config: {session: {store: `${outside}/sessions.json`}}});
		expect(state.read()).toMatchObject({
			sessions: [],
			problems: [{message: expect.stringContaining('--outside-stores')}],
		});
		expect(keysOf(state.read({outsideStores: true}))).toEqual(['agent:main:out']);
		expect(keysOf(state.lock().read())).toEqual(['agent:main:out']);
	});

	test('a link does not lead out of a copy', () => {
		const original = new State({sessions: rows(1)});
		const copy = copyOf(original.dir);
		rmSync(path.join(copy, 'agents/main'), {recursive: true});
		symlinkSync(path.join(original.dir, 'agents/main'), path.join(copy, 'agents/main'));
		expect(read(copy)).toMatchObject({sessions: [], problems: [{agentId: 'main'}]});
	});

	test('a transcript is found by its name, not by its stored path', () => {
		const line = content => JSON.stringify({type: 'message', timestamp: 1, message: {role: 'user', content}});
		const original = scratch({'a.jsonl': line('original')});
		const dir = jsonState(
			{'agent:main:a': {sessionId: 'a', sessionFile: `${original}/a.jsonl`}},
			{'agents/main/sessions/a.jsonl': line('copy')},
		);
		expect([...read(dir).stores[0].live.transcript('agent:main:a')]).toMatchObject([{text: 'copy'}]);
	});
});

describe('the release', () => {
	test('comes from the start-up row, then from an agent database, then from the schema', () => {
		const state = new State({sessions: {'agent:main:a': {}}, release: '2026.9.2'});
		const release = () => state.read().release;
		state.sql(`UPDATE schema_meta SET app_version = '2026.9.4' || char(10) || 'more'`, state.sharedPath);
		expect(release()).toMatchObject({version: '2026.9.4', rules: {version: '2026.9.3'}, source: 'store'});
		state.sql('DELETE FROM schema_meta', state.sharedPath);
		expect(release().version).toBe('2026.9.2');
		state.sql('DELETE FROM schema_meta; PRAGMA user_version = 19');
		expect(release()).toMatchObject({version: '2026.8.1', source: 'assumed'});
		state.put({'agent:main:a': {archivedAt: 1, archiveReason: 'stale-dashboard'}});
		expect(release().version).toBe('2026.9.2');
	});

	test('one outside the table opens under the nearest rules, and says so', () => {
		expect(new State({release: '2027.3.1'}).read().release).toMatchObject({
			rules: {version: '2026.9.6'},
			note: expect.stringContaining('newer'),
		});
		const old = jsonState({}, {'openclaw.json': {meta: {lastTouchedVersion: '2026.2.1'}}});
		expect(read(old).release).toMatchObject({rules: {version: '2026.7.35'}, note: expect.stringContaining('older')});
	});
});

describe('the gateway', () => {
	const stateOf = ({dir}) => read(dir).gateway.state;
	const deadPid = spawnSync(process.execPath, ['-e', '0']).pid;

	test('is up only when a live process holds the lock of this very directory', () => {
		const state = new State();
		expect(stateOf(state)).toBe('down');
		expect(stateOf(state.lock())).toBe('up');
		expect(stateOf({dir: copyOf(state.dir)})).toBe('copy');
		expect(stateOf(state.lock({pid: deadPid}))).toBe('down');
	});

	test.runIf(process.platform === 'linux')('is down when its pid has been reused', () => {
		expect(stateOf(new State().lock({startTime: 1}))).toBe('down');
	});

	test('is elsewhere while a container holds the lease', () => {
		const state = new State().lock({pid: deadPid, stateDir: '/home/node/.openclaw'});
		const lease = `CREATE TABLE state_leases AS SELECT 'gateway-owner' AS scope, ${Date.now() + 60_000} AS expires_at, '{"owner":{"host":"box"}}' AS payload_json`;
		expect(stateOf(state.sql(lease, state.sharedPath))).toBe('unseen');
		expect(stateOf(state.sql('UPDATE state_leases SET expires_at = 1', state.sharedPath))).toBe('down');
	});

	test('of 2026.7 is found by its lock in the temporary folder', () => {
		const dir = jsonState({});
		const TMPDIR = scratch({
			[`openclaw-${process.getuid()}/gateway.0a1b2c3d.lock`]: {pid: process.pid, configPath: `${dir}/openclaw.json`},
		});
		expect(read(dir, {env: {TMPDIR}}).gateway.state).toBe('up');
		expect(read(copyOf(dir), {env: {TMPDIR}}).gateway.state).toBe('down');
	});

	test('of 2026.7 under launchd is found by its lock in the directory, which names only its config', () => {
		const dir = jsonState({});
		const lock = {pid: process.pid, port: 18_789, configPath: `${dir}/openclaw.json`};
		writeFiles(dir, {'tmp/openclaw-501/gateway.0a1b2c3d.lock': lock});
		expect([stateOf({dir}), stateOf({dir: copyOf(dir)})]).toEqual(['up', 'copy']);
	});
});
