import {existsSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {day} from '../../source/util/units.js';
import {copyOf, scratch, writeFiles} from '../support/folders.js';
import {ask, run} from '../support/program.js';
import {setField, standIn} from '../support/stand-in.js';
import {jsonState, now, State} from '../support/state.js';
import {Terminal} from '../support/terminal.js';

const [main, note, hook] = ['agent:main:main', 'agent:main:note', 'agent:main:hook:old'];
const sessions = {
	[main]: {sessionId: 'id-1', lifecycleRevision: 'r1'},
	[note]: {},
	[hook]: {updatedAt: now - 40 * day},
};
const live = options => new State({sessions, ...options}).lock();
const resetting = setField('lifecycleRevision', "'r2'");
const deleteHook = `DELETE FROM session_nodes WHERE session_key = '${hook}';`;

function act(state, args, script, env) {
	const openclaw = standIn(state, script);
	const result = ask(state.dir, args, {env: {...openclaw.env, ...env}});
	return {...result, calls: openclaw.changingCalls()};
}

describe('refusals change nothing', () => {
	const copy = () => ({dir: copyOf(live().dir)});
	const withDotenv = text => {
		const state = live();
		writeFiles(state.dir, {'.env': text});
		return state;
	};
	const storeElsewhere = () => {
		const state = live();
		return {
			dir: copyOf(state.configure({session: {store: `${state.dir}/agents/{agentId}/sessions/sessions.json`}}).dir),
		};
	};
	const damaged = () => live().sql(`UPDATE session_nodes SET entry_json = 'x' WHERE session_key = '${note}'`);
	const reset = ['reset', main, '--yes'];
	const enforce = ['cleanup', '--enforce', '--yes'];

	test.each([
		['a key that is not in the store', live, ['reset', 'agent:main:typo', '--yes'], 'no-such-session'],
		['reset on a copy', copy, reset, 'not-owner'],
		['pin on a copy', copy, ['pin', note, '--yes'], 'not-owner'],
		['archive on a copy', copy, ['archive', note, '--yes'], 'not-owner'],
		['reset on a stopped store', () => new State({sessions}), reset, 'gateway-down'],
		['a gateway URL in the environment', live, reset, 'redirected', {}, {OPENCLAW_GATEWAY_URL: 'ws://127.0.0.1:1'}],
		['a gateway URL in .env', () => withDotenv('OPENCLAW_GATEWAY_URL=ws://127.0.0.1:1'), enforce, 'redirected'],
		['a container in the environment', live, enforce, 'redirected', {}, {OPENCLAW_CONTAINER: 'box'}],
		['another port in the environment', live, reset, 'redirected', {}, {OPENCLAW_GATEWAY_PORT: '19001'}],
		['another port in the config', () => live({config: {gateway: {port: 19_001}}}), enforce, 'redirected'],
		['a remote gateway', () => live({config: {gateway: {mode: 'remote'}}}), reset, 'redirected'],
		['a gateway with another config', () => live().lock({configPath: '/etc/other.json'}), enforce, 'redirected'],
		['a copy whose session.store names the original', storeElsewhere, enforce, 'redirected'],
		['another release of openclaw', live, reset, 'release-mismatch', {release: '2026.9.5'}],
		['another release, on a copy', copy, enforce, 'release-mismatch', {release: '2026.8.1'}],
		['--read-only', live, [...reset, '--read-only'], 'read-only'],
		['CLAWLOUPE_READ_ONLY', live, enforce, 'read-only', {}, {CLAWLOUPE_READ_ONLY: '1'}],
		['--set', live, [...enforce, '--set', 'session.maintenance.maxEntries=1'], 'what-if'],
		['--now', live, [...enforce, '--now', '+7d'], 'what-if'],
		['--release', live, [...reset, '--release', '2026.9.6'], 'what-if'],
		['no terminal and no --yes', live, ['reset', main], 'needs-confirmation'],
		['an invalid config', () => live({config: {session: {idleMinutes: 5}}}), enforce, 'config-invalid'],
		['a row that cannot be read', damaged, enforce, 'row-unreadable'],
		[
			'a main key that the gateway stores as global',
			() => live({config: {session: {scope: 'global'}}}).put({global: {}}),
			reset,
			'not-possible',
		],
		[
			'an alias that no guard would catch',
			() => live({release: '2026.8.1'}).put({note2: {}}),
			['reset', 'note2', '--yes'],
			'not-possible',
		],
		[
			'a store that a container has open',
			() => live({release: '2026.8.1'}).lock({pid: 2 ** 22 + 1, stateDir: '/home/node/.openclaw'}),
			enforce,
			'not-owner',
		],
		['archiving main', live, ['archive', main, '--yes'], 'not-possible'],
		['pinning a child', () => live().put({[note]: {spawnedBy: main}}), ['pin', note, '--yes'], 'not-possible'],
		[
			'a key that means its twin',
			() => live().put({'agent:main:NOTE': {}}),
			['reset', 'agent:main:NOTE', '--yes'],
			'not-possible',
		],
		['a session that was reset meanwhile', live, reset, 'changed', {onVersion: {sql: resetting}}],
		[
			'a session that got a message meanwhile',
			live,
			reset,
			'changed',
			{onVersion: {sql: setField('lastInteractionAt', now + 1)}},
		],
		['a plan that grew meanwhile', live, enforce, 'changed', {onVersion: {sql: setField('updatedAt', 1, note)}}],
	])('%s', (_, install, args, code, script = {}, env = {}) => {
		const {status, json, stderr, calls} = act(install(), args, script, env);
		expect({status, code: json.error.code, calls}).toEqual({status: 1, code, calls: []});
		expect(stderr).toContain(json.error.message);
	});
});

describe('what is run', () => {
	const paramsOf = call => JSON.parse(call.words[call.words.indexOf('--params') + 1]);

	test('a reset is tied to this directory and port, and shows the row before and after', () => {
		const state = live();
		const {status, json, calls} = act(
			state,
			['reset', main, '--yes'],
			{sql: resetting},
			{OPENCLAW_STATE_DIR: '/elsewhere'},
		);
		expect(calls).toMatchObject([{env: {OPENCLAW_STATE_DIR: state.dir, OPENCLAW_GATEWAY_PORT: '18789'}}]);
		expect(calls[0].words.slice(0, 3)).toEqual(['gateway', 'call', 'sessions.reset']);
		expect([status, json.before.lifecycleRevision, json.after.lifecycleRevision]).toEqual([0, 'r1', 'r2']);
	});

	test.each([
		['2026.9.6', 'reset', {reason: 'reset', expectedSessionId: 'id-2'}],
		['2026.8.1', 'reset', {reason: 'reset'}],
		['2026.8.1', 'archive', {archived: true, expectedSessionId: 'id-2'}],
		['2026.9.6', 'pin', {pinned: true, expectedSessionId: 'id-2'}],
	])('on %s, %s sends only the guards that release knows', (release, action, params) => {
		const {calls} = act(live({release}).put({[note]: {sessionId: 'id-2'}}), [action, note, '--yes'], {release});
		expect(paramsOf(calls[0])).toEqual({key: note, ...params});
	});

	test.each([`agent:main:a"b'c $(touch pwned) \`touch pwned\``, '--help'])('the key %s arrives as data', key => {
		const state = live().put({[key]: {}});
		const {calls} = act(state, ['reset', '--yes', '--', key], {sql: resetting});
		expect(paramsOf(calls[0]).key).toBe(key);
		expect(existsSync(path.resolve('pwned'))).toBe(false);
	});

	test('enforce goes through the gateway that owns the directory, and on a copy is tied to each store', () => {
		const state = live().put({'agent:ops:main': {}});
		const args = ['cleanup', '--enforce', '--yes', '--active-key=-x'];
		expect(act(state, args).calls[0].words).toEqual([
			'sessions',
			'cleanup',
			'--enforce',
			'--agent',
			'main',
			'--active-key=-x',
			'--json',
		]);
		const dir = copyOf(state.dir);
		expect(act({dir}, args).calls.map(call => call.words.slice(3, 7))).toEqual(
			['main', 'ops'].map(agent => ['--store', `${dir}/agents/${agent}/agent/openclaw-agent.sqlite`, '--agent', agent]),
		);
	});

	test('2026.7 takes --store alone, and the plan leaves out what it then cannot do', () => {
		const dir = jsonState(
			{},
			{'agents/ops/sessions/sessions.json': {'agent:ops:direct:1': {sessionId: 'a', updatedAt: now}}},
		);
		const {status, json, calls} = act({dir}, ['cleanup', '--enforce', '--yes', '--fix-dm-scope'], {
			release: '2026.7.35',
		});
		expect(calls[1].words).toEqual([
			'sessions',
			'cleanup',
			'--enforce',
			'--store',
			`${dir}/agents/ops/sessions/sessions.json`,
			'--json',
		]);
		expect([status, json.stores[1].rows[0].action]).toEqual([0, 'keep']);
	});
});

describe('what really happened', () => {
	const enforce = script => act(live(), ['cleanup', '--enforce', '--yes'], script);

	test('as planned is exit 0', () => {
		expect(enforce({sql: deleteHook})).toMatchObject({
			status: 0,
			json: {ok: true, results: expect.arrayContaining([expect.objectContaining({key: hook, actual: 'delete'})])},
		});
	});

	test('a difference from the plan is exit 1, whatever openclaw said', () => {
		const {status, json} = enforce({sql: deleteHook.replace(hook, note)});
		expect([status, json.error.code]).toEqual([1, 'differs']);
		expect(
			json.results
				.filter(row => !row.asPlanned)
				.map(row => `${row.key} ${row.actual}`)
				.sort(),
		).toEqual([`${hook} keep`, `${note} delete`]);
	});

	test('a failed command that changed rows still reports them', () => {
		const {status, json} = enforce({
			sql: deleteHook,
			exitCode: 1,
			reply: {ok: false, error: {type: 'cli_error', message: 'gateway timeout after 10000ms'}},
		});
		expect([status, json.error.code, json.results.find(row => row.key === hook).actual]).toEqual([
			1,
			'timeout',
			'delete',
		]);
	});
});

describe('each failure has its own message', () => {
	const failing = error => ({exitCode: 1, reply: {ok: false, error}});

	test.each([
		['gateway-down', failing({type: 'gateway_transport_error', kind: 'closed', message: 'connect ECONNREFUSED'})],
		['wrong-token', failing({type: 'gateway_request_error', message: 'no', details: {code: 'AUTH_TOKEN_MISMATCH'}})],
		['not-possible', failing({type: 'gateway_request_error', message: 'unauthorized'})],
		['wrong-token', failing({type: 'gateway_transport_error', code: 1008, message: 'closed'})],
		['changed', failing({code: 'INVALID_REQUEST', message: 'no', details: {reason: 'session-changed'}})],
		['timeout', {waitsFor: '/nonexistent'}],
		['openclaw-failed', failing({message: 'could not use s3cret'})],
	])('%s', (code, script) => {
		const {status, json, stdout} = act(
			live({config: {gateway: {auth: {token: 's3cret'}}}}),
			['reset', main, '--yes', '--timeout', '1'],
			script,
		);
		expect([status, json.error.code]).toEqual([1, code]);
		expect(stdout).not.toContain('s3cret');
	});

	test('openclaw-missing, which --openclaw-bin cures', () => {
		const state = live();
		const env = {PATH: scratch()};
		expect(ask(state.dir, ['reset', main, '--yes'], {env}).json.error.code).toBe('openclaw-missing');
		expect(
			ask(state.dir, ['reset', main, '--yes', '--openclaw-bin', standIn(state, {sql: resetting}).file], {env}).status,
		).toBe(0);
	});
});

test.each([
	['enter', 1, 0],
	['ctrl+c', 1, 0],
	['y\r', 0, 1],
])('on a terminal the command asks, and %j gives exit %i', async (reply, exitCode, calls) => {
	const state = live();
	const openclaw = standIn(state, {sql: resetting});
	const terminal = new Terminal(['reset', main, '--state-dir', state.dir], {env: openclaw.env});
	await terminal.until('[y/N]');
	expect(terminal.screen).toContain('openclaw gateway call sessions.reset');
	terminal.press(reply);
	expect([await terminal.exited, openclaw.changingCalls().length]).toEqual([exitCode, calls]);
});

test('the preview says when --fix-dm-scope would delete a session that is still in use', () => {
	const config = {bindings: [{agentId: 'main', match: {channel: 'discord'}, session: {dmScope: 'per-channel-peer'}}]};
	const state = live({config})
		.message('agent:main:discord:direct:9', 'discord', 'direct:9')
		.message('agent:main:irc:direct:a', 'irc', 'direct:a');
	const {stdout} = run(['cleanup', '--enforce', '--fix-dm-scope', '--yes', '--state-dir', state.dir], {
		env: standIn(state).env,
	});
	expect(stdout).toContain('1 session that messages are still routed to, such as agent:main:discord:direct:9');
	expect(ask(state.dir, ['check']).stdout).not.toContain('--fix-dm-scope');
});
