import {hour, minute} from '../../source/util/units.js';
import {many, now, State} from './state.js';

export const keys = {
	ada: 'agent:main:telegram:direct:41',
	adaOnSlack: 'agent:main:slack:direct:u01',
	bram: 'agent:main:telegram:direct:410',
	garden: 'agent:main:telegram:group:-100',
	child: 'agent:main:subagent:0b9e7c52-1111-4222-8333-444455556666',
	job: 'agent:main:cron:job1',
};

const task = {status: 'failed', agent_id: 'main', created_at: now - hour, ended_at: now - hour + 5000};

/** People, a group, a failed child, a failed job and thirty rows of junk, as an operator would meet them. */
export function office() {
	const {ada, adaOnSlack, bram, garden, child, job} = keys;
	const agents = {entries: {main: {default: true}, support: {}}};
	const junk = many(30, index => [`agent:main:hook:junk${index}`, {updatedAt: now - 5 * hour}]);
	const jobState = {
		lastRunStatus: 'error',
		lastError: 'disk is full',
		lastRunAtMs: now - hour,
		nextRunAtMs: now + hour,
	};
	return new State({config: {agents, session: {dmScope: 'per-channel-peer'}}, sessions: junk})
		.message(adaOnSlack, 'slack', 'direct:U01', {name: 'Ada Quill', at: now - 9 * minute})
		.reply(adaOnSlack, 'Hello.', {tokens: 9000, at: now - 9 * minute + 1})
		.message(garden, 'telegram', 'group:-100', {sender: '41', name: 'Ada Quill', at: now - 8 * minute})
		.message(garden, 'telegram', 'group:-100', {
			sender: '43',
			name: 'Cleo',
			text: 'the invoice is wrong',
			at: now - 7 * minute,
		})
		.reply(garden, 'Sorry.', {tokens: 50_000, cost: 1.5, at: now - 7 * minute + 1})
		.record(garden, {type: 'reset', reason: 'new'}, now - 6 * minute)
		.message(garden, 'telegram', 'group:-100', {sender: '410', name: 'Bram', at: now - 5 * minute})
		.reply(garden, 'Yes.', {tokens: 2000, cost: 0.25, at: now - 5 * minute + 1})
		.put({
			[garden]: {
				label: 'Garden',
				updatedAt: now - 5 * minute,
				totalTokens: 2000,
				contextTokens: 100_000,
				estimatedCostUsd: 0.25,
			},
		})
		.message(ada, 'telegram', 'direct:41', {name: 'Ada Quill', at: now - 2 * minute})
		.reply(ada, 'Done.', {tokens: 90_000, cost: 0.5, at: now - 2 * minute + 1})
		.put({[ada]: {updatedAt: now - 2 * minute, totalTokens: 90_000, contextTokens: 100_000, status: 'done'}})
		.message(bram, 'telegram', 'direct:410', {name: 'Bram', at: now - minute})
		.put({
			[child]: {spawnedBy: ada, label: 'mirror check', status: 'failed', startedAt: now - hour, updatedAt: now - hour},
		})
		.put({[job]: {label: 'Automation: Nightly report', updatedAt: now - hour}})
		.row('task_runs', {
			...task,
			task_id: 'a',
			runtime: 'subagent',
			child_session_key: child,
			requester_session_key: ada,
			error: 'no route to host',
			delivery_status: 'delivered',
		})
		.row('task_runs', {
			...task,
			task_id: 'b',
			runtime: 'cron',
			source_id: 'job1',
			label: 'Nightly report',
			error: 'disk is full',
		})
		.row('cron_jobs', {job_id: 'job1', name: 'Nightly report', enabled: 1, state_json: JSON.stringify(jobState)});
}
