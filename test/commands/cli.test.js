import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {cpSync} from 'node:fs';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {describe, expect, onTestFinished, test} from 'vitest';
import {day, hour} from '../../source/util/units.js';
import {scratch} from '../support/folders.js';
import {ask, cleanEnv, run} from '../support/program.js';
import {event, watch} from '../support/signals.js';
import {many, now, State} from '../support/state.js';
import {cli} from '../support/terminal.js';

const [main, room] = ['agent:main:main', 'agent:main:irc:group:#ops'];
const config = {gateway: {auth: {token: 's3cret'}}, session: {reset: {mode: 'daily', atHour: 4}}};

const install = () =>
	new State({config, sessions: {'agent:ops:note': {updatedAt: now - 27 * day - hour}}})
		.message(room, 'irc', 'group:#ops', {at: now - 2 * day, sender: 'gale'})
		.message(main, 'telegram', 'direct:41')
		.signal(watch(main, room), event(room));

test('with no terminal it prints the session table', () => {
	const {status, stdout} = run(['--state-dir', install().dir]);
	expect(status).toBe(0);
	expect(stdout.split('\n').map(line => line.split(' ')[0])).toEqual(['KEY', main, room, 'agent:ops:note', '']);
});

test('sessions takes filters, --active, --agent, --now and --tz', () => {
	const {dir} = install();
	const keys = (...args) => ask(dir, ['sessions', ...args]).json.sessions.map(session => session.key);
	expect([keys('kind:group'), keys('--active', '60'), keys('--agent', 'ops')]).toEqual([
		[room],
		[main],
		['agent:ops:note'],
	]);
	const {json} = ask(dir, ['sessions', '#ops', '--now', '2099-06-01T12:00', '--tz', 'Asia/Tokyo']);
	expect(json).toMatchObject({stateDir: dir, release: '2026.9.6', now: Date.UTC(2099, 5, 1, 3)});
	expect(json.sessions).toMatchObject([
		{
			kind: 'group',
			stateVersion: 1,
			reset: {
				mode: 'daily',
				fresh: false,
				staleReason: 'daily',
				dailyResetAt: Date.UTC(2099, 4, 31, 19),
				idleExpiresAt: null,
			},
		},
	]);
});

test('show gives one session in full, with the config line of its reset', () => {
	const {dir} = install();
	expect(ask(dir, ['show', room.toUpperCase()]).json).toMatchObject({
		key: room,
		senders: [{channel: 'irc', id: 'gale'}],
		delivery: {channel: 'irc'},
		watchers: [{watcher: main, state: 'pending'}],
		sendPolicy: {action: 'allow'},
		cleanup: {action: 'keep', reason: 'group'},
	});
	expect(run(['show', room, '--state-dir', dir]).stdout).toMatch(
		/daily at 04:00[^]*stale[^]*session.reset \(openclaw.json:8\)/,
	);
});

test('cleanup gives a reason for every row, and answers what-ifs', () => {
	const {dir} = install();
	const rows = (...args) => ask(dir, ['cleanup', '--agent', 'ops', ...args]).json.stores[0].rows;
	expect(rows()).toMatchObject([{action: 'keep', reason: '3 days short of pruneAfter'}]);
	expect(rows('--now', '+3d')).toMatchObject([{action: 'archive'}]);
	expect(rows('--set', 'session.maintenance.pruneAfter=7d', '--release', '2026.8.1')).toMatchObject([
		{action: 'delete'},
	]);
	expect(rows('--fix-missing')).toMatchObject([{action: 'delete', rule: 'missing'}]);
});

test('route explains itself, and no owner is exit 1', () => {
	const dir = scratch({
		'openclaw.json': {
			agents: {ownership: 'explicit', entries: {a: {}, b: {}}},
			bindings: [{agentId: 'b', match: {channel: 'telegram'}}],
		},
	});
	expect(ask(dir, ['route', '--channel', 'telegram', '--peer', 'group:-100', '--thread', '7']).json).toMatchObject({
		agentId: 'b',
		sessionKey: 'agent:b:telegram:group:-100:topic:7',
		matchedBy: 'binding.account',
		watcher: 'agent:b:main',
		steps: expect.arrayContaining([
			expect.objectContaining({step: 'binding', outcome: 'won', source: 'bindings.0 (openclaw.json:10)'}),
		]),
	});
	expect(ask(dir, ['route', '--channel', 'irc', '--peer', 'direct:a:b'])).toMatchObject({
		status: 1,
		json: {error: {code: 'no-owner'}},
	});
	expect(ask(dir, ['route', '--cron', 'Digest', '--agent', 'a']).json.sessionKey).toBe('agent:a:cron:digest');
	expect(ask(dir, ['route', '--hook', 'hook:ci', '--agent', 'b']).json.sessionKey).toBe('agent:b:hook:ci');
});

test('an invalid config is exit 1 from config and exit 2 from a prediction, and sessions are still listed', () => {
	const {dir} = install().configure({session: {reset: {mode: 'off'}}});
	expect(ask(dir, ['config'])).toMatchObject({
		status: 1,
		json: {valid: false, issues: [{path: 'session.reset.mode'}], corrected: expect.stringContaining('"none"')},
	});
	expect(ask(dir, ['sessions'])).toMatchObject({
		status: 0,
		json: {sessions: {length: 3}},
		stderr: expect.stringContaining('config is invalid'),
	});
	for (const args of [['cleanup'], ['simulate'], ['route', '--cron', 'a']])
		expect(ask(dir, args)).toMatchObject({status: 2, json: {error: {code: 'config-invalid'}}});
});

const everyCommand = key => [
	['sessions'],
	['show', key],
	['timeline', key],
	['config'],
	['events'],
	['changes', key, '--since', '0'],
	['watchers'],
	['route', '--channel', 'irc', '--peer', 'group:#ops'],
	['simulate'],
	['simulate', '--dm-scope', 'per-peer'],
	['cleanup'],
	['check'],
	['report'],
];

test('no command prints a token, message text or a control character', () => {
	const nasty = 'x\u001B]0;owned\u0007\u009B2J\u202E';
	const key = `agent:main:irc:group:${nasty}`;
	const state = install().message(key, 'irc', `group:${nasty}`, {name: nasty, text: 'private words'});
	state
		.put({[key]: {label: nasty, status: 'running', displayName: 'private words'}})
		.signal(watch(main, key), event(key, nasty));
	for (const args of everyCommand(key).flatMap(words => [words, [...words, '--json']])) {
		const {status, stdout, stderr} = run([...args, '--state-dir', state.dir]);
		expect(status, stderr).toBeLessThan(2);
		expect(stdout + stderr, args[0]).not.toMatch(/s3cret|private words|[^\P{Cc}\n]|\p{Cf}/u);
	}
});

describe('wrong usage is exit 2, with the cause and no stack', () => {
	test.each([
		[['nope'], /Unknown command/],
		[['sessions', '--nope'], /Unknown flag --nope/],
		[['sessions', '--since', '1'], /not a flag of sessions/],
		[['sessions', '--agent'], /--agent needs a value/],
		[['sessions', '--agent', 'nobody'], /no agent "nobody"/],
		[['sessions', 'is:happy'], /takes one of/],
		[['show'], /Usage: clawloupe show SESSION/],
		[['changes', main], /needs --since/],
		[['route', '--channel', 'irc', '--peer', 'ann'], /KIND:ID/],
		[['--now', '2026-02-30'], /is not a time/],
		[['--tz', 'Mars/Base'], /unknown time zone/],
		[['--release', 'latest'], /takes a version/],
		[['--set', 'session'], /PATH=VALUE/],
		[['--set', 'bindings.3.agentId=a'], /index from 0 to 0/],
		[['--config', '/nonexistent.json'], /no config file/],
	])('%j', (args, cause) => {
		const {status, json, stderr} = ask(scratch(), args);
		expect([status, Object.keys(json)]).toEqual([2, ['error']]);
		expect(stderr).toMatch(cause);
		expect(stderr).not.toMatch(/\n\s+at /);
	});
});

test('a command never falls back to the demo, and a config with no store has no sessions', () => {
	expect(run(['sessions', '--json'])).toMatchObject({status: 2, json: {error: {code: 'no-state-dir'}}});
	const HOME = scratch({'.openclaw/openclaw.json': {}});
	expect(run(['sessions', '--json'], {env: {HOME}})).toMatchObject({
		status: 0,
		json: {stateDir: `${HOME}/.openclaw`, release: '2026.9.6', sessions: []},
	});
});

test('events --follow prints a JSON line for each new event, with its source', async () => {
	const state = install();
	const child = spawn(process.execPath, [cli, 'events', '--follow', '--state-dir', state.dir], {env: cleanEnv});
	onTestFinished(() => child.kill());
	const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
	const next = async () => JSON.parse((await lines.next()).value);
	await once(child.stderr, 'data');
	state.message(main, 'telegram', 'direct:42', {at: now + 1});
	expect(await next()).toMatchObject({source: 'observed', kind: 'message', sessionKey: main, actorId: '42'});
	state.signal(event(room, 'compacted'));
	expect(await next()).toMatchObject({source: 'stored', sequence: 2, kind: 'compacted'});
});

test('a closed pipe is no error', () => {
	const {dir} = new State({sessions: many(3000, index => [`agent:main:row:${index}`, {}])});
	const script = '"$0" "$1" --state-dir "$2" | head -c 3; echo " ${PIPESTATUS[0]}"';
	expect(
		spawnSync('bash', ['-c', script, process.execPath, cli, dir], {env: cleanEnv, encoding: 'utf8'}),
	).toMatchObject({stdout: 'KEY 0\n', stderr: ''});
});

test('a SQLite binding that does not load says what to do', () => {
	const folder = scratch({
		'package.json': {type: 'module'},
		'node_modules/better-sqlite3/package.json': {version: '12.0.0'},
		'node_modules/better-sqlite3/index.js': 'throw new Error("Could not locate the bindings file")',
	});
	cpSync(path.dirname(cli), folder, {recursive: true});
	const result = spawnSync(process.execPath, [path.join(folder, 'cli.js'), '--state-dir', install().dir], {
		env: cleanEnv,
		encoding: 'utf8',
	});
	expect(result).toMatchObject({
		status: 2,
		stdout: '',
		stderr: expect.stringMatching(/bindings file[^]*--allow-scripts=better-sqlite3/),
	});
});
