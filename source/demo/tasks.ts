import {hour} from '../util/units.js';
import type {Address} from './sessions.js';
import type {StateWriter} from './writer.js';

/** A child's work for its parent, or a run of a cron job. */
export type DemoTask = {readonly label: string; readonly parent?: string; readonly jobId?: string};

type Progress = Address & {
	readonly runId: string;
	readonly startedAt: number;
	/** As the audit trail has it. */
	readonly status: string;
	readonly error?: string;
	readonly now: number;
};

export function recordTask(writer: StateWriter, {label, parent, jobId}: DemoTask, progress: Progress): void {
	const {agentId, sessionKey, runId, startedAt, status, error, now} = progress;
	const hasEnded = status !== 'started';
	writer.putShared('task_runs', {
		task_id: runId,
		runtime: jobId ? 'cron' : 'subagent',
		source_id: jobId,
		agent_id: agentId,
		child_session_key: sessionKey,
		requester_session_key: parent,
		label,
		status: hasEnded ? status : 'running',
		delivery_status: jobId ? 'not_applicable' : hasEnded ? 'delivered' : 'pending',
		created_at: startedAt,
		ended_at: hasEnded ? now : undefined,
		last_event_at: now,
		error,
	});
	if (!jobId) return;
	const last = {
		lastRunAtMs: startedAt,
		lastDurationMs: now - startedAt,
		lastRunStatus: error ? 'error' : 'ok',
		lastError: error,
	};
	writer.putShared('cron_jobs', {
		job_id: jobId,
		name: label,
		agent_id: agentId,
		enabled: 1,
		job_json: JSON.stringify({sessionTarget: 'isolated'}),
		state_json: JSON.stringify({nextRunAtMs: startedAt + 6 * hour, ...(hasEnded ? last : {runningAtMs: startedAt})}),
		runtime_updated_at_ms: now,
	});
}
