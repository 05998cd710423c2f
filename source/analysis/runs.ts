import {isCronRunKey, parseAgentKey} from '../model/keys.js';
import {parentOf, roleOf, type Session} from '../model/session.js';
import {jobIdOf, nameOf} from '../model/session-name.js';
import type {CronJob, TaskRun} from '../store/shared/run-records.js';
import type {Snapshot} from '../store/snapshot.js';
import {each, type Task} from '../util/task.js';
import {findSession} from './lookup.js';
import {isActive, isFailure, jobsOf, runStatusOf, statusOfTask, tasksOf, type RunStatus} from './run-status.js';

/** The latest run of a session or a child, or one run of a cron job. */
export type Run = RunStatus & {
	readonly id: string;
	readonly kind: 'session' | 'child' | 'cron';
	readonly agentId?: string;
	readonly key?: string;
	/** A child's parent session, or the session of a run's job. */
	readonly parent?: string;
	readonly jobId?: string;
	readonly label: string;
	readonly startedAt?: number;
	readonly endedAt?: number;
	/** How long a child that has ended spent running. */
	readonly runtimeMs?: number;
	readonly delivery?: string;
	/** Its row is still stored. */
	readonly hasSession: boolean;
};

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
	const {status, error, isFromGateway = false} = runStatusOf(snapshot, session);
	const hasEnded = !isFromGateway && !isActive(status);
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
		isFromGateway,
		startedAt: runStartedAt ?? task?.startedAt ?? session.sessionStartedAt,
		endedAt: hasEnded ? (endedAt ?? task?.endedAt ?? undefined) : undefined,
		runtimeMs: roleOf(session) === 'child' && hasEnded ? session.runtimeMs : undefined,
		error: isFailure(status) && hasEnded ? (error ?? task?.error ?? undefined) : undefined,
		delivery: deliveryOf(task) ?? undelivered,
		hasSession: true,
	};
}

/** Whether a job or a task is among those of the agent that is being read. */
export const isInScope = ({agentId}: Snapshot, record: CronJob | TaskRun): boolean =>
	!agentId || (record.agentId ?? 'main') === agentId;

/** Every child and cron run on record, the sessions that have children, and those whose latest run is not done. */
export function* findRuns(snapshot: Snapshot): Task<Run[]> {
	const {all: tasks, byKey: taskOf} = tasksOf(snapshot);
	const jobs = jobsOf(snapshot);
	const runs = new Map<string, Run>();
	yield* each(snapshot.sessions, session => {
		const {key, archivedAt} = session;
		const isRun = isCronRunKey(key);
		// A job's task says more than its rows do.
		if (isRun ? taskOf.has(key) : jobs.has(jobIdOf(key) ?? '')) return;
		const isNews = archivedAt === undefined && (runStatusOf(snapshot, session).status ?? 'done') !== 'done';
		if (isRun || isNews || roleOf(session) === 'child')
			runs.set(session.id, runOfRow(snapshot, session, taskOf.get(key)));
	});
	yield* each(tasks, task => {
		if (!isInScope(snapshot, task)) return;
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
