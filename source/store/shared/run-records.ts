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

const mostTasks = 10_000;

/** A job's prompt, a task's text and its summaries are message text, and are never read. */
export class RunRecords {
	constructor(private readonly database: ReadOnlyDatabase) {}

	jobs(): CronJob[] {
		if (!this.database.columnsOf('cron_jobs').includes('state_json')) return [];
		return this.database
			.from<[string, string, string | null, number, string]>('cron_jobs', 'job_id, name, agent_id, enabled, state_json')
			.map(([id, name, agentId, enabled, json]) => {
				const state = parseRecord(json);
				return {
					id,
					name,
					agentId: agentId ?? undefined,
					enabled: Boolean(enabled),
					lastStatus: asText(state.lastRunStatus ?? state.lastStatus),
					lastError: asText(state.lastError),
					lastRunAt: asNumber(state.lastRunAtMs),
					lastDuration: asNumber(state.lastDurationMs),
					lastDelivery: asText(state.lastDeliveryStatus),
					runningSince: asNumber(state.runningAtMs),
					nextRunAt: enabled ? asNumber(state.nextRunAtMs) : undefined,
					failures: asNumber(state.consecutiveErrors) ?? 0,
				};
			});
	}

	/** Newest first. A `cli` task is only a second record of a turn. */
	tasks(): TaskRun[] {
		const sql = `SELECT task_id AS id, runtime, source_id AS sourceId, agent_id AS agentId, child_session_key AS key,
			requester_session_key AS parent, label, status, delivery_status AS delivery,
			ifnull(started_at, created_at) AS startedAt, ended_at AS endedAt, error
			FROM task_runs WHERE runtime != 'cli' ORDER BY created_at DESC LIMIT ${mostTasks}`;
		return this.database.hasTable('task_runs') ? this.database.all<TaskRun>(sql) : [];
	}

	/** The runs begun since a time whose end is not on record, each as its session's id and its start. */
	unendedSince(at: number): Array<[string, number]> {
		const clause = `AS began WHERE occurred_at > ? AND +kind = 'agent_run' AND +status = 'started' AND NOT EXISTS
			(SELECT 1 FROM audit_events WHERE run_id = began.run_id AND +kind = 'agent_run' AND +status != 'started')
			ORDER BY occurred_at`;
		return this.database.from<[string, number]>('audit_events', 'session_id, occurred_at', clause, at);
	}

	/** Changes when a job or a task does. */
	stamp(): string {
		const {database} = this;
		const hasState = database.columnsOf('cron_jobs').includes('state_json');
		return JSON.stringify([
			database.from('task_runs', 'max(last_event_at)'),
			database.from('task_runs', 'count(*)'),
			hasState &&
				database.from('cron_jobs', 'count(*), total(enabled), total(length(state_json)), max(runtime_updated_at_ms)'),
		]);
	}
}
