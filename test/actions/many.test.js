import {expect, test} from 'vitest';
import {ask} from '../support/program.js';
import {setField, standIn} from '../support/stand-in.js';
import {many, now, State} from '../support/state.js';

const key = index => `agent:main:hook:${index}`;
const keys = size => Array.from({length: size}, (_, index) => key(index));
const main = 'agent:main:main';

function act({size = 3, fields = {}, release = '2026.9.6', prepare}, args, script) {
	const sessions = many(size, index => [key(index), {sessionId: `id-${index}`, ...fields}]);
	const state = new State({release, sessions: {...sessions, [main]: {}}}).lock();
	prepare?.(state);
	const openclaw = standIn(state, {release, ...script});
	const result = ask(state.dir, [...args, '--yes'], {env: openclaw.env});
	return {...result, calls: openclaw.changingCalls().map(({words}) => [words[2], JSON.parse(words[4])])};
}

test('many patches share a call, each with its own guard, a hundred at a time', () => {
	const {status, json, calls} = act({size: 3}, ['archive', ...keys(3), key(0)], {sql: setField('archivedAt', now)});
	const targets = [0, 1, 2].map(index => ({key: key(index), expectedSessionId: `id-${index}`}));
	expect(calls).toEqual([['sessions.patchMany', {targets, patch: {archived: true}}]]);
	expect([status, json.results.map(({actual}) => actual)]).toEqual([0, ['archive', 'archive', 'archive']]);
	const sizes = act({size: 230}, ['pin', ...keys(230)]).calls.map(([, params]) => params.targets.length);
	expect(sizes).toEqual([100, 100, 30]);
});

test('a row that the gateway refuses is named, with its reason', () => {
	const reply = {
		outcomes: [
			{ok: true, key: key(0)},
			{ok: false, key: key(1), error: {message: 'session changed'}},
		],
	};
	const {status, json} = act({}, ['pin', ...keys(2)], {reply, sql: setField('pinnedAt', now, key(0))});
	expect([status, json.results.map(({asPlanned}) => asPlanned)]).toEqual([1, [true, false]]);
	expect(json.error.message).toContain(`${key(1)}: session changed`);
});

test('a delete carries the guards that stop it if a run begins', () => {
	const {status, calls} = act({fields: {lifecycleRevision: 'r1'}}, ['delete', key(0)], {
		sql: `DELETE FROM session_nodes WHERE session_key = '${key(0)}'`,
	});
	const guards = {expectedSessionId: 'id-0', expectedLifecycleRevision: 'r1', expectedSessionUpdatedAt: now};
	expect([status, calls]).toEqual([0, [['sessions.delete', {key: key(0), ...guards}]]]);
});

test('a session that starts to run while others are deleted is not deleted', () => {
	const sql = `DELETE FROM session_nodes WHERE session_key = '${key(0)}'; ${setField('status', "'running'", key(1))}`;
	const {status, json, calls} = act({}, ['delete', ...keys(3)], {sql});
	expect([status, calls.length, json.results.map(({actual}) => actual)]).toEqual([
		1,
		1,
		['delete', 'unchanged', 'unchanged'],
	]);
});

const running = {fields: {status: 'running'}};
const unmarkedRun = {
	prepare: state =>
		state
			.row('gateway_boot_lifecycle', {started_at_ms: now - 9000})
			.row('audit_events', {kind: 'agent_run', status: 'started', run_id: 'r', session_id: 'id-0', occurred_at: now}),
};

test.each([
	['deleting a running session', running, ['delete', key(0)], 'not-possible'],
	['compacting a running session', running, ['compact', key(0)], 'not-possible'],
	['compacting one whose row does not show its run', unmarkedRun, ['compact', key(0)], 'not-possible'],
	['deleting main', {}, ['delete', main], 'not-possible'],
	['aborting an idle session', {}, ['abort', key(0)], 'not-possible'],
	['unarchiving a live session', {}, ['unarchive', key(0)], 'not-possible'],
	['several, of which one cannot be', {}, ['archive', key(0), main], 'not-possible'],
	['several, of which one is not stored', {}, ['delete', key(0), key(9)], 'no-such-session'],
	['over a thousand', {}, ['pin', ...keys(1001)], 'not-possible'],
	...['delete', 'abort', 'compact', 'unarchive'].flatMap(name => [
		[`${name} when read-only`, {}, [name, key(0), '--read-only'], 'read-only'],
		[`${name} under a what-if`, {}, [name, key(0), '--now', '+1d'], 'what-if'],
	]),
])('%s is refused, and nothing is run', (_, install, args, code) => {
	const {status, json, calls} = act(install, args);
	expect([status, json.error.code, calls]).toEqual([1, code, []]);
});

test('a session whose row has ended since its open run began can be deleted', () => {
	const {calls} = act({...unmarkedRun, fields: {status: 'killed', endedAt: now + 1}}, ['delete', key(0)]);
	expect(calls).toHaveLength(1);
});

test.each([
	['abort', running, {status: 'no-active-run'}, 'no run there'],
	['compact', {}, {compacted: false, reason: 'too small'}, 'too small'],
	['delete', {}, {deleted: false}, 'no such session'],
])('when the gateway says ok to %s and does nothing, that is a failure', (name, install, reply, cause) => {
	expect(act(install, [name, key(0)], {reply: {ok: true, ...reply}})).toMatchObject({
		status: 1,
		json: {error: {code: 'differs', message: expect.stringContaining(cause)}},
	});
});
