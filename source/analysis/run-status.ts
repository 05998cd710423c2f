import {liveRunOf} from '../model/connection.js';
import {isCronRunKey} from '../model/keys.js';
import {roleOf, type Session} from '../model/session.js';
import {jobIdOf} from '../model/session-name.js';
import type {CronJob, TaskRun} from '../store/shared/run-records.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';

/** How a session's latest run stands. */
export type RunStatus = {
	readonly status?: string;
	/** The status is the running gateway's word. */
	readonly isFromGateway?: boolean;
	readonly error?: string;
};

/** A task's words for what a row calls otherwise. */
const rowWords: Partial<Record<string, string>> = {succeeded: 'done', cancelled: 'killed', timed_out: 'timeout'};

export const statusOfTask = ({status}: TaskRun): string => rowWords[status] ?? status;

export const isFailure = (status: string | undefined): boolean =>
	['failed', 'killed', 'timeout', 'lost', 'stuck'].includes(status ?? '');

export const isActive = (status: string | undefined): boolean => status === 'running' || status === 'queued';

export function statusOfJob({runningSince, lastStatus}: CronJob): string | undefined {
	return runningSince ? 'running' : lastStatus === 'ok' ? 'done' : lastStatus === 'error' ? 'failed' : lastStatus;
}

type Tasks = {
	/** Newest first. */
	readonly all: readonly TaskRun[];
	/** The latest task of each session. */
	readonly byKey: ReadonlyMap<string | null, TaskRun>;
};

/** Of every agent, since a child can belong to another agent than its parent. */
export const tasksOf = derived(({shared: {tasks}}: Snapshot): Tasks => ({
	all: tasks,
	byKey: new Map(tasks.toReversed().map(task => [task.key, task])),
}));

/** Of every agent, by id. */
export const jobsOf = derived(
	({shared}: Snapshot): ReadonlyMap<string, CronJob> => new Map(shared.jobs.map(job => [job.id, job])),
);

/** When the run began that the audit trail shows as open. */
function auditedStartOf({gateway, shared}: Snapshot, {sessionId = '', key}: Session): number {
	const open = gateway.state === 'down' ? undefined : shared.openRuns;
	return open?.get(sessionId) ?? open?.get(key) ?? 0;
}

type Recorded = RunStatus & {readonly endedAt?: number};

const ofTask = (task: TaskRun): Recorded => ({
	status: statusOfTask(task),
	error: task.error ?? undefined,
	endedAt: task.endedAt ?? undefined,
});

/** A cron job's row does not say how its last run ended, the row of a failed run can stay `running`, and a queued child's has no status. */
function recordBeside(snapshot: Snapshot, session: Session): Recorded | undefined {
	const {key, endedAt = 0} = session;
	const jobId = jobIdOf(key);
	if (jobId && !isCronRunKey(key)) {
		const job = jobsOf(snapshot).get(jobId);
		const status = job && statusOfJob(job);
		return status ? {status, error: job.lastError, endedAt: (job.lastRunAt ?? 0) + (job.lastDuration ?? 0)} : undefined;
	}
	const task = jobId || roleOf(session) === 'child' ? tasksOf(snapshot).byKey.get(key) : undefined;
	const saysMore = task && (jobId || !session.status || (isActive(task.status) && task.startedAt > endedAt));
	return saysMore ? ofTask(task) : undefined;
}

export const storedStatusOf = ({status, trouble}: Session): RunStatus => ({status, error: trouble?.error});

/**
 * The one verdict on a session's run. The running gateway's word comes first. Then comes the audit trail, because 2026.7
 * does not mark every row that has a run. 2026.9 leaves an aborted run open there, so a later end or reset closes it.
 */
export function runStatusOf(snapshot: Snapshot, session: Session): RunStatus {
	const live = liveRunOf(snapshot.connection, session)?.state;
	// A row that has ended since the gateway was asked is no longer stuck.
	if (live && (live !== 'stuck' || session.status === 'running')) return {status: live, isFromGateway: true};
	const {endedAt = 0, ...recorded}: Recorded = recordBeside(snapshot, session) ?? storedStatusOf(session);
	const startedAt = auditedStartOf(snapshot, session);
	const isOpen = startedAt > Math.max(endedAt, session.endedAt ?? 0) && startedAt >= (session.sessionStartedAt ?? 0);
	return isOpen ? {status: 'running'} : recorded;
}

/** Whether a run is under way or queued in the session. */
export const isRunning = (snapshot: Snapshot, session: Session): boolean =>
	isActive(runStatusOf(snapshot, session).status);
