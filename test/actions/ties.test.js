import {describe, expect, test} from 'vitest';
import {day} from '../../source/util/units.js';
import {ask} from '../support/program.js';
import {setField, standIn} from '../support/stand-in.js';
import {now, State} from '../support/state.js';

const [parent, other] = ['agent:main:garden', 'agent:main:shed'];
const [child, grandchild] = ['agent:main:subagent:a', 'agent:work:subagent:b'];
const worktree = {id: 'w', branch: 'openclaw/shed', repoRoot: '/src/shed'};
const deleting = `DELETE FROM session_nodes WHERE session_key = '$KEY';`;
const resetting = setField('lifecycleRevision', "'new'", '$KEY');
const later = now + day;

const install = (fields = {}, options = {}) =>
	new State({...options, sessions: {[parent]: fields, [other]: {}}}).lock();
const withChild = (state, status = 'running') => state.put({[child]: {spawnedBy: parent, label: 'Weeding', status}});
const jobRow = (job, columns) => ({
	job_id: 'j',
	name: 'Watering',
	enabled: 1,
	job_json: JSON.stringify(job),
	state_json: '{}',
	...columns,
});
const withJob = (job, columns) => install().row('cron_jobs', jobRow(job, columns));
const taskRow = (key, requester, status) => ({
	task_id: key,
	runtime: 'subagent',
	child_session_key: key,
	requester_session_key: requester,
	status,
	created_at: now,
});

function act(state, args, script) {
	const openclaw = standIn(state, script);
	const {status, json} = ask(state.dir, [...args, '--yes'], {env: openclaw.env});
	return {status, ...json, calls: openclaw.changingCalls().length};
}

describe('is refused, with nothing run', () => {
	test.each([
		['archive', 'a run', () => install({status: 'running'}), 'is running'],
		['archive', 'a worktree', () => install({worktree}), 'openclaw/shed'],
		['archive', 'a running child', () => withChild(install()), `"Weeding" (${child})`],
		['archive', 'a job that runs in it', () => withJob({sessionTarget: 'session:Garden'}), '"Watering" (j)'],
		[
			'archive',
			'a job that was made in it',
			() => withJob({sessionTarget: 'isolated', sessionKey: parent}),
			'Watering',
		],
		['delete', 'a running child', () => withChild(install()), child],
		[
			'delete',
			'a queued child with no row yet',
			() => install().row('task_runs', taskRow(child, parent, 'queued')),
			child,
		],
		[
			'delete',
			'a running grandchild',
			() => withChild(install(), 'done').put({[grandchild]: {spawnedBy: child, status: 'running'}}),
			grandchild,
		],
		['delete', 'a locked model', () => install({modelSelectionLocked: true}), 'model-locked'],
	])('%s with %s', (name, _, make, reason) => {
		expect(act(make(), [name, parent])).toMatchObject({
			status: 1,
			calls: 0,
			error: {code: 'not-possible', message: expect.stringContaining(reason)},
		});
	});

	test('a delete whose grandchild runs under an agent that is not being read', () => {
		const state = withChild(install(), 'done').row('task_runs', taskRow(grandchild, child, 'running'));
		expect(act(state, ['--agent', 'main', 'delete', parent]).error.message).toContain(grandchild);
	});

	test.each(['task_runs RENAME status', 'cron_jobs RENAME job_json'])(
		'an archive after %s, though a pin is not',
		change => {
			const state = withJob({sessionTarget: 'main'});
			state.sql(`ALTER TABLE ${change} TO other`, state.sharedPath);
			expect(act(state, ['archive', parent])).toMatchObject({status: 2, calls: 0, error: {code: 'store-unreadable'}});
			expect(act(state, ['pin', parent], {sql: setField('pinnedAt', now)}).ok).toBe(true);
		},
	);
});

test.each([
	['a child that has ended', () => withChild(install(), 'done')],
	['a disabled job', () => withJob({sessionTarget: `session:${parent}`}, {enabled: 0})],
	['a job of the same key under another agent', () => withJob({sessionTarget: 'session:garden'}, {agent_id: 'work'})],
	[
		'a dashboard session that only names it as its parent',
		() => install().put({'agent:main:dashboard:d': {parentSessionKey: parent, status: 'running'}}),
	],
])('%s does not stand in the way of an archive', (_, make) => {
	expect(act(make(), ['archive', parent], {sql: setField('archivedAt', now, parent)})).toMatchObject({
		ok: true,
		ties: [],
	});
});

test('a delete names the worktree, the job, the binding and the cache, and checks each but the last', () => {
	const state = withJob({sessionTarget: `session:${parent}`})
		.message(parent, 'telegram', 'direct:41')
		.put({[parent]: {worktree}});
	state
		.bind('slack', 'C1', parent)
		.row('worktrees', {id: 'w', path: '/trees/w', branch: 'b', owner_kind: 'session', owner_id: parent});
	const reply = {deleted: true, worktreePreserved: {reason: 'busy'}};
	const result = act(state, ['delete', parent], {
		sql: deleting,
		sharedSql: 'DELETE FROM current_conversation_bindings',
		reply,
	});
	expect(result.effects.join('\n')).toMatch(
		/worktree \/trees\/w[^]*"Watering"[^]*slack\/default C1[^]*Telegram’s message cache/,
	);
	expect(result.ties.map(({kind, actual, asPlanned}) => [kind, actual, asPlanned])).toEqual([
		['worktree', 'kept', false],
		['job', 'kept', true],
		['binding', 'ended', true],
	]);
	expect([result.status, result.error.message]).toEqual([1, expect.stringContaining('kept the worktree (busy)')]);
});

describe('what appears while the call is on its way is a difference from the plan', () => {
	test('a child that it stops', () => {
		const sharedSql = `INSERT INTO task_runs (task_id, runtime, child_session_key, requester_session_key, status, created_at, ended_at)
			VALUES ('t', 'subagent', '${child}', '${parent}', 'cancelled', ${now}, ${later})`;
		expect(act(install(), ['reset', parent], {sql: resetting, sharedSql})).toMatchObject({
			error: {code: 'differs'},
			ties: [{kind: 'child', id: child, planned: 'none', actual: 'ended'}],
		});
	});

	test('a run that an archive kills', () => {
		const sql =
			setField('archivedAt', now, parent) + setField('status', "'killed'", parent) + setField('endedAt', later, parent);
		expect(act(install(), ['archive', parent], {sql})).toMatchObject({
			status: 1,
			ties: [{kind: 'run', asPlanned: false}],
		});
	});

	test('a job that an archive breaks', () => {
		const state = withJob({sessionTarget: `session:${parent}`}, {enabled: 0});
		const script = {sql: setField('archivedAt', now, parent), sharedSql: 'UPDATE cron_jobs SET enabled = 1'};
		expect(act(state, ['archive', parent], script)).toMatchObject({status: 1, ties: [{kind: 'job', actual: 'tied'}]});
	});
});

test('a child that starts after the preview calls for a new one, and one that has ended does not', () => {
	const starts = {onVersion: {sql: setField('status', "'running'", child)}, sql: resetting};
	expect(act(withChild(install(), 'done'), ['reset', parent], starts)).toMatchObject({
		calls: 0,
		error: {code: 'changed'},
	});
	const ends = {onVersion: {sql: setField('status', "'done'", child)}, sql: resetting};
	expect(act(withChild(install()), ['reset', parent], ends)).toMatchObject({ok: true, calls: 1});
});

test('a run that only the audit trail shows counts for the list, for a reset and for an archive alike', () => {
	const state = install({sessionId: 's', sessionStartedAt: 1, status: 'done'})
		.row('gateway_boot_lifecycle', {started_at_ms: now - 9000})
		.row('audit_events', {kind: 'agent_run', status: 'started', run_id: 'r', session_id: 's', occurred_at: now});
	expect(ask(state.dir, ['sessions', 'is:running']).json.sessions).toMatchObject([{key: parent}]);
	expect(ask(state.dir, ['runs']).json.runs).toMatchObject([{key: parent, status: 'running'}]);
	expect(act(state, ['archive', parent]).error.message).toContain('is running');
	expect(act(state, ['reset', parent], {sql: resetting}).effects).toContain('Its run is interrupted.');
	state.row('audit_events', {kind: 'agent_run', status: 'succeeded', run_id: 'r', occurred_at: now + 1});
	expect(ask(state.dir, ['runs']).json.runs).toEqual([]);
});

test('a preview says when its write can set off a cleanup that is due', () => {
	const effectsUnder = mode => {
		const state = install({}, {config: {session: {maintenance: {mode}}}}).put({
			'agent:main:hook:old': {updatedAt: now - 90 * day},
		});
		return act(state, ['pin', parent]).effects.join();
	};
	expect(effectsUnder('enforce')).toContain('due to delete 1 session');
	expect(effectsUnder('warn')).not.toContain('due to');
});
