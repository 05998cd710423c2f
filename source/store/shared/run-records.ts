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
	/** In a row. */
	readonly failures: number;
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

/** Where a job runs: its `sessionTarget`, and the session that it was made in. */
export type JobTarget = {readonly target: string | null; readonly sessionKey: string | null};

/** A git checkout that the gateway made for a session. */
export type Worktree = {
	readonly id: string;
	readonly key: string;
	readonly path: string;
	readonly branch: string;
	readonly isRemoved: boolean;
};

type RunStart = [sessionId: string, runId: string, at: number];

/** A job's prompt, a task's text and its summaries are message text, and are never read. */
export class RunRecords {
	/** The audit trail can be long, so it is read once and then only from where it ended. */
	#unended?: {readonly since: number; readonly upTo: number; readonly runs: readonly RunStart[]};

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly hide: HideSecrets,
	) {}

	jobs(): CronJob[] {
		return this.database
			.from<[string, string, string | null, number, string]>('cron_jobs', 'job_id, name, agent_id, enabled, state_json')
			.map(([id, name, agentId, enabled, json]) => {
				const state = parseRecord(json);
				const lastError = asText(state.lastError);
				return {
					id,
					name,
					agentId: agentId ?? undefined,
					enabled: Boolean(enabled),
					lastStatus: asText(state.lastRunStatus ?? state.lastStatus),
					lastError: lastError && this.hide(lastError),
					lastRunAt: asNumber(state.lastRunAtMs),
					lastDuration: asNumber(state.lastDurationMs),
					lastDelivery: asText(state.lastDeliveryStatus),
					runningSince: asNumber(state.runningAtMs),
					nextRunAt: enabled ? asNumber(state.nextRunAtMs) : undefined,
					failures: asNumber(state.consecutiveErrors) ?? 0,
				};
			});
	}

	jobTarget(id: string): JobTarget {
		const field = (name: string) => `iif(json_valid(job_json), job_json ->> '$.${name}', NULL)`;
		const [[target, sessionKey] = [null, null]] = this.database.from<[string | null, string | null]>(
			'cron_jobs',
			`${field('sessionTarget')}, ${field('sessionKey')}`,
			'WHERE job_id = ?',
			id,
		);
		return {target, sessionKey};
	}

	worktrees(): Worktree[] {
		return this.database
			.from<[string, string, string, string, number | null]>(
				'worktrees',
				'id, owner_id, path, branch, removed_at',
				`WHERE owner_kind = 'session'`,
			)
			.map(([id, key, path, branch, removedAt]) => ({id, key, path, branch, isRemoved: removedAt !== null}));
	}

	/** Newest first. A `cli` task is only a second record of a turn. */
	tasks(): TaskRun[] {
		const sql = `SELECT task_id AS id, runtime, source_id AS sourceId, agent_id AS agentId, child_session_key AS key,
			requester_session_key AS parent, label, status, delivery_status AS delivery,
			ifnull(started_at, created_at) AS startedAt, ended_at AS endedAt, error
			FROM task_runs WHERE runtime != 'cli' ORDER BY created_at DESC`;
		const tasks = this.database.hasTable('task_runs') ? this.database.all<TaskRun>(sql) : [];
		return tasks.map(task => (task.error ? {...task, error: this.hide(task.error)} : task));
	}

	/** When each session's latest run began, if that was after a time and its end is not on record. It is by session id, or by key where the trail has no id. */
	unendedSince(at: number): ReadonlyMap<string, number> {
		const {database} = this;
		const [[newest] = [0]] = database.from<[number]>('audit_events', 'ifnull(max(sequence), 0)');
		const known = this.#unended?.since === at && this.#unended.upTo <= newest ? this.#unended : undefined;
		const clause = `WHERE sequence > ? AND +occurred_at > ? AND +kind = 'agent_run' AND +status = 'started' GROUP BY 1`;
		const began = database.from<RunStart>(
			'audit_events',
			'ifnull(session_id, session_key), run_id, max(occurred_at)',
			clause,
			known?.upTo ?? 0,
			at,
		);
		const latest = [...new Map([...(known?.runs ?? []), ...began].map(run => [run[0], run])).values()];
		const ended = new Set(
			database
				.from<[string]>(
					'audit_events',
					'run_id',
					`WHERE run_id IN (SELECT value FROM json_each(?)) AND +kind = 'agent_run' AND +status != 'started'`,
					JSON.stringify(latest.map(([, runId]) => runId)),
				)
				.flat(),
		);
		this.#unended = {since: at, upTo: newest, runs: latest.filter(([, runId]) => !ended.has(runId))};
		return new Map(this.#unended.runs.map(([sessionId, , startedAt]) => [sessionId, startedAt]));
	}

	/** One of these changes when a job or a task does. */
	readonly signs = [
		() => this.database.from('task_runs', 'max(last_event_at)'),
		() => this.database.from('task_runs', 'count(*)'),
		() =>
			this.database.from(
				'cron_jobs',
				'count(*), total(enabled), total(length(state_json)), max(runtime_updated_at_ms)',
			),
	];
}
