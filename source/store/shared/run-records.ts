import type {HideSecrets} from '../../model/secrets.js';
import {asNumber, asText, parseRecord} from '../../util/values.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

export type CronJob = {
	readonly id: string;
	readonly name: string;
	readonly agentId?: string;
	readonly enabled: boolean;
	/** OpenClaw's word: `ok`, `error` or `skipped`. */
	readonly lastStatus?: string;
	readonly lastError?: string;
	readonly lastRunAt?: number;
	readonly lastDuration?: number;
	readonly lastDelivery?: string;
	readonly runningSince?: number;
	readonly nextRunAt?: number;
	/** How many runs in a row have failed. */
	readonly failures: number;
	/** Its `sessionTarget`, which says where it runs. */
	readonly target: string | null;
	/** The session that it was made in. */
	readonly sessionKey: string | null;
};

/** A run of a child or a cron job. The gateway keeps one for 7 days. */
export type TaskRun = {
	readonly id: string;
	readonly runtime: string;
	/** For a cron run, its job. */
	readonly sourceId: string | null;
	readonly agentId: string | null;
	readonly key: string | null;
	readonly parent: string | null;
	readonly label: string | null;
	readonly status: string;
	readonly delivery: string | null;
	readonly startedAt: number;
	readonly endedAt: number | null;
	readonly error: string | null;
};

/** A git checkout that the gateway made for a session. */
export type Worktree = {
	readonly id: string;
	readonly key: string;
	readonly path: string;
	readonly branch: string;
	readonly isRemoved: boolean;
};

type JobRow = [string, string, string | null, number, string, target: string | null, sessionKey: string | null];

// A job's prompt, a task's text and its summaries are message text, and are never read.

export function readJobs(database: ReadOnlyDatabase, hide: HideSecrets): CronJob[] {
	const field = (name: string) => `iif(json_valid(job_json), job_json ->> '$.${name}', NULL)`;
	const columns = `job_id, name, agent_id, enabled, state_json, ${field('sessionTarget')}, ${field('sessionKey')}`;
	return database.from<JobRow>('cron_jobs', columns).map(([id, name, agentId, enabled, json, target, sessionKey]) => {
		const state = parseRecord(json);
		const lastError = asText(state.lastError);
		return {
			id,
			name,
			agentId: agentId ?? undefined,
			enabled: Boolean(enabled),
			lastStatus: asText(state.lastRunStatus ?? state.lastStatus),
			lastError: lastError && hide(lastError),
			lastRunAt: asNumber(state.lastRunAtMs),
			lastDuration: asNumber(state.lastDurationMs),
			lastDelivery: asText(state.lastDeliveryStatus),
			runningSince: asNumber(state.runningAtMs),
			nextRunAt: enabled ? asNumber(state.nextRunAtMs) : undefined,
			failures: asNumber(state.consecutiveErrors) ?? 0,
			target,
			sessionKey,
		};
	});
}

/** Newest first. A `cli` task is only a second record of a turn. */
export function readTasks(database: ReadOnlyDatabase, hide: HideSecrets): TaskRun[] {
	const columns = `task_id AS id, runtime, source_id AS sourceId, agent_id AS agentId, child_session_key AS key,
		requester_session_key AS parent, label, status, delivery_status AS delivery,
		ifnull(started_at, created_at) AS startedAt, ended_at AS endedAt, error`;
	return database
		.rowsFrom<TaskRun>('task_runs', columns, `WHERE runtime != 'cli' ORDER BY created_at DESC`)
		.map(task => (task.error ? {...task, error: hide(task.error)} : task));
}

export function readWorktrees(database: ReadOnlyDatabase): Worktree[] {
	const columns = 'id, owner_id, path, branch, removed_at';
	return database
		.from<[string, string, string, string, number | null]>('worktrees', columns, `WHERE owner_kind = 'session'`)
		.map(([id, key, path, branch, removedAt]) => ({id, key, path, branch, isRemoved: removedAt !== null}));
}
