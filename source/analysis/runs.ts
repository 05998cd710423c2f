import {liveRunOf, type LiveRun} from '../model/connection.js';
import {isCronRunKey, parseAgentKey} from '../model/keys.js';
import {parentOf, roleOf, type Session} from '../model/session.js';
import {jobIdOf, nameOf} from '../model/session-name.js';
import type {CronJob, TaskRun} from '../store/shared/run-records.js';
import type {Snapshot} from '../store/snapshot.js';
import {memo} from '../util/memo.js';
import {each, type Task} from '../util/task.js';
import {findSession} from './lookup.js';

/** The latest run of a session or a child, or one run of a cron job. */
export type Run = {
	readonly id: string;
	readonly kind: 'session' | 'child' | 'cron';
	readonly agentId?: string;
	readonly key?: string;
	/** A child's parent session, or the session of a run's job. */
	readonly parent?: string;
	readonly jobId?: string;
	readonly label: string;
	readonly status?: string;
	/** The status is the running gateway's word. */
	readonly isFromGateway?: boolean;
	readonly startedAt?: number;
	readonly endedAt?: number;
	/** How long a child that has ended spent running. */
	readonly runtimeMs?: number;
	readonly error?: string;
	readonly delivery?: string;
	/** Its row is still stored. */
	readonly hasSession: boolean;
};

/** A task's words for what a row calls otherwise. */
const rowWords: Partial<Record<string, string>> = {succeeded: 'done', cancelled: 'killed', timed_out: 'timeout'};

const statusOfTask = ({status}: TaskRun) => rowWords[status] ?? status;

export const isFailure = (status: string | undefined): boolean =>
	['failed', 'killed', 'timeout', 'lost', 'stuck'].includes(status ?? '');

export const isActive = (status: string | undefined): boolean => status === 'running' || status === 'queued';

export function statusOfJob({runningSince, lastStatus}: CronJob): string | undefined {
	return runningSince ? 'running' : lastStatus === 'ok' ? 'done' : lastStatus === 'error' ? 'failed' : lastStatus;
}

type Records = {
	readonly jobs: ReadonlyMap<string, CronJob>;
	readonly tasks: readonly TaskRun[];
	/** The latest task of each session. */
	readonly taskOf: ReadonlyMap<string | null, TaskRun>;
};

const lastRecords = memo<Records>();

export function recordsOf({shared: {runs, runStamp}, rereads, agentId}: Snapshot): Records {
	return lastRecords([runs, runStamp, rereads, agentId], () => {
		const isOwn = (row: {agentId?: string | null}) => !agentId || (row.agentId ?? 'main') === agentId;
		const tasks = runs?.tasks().filter(isOwn) ?? [];
		return {
			jobs: new Map(runs?.jobs().flatMap(job => (isOwn(job) ? [[job.id, job] as const] : []))),
			tasks,
			taskOf: new Map(tasks.toReversed().map(task => [task.key, task])),
		};
	});
}

/** A row that has ended since the gateway was asked is no longer stuck. */
function liveStateOf({connection}: Snapshot, session: Session): LiveRun['state'] | undefined {
	const state = liveRunOf(connection, session)?.state;
	return state === 'stuck' && session.status !== 'running' ? undefined : state;
}

/** A cron job's row does not say how its last run ended, and the row of a failed run can stay `running`. */
export function outcomeOf(snapshot: Snapshot, session: Session): Pick<Run, 'status' | 'error' | 'isFromGateway'> {
	const live = liveStateOf(snapshot, session);
	if (live) return {status: live, isFromGateway: true};
	const own = {status: session.status, error: session.trouble?.error};
	const jobId = jobIdOf(session.key);
	if (!jobId) return own;
	const {jobs, taskOf} = recordsOf(snapshot);
	const task = isCronRunKey(session.key) ? taskOf.get(session.key) : undefined;
	if (task) return {status: statusOfTask(task), error: task.error ?? undefined};
	const job = isCronRunKey(session.key) ? undefined : jobs.get(jobId);
	const status = job && statusOfJob(job);
	return status ? {status, error: job.lastError} : own;
}

const deliveryOf = (task: TaskRun | undefined) =>
	task?.delivery && task.delivery !== 'not_applicable' ? task.delivery : undefined;

export const jobKeyOf = (agentId: string, jobId: string): string => `agent:${agentId}:cron:${jobId}`;

function runOfTask(snapshot: Snapshot, task: TaskRun): Run {
	const agentId = parseAgentKey(task.key ?? '')?.agentId ?? task.agentId ?? 'main';
	const jobId = task.runtime === 'cron' ? (task.sourceId ?? undefined) : undefined;
	return {
		id: task.id,
		kind: task.runtime === 'cron' ? 'cron' : 'child',
		agentId,
		key: task.key ?? undefined,
		parent: jobId ? jobKeyOf(agentId, jobId) : task.parent || undefined,
		jobId,
		label: task.label ?? task.runtime,
		status: statusOfTask(task),
		startedAt: task.startedAt,
		endedAt: task.endedAt ?? undefined,
		error: task.error ?? undefined,
		delivery: deliveryOf(task),
		hasSession: findSession(snapshot, task.key ?? '', agentId) !== undefined,
	};
}

function runOfRow(snapshot: Snapshot, session: Session, task: TaskRun | undefined): Run {
	const {id, agentId, key, runStartedAt, endedAt, trouble} = session;
	const live = liveStateOf(snapshot, session);
	const status = live ?? session.status ?? (task && statusOfTask(task));
	const jobId = isCronRunKey(key) ? jobIdOf(key) : undefined;
	const undelivered = trouble?.undelivered?.state === 'owed' ? 'failed' : undefined;
	return {
		id,
		kind: jobId ? 'cron' : roleOf(session) === 'child' ? 'child' : 'session',
		agentId,
		key,
		parent: jobId ? jobKeyOf(agentId, jobId) : roleOf(session) === 'child' ? parentOf(session) : undefined,
		jobId,
		label: session.label === undefined && task?.label ? task.label : nameOf(session),
		status,
		isFromGateway: live !== undefined,
		startedAt: runStartedAt ?? task?.startedAt ?? session.sessionStartedAt,
		endedAt: (live ?? isActive(status)) ? undefined : (endedAt ?? task?.endedAt ?? undefined),
		runtimeMs: roleOf(session) === 'child' && !live && !isActive(status) ? session.runtimeMs : undefined,
		error: isFailure(status) && !live ? (trouble?.error ?? task?.error ?? undefined) : undefined,
		delivery: deliveryOf(task) ?? undelivered,
		hasSession: true,
	};
}

/** Every child and cron run on record, the sessions that have children, and those that are running or have failed. */
export function* findRuns(snapshot: Snapshot): Task<Run[]> {
	const {tasks, taskOf, jobs} = recordsOf(snapshot);
	const runs = new Map<string, Run>();
	yield* each(snapshot.sessions, session => {
		const {key, archivedAt} = session;
		const status = liveStateOf(snapshot, session) ?? session.status;
		const isRun = isCronRunKey(key);
		// A job's task says more than its rows do.
		if (isRun ? taskOf.has(key) : jobs.has(jobIdOf(key) ?? '')) return;
		const isNews = (isActive(status) || isFailure(status)) && archivedAt === undefined;
		if (isRun || isNews || roleOf(session) === 'child')
			runs.set(session.id, runOfRow(snapshot, session, taskOf.get(key)));
	});
	yield* each(tasks, task => {
		const run = runOfTask(snapshot, task);
		if (run.kind === 'cron' || (!run.hasSession && taskOf.get(task.key) === task)) runs.set(run.id, run);
	});
	for (const {kind, parent = ''} of runs.values()) {
		const session = kind === 'child' ? findSession(snapshot, parent) : undefined;
		if (session && !runs.has(session.id) && !jobIdOf(parent))
			runs.set(session.id, runOfRow(snapshot, session, undefined));
	}
	return [...runs.values()].sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0) || (a.id < b.id ? -1 : 1));
}
