import {rmSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {ask, run} from '../support/program.js';
import {event, watch} from '../support/signals.js';
import {State} from '../support/state.js';

const [main, room] = ['agent:main:main', 'agent:main:irc:group:#ops'];
const bindings = [{agentId: 'main', match: {channel: 'telegram'}}];

const install = () =>
	new State({config: {bindings}})
		.message(room, 'irc', 'group:#ops')
		.message(main, 'telegram', 'direct:41')
		.signal(watch(main, room), event(room));

const withShared = statement => {
	const state = install();
	return state.sql(statement, state.sharedPath).dir;
};

test('an unreadable store proves nothing absent', () => {
	const state = install().stop();
	writeFileSync(state.mainPath, 'not a database'.repeat(100));
	const route = ['route', '--channel', 'telegram', '--peer', 'direct:41'];
	expect(ask(state.dir, route).json).toMatchObject({sessionKey: main, exists: null});
	expect(run(['--state-dir', state.dir, ...route]).stdout).toContain('its store has not been read');
	const {status, json} = ask(state.dir, ['check']);
	expect([status, json.findings]).toEqual([2, []]);
});

test.each(['agents/main/agent/openclaw-agent.sqlite', 'agents/main'])('%s as a broken link is an error', name => {
	const link = path.join(install().stop().dir, name);
	rmSync(link, {recursive: true});
	symlinkSync('unmounted', link);
	const {status, stderr} = ask(link.slice(0, -name.length), ['sessions']);
	expect([status, stderr]).toEqual([2, expect.stringContaining(`${link} is a link to something that is not there`)]);
});

test.each([
	['broken', '{bad'],
	['too deep', `{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`],
])('a payload that is %s is shown as text', (_, payload) => {
	const dir = withShared(`UPDATE session_state_events SET payload_json = '${payload}'`);
	expect(ask(dir, ['events']).json.events).toMatchObject([{payload}]);
});

test('a log that has lost a table is an error', () => {
	const {status, stderr} = ask(withShared('DROP TABLE session_state_events'), ['events']);
	expect([status, stderr]).toEqual([2, expect.stringContaining('no such table: session_state_events')]);
});

test('absurd times spoil only their own cells', () => {
	const state = install().signal(watch('agent:main:other', room));
	const huge = '9000000000000000000';
	state.sql(
		`UPDATE session_watch_cursors SET updated_at = ${huge}; UPDATE session_state_events SET occurred_at = ${huge}`,
		state.sharedPath,
	);
	const {status, stdout} = run(['--state-dir', state.dir, 'events']);
	expect([status, stdout]).toEqual([0, expect.stringMatching(/invalid .* #1/)]);
});

test.each([
	['JST-9', 'JST-9'],
	['', 'UTC'],
])('TZ="%s" is named %s', (TZ, name) => {
	expect(ask(install().dir, ['config'], {env: {TZ}}).json.tz).toBe(name);
});

test('a mistake in --set is not blamed on the file', () => {
	const {dir} = new State({config: {session: {maintenance: {maxEntries: 9}}}});
	const messageFor = setting => ask(dir, ['cleanup', '--set', setting]).json.error.message;
	expect(messageFor('session.maintenance.maxEntrys=2')).toContain('"maxEntrys" (what-if)');
	expect(messageFor('sesion.dmScope=main')).toContain('the config has the unknown key "sesion" (what-if)');
});
