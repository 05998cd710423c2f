import {deliveryChatOf} from '../model/chat-records.js';
import {channelOf} from '../model/channels/index.js';
import {agentSlug} from '../model/keys.js';
import {boundId} from '../model/routing/runtime-bindings.js';
import {parentOf, roleOf, type Session} from '../model/session.js';
import type {CronJob, Worktree} from '../store/shared/run-records.js';
import type {Snapshot} from '../store/snapshot.js';
import {addTo, groupBy} from '../util/values.js';
import {findSession, keyMeantBy, logOf, storeOf} from './lookup.js';
import {isActive, isRunning, jobsOf, statusOfTask, tasksOf} from './run-status.js';

export type TieKind = 'run' | 'child' | 'job' | 'worktree' | 'binding' | 'cache';

/** Something beyond a session's row that an action on the session can reach. */
export type Tie = {readonly kind: TieKind; readonly id: string; readonly name: string};

/** Finds the ties of sessions. Each table is read once, and only if a kind that needs it is asked for. */
export class Ties {
	#children?: ReadonlyMap<string, readonly string[]>;
	#jobs?: ReadonlyMap<string, readonly CronJob[]>;
	#worktrees?: ReadonlyMap<string, readonly Worktree[]>;

	constructor(
		private readonly snapshot: Snapshot,
		private readonly now: number,
	) {}

	/** Those that hold now: runs that are under way, jobs that are enabled, a worktree that is there. */
	of(session: Session, kinds: readonly TieKind[]): Tie[] {
		// An unreadable database is an error, and never a session with no ties.
		if (kinds.length > 0) logOf(this.snapshot);
		return kinds.flatMap(kind => this.#finders[kind](session).map(tie => ({kind, ...tie})));
	}

	/** The session's own run and its descendants', where they were stopped after a time. */
	stoppedSince(session: Session, at: number): Tie[] {
		const {snapshot} = this;
		const wasStopped = (key: string) => {
			const [row, task] = [findSession(snapshot, key), tasksOf(snapshot).byKey.get(key)];
			return (
				(row?.status === 'killed' && (row.endedAt ?? 0) > at) ||
				(task && statusOfTask(task) === 'killed' && (task.endedAt ?? 0) > at)
			);
		};
		const own = wasStopped(session.key) ? [{kind: 'run', id: session.key, name: session.key} as const] : [];
		const children = this.#descendantsOf(session).filter(wasStopped);
		return [...own, ...children.map(key => ({kind: 'child', id: key, name: this.#childName(key)}) as const)];
	}

	readonly #finders: Record<TieKind, (session: Session) => Array<Omit<Tie, 'kind'>>> = {
		run: ({agentId, key}) => {
			const row = storeOf(this.snapshot, agentId)?.get(key);
			return row && isRunning(this.snapshot, row) ? [{id: key, name: key}] : [];
		},
		child: session =>
			this.#descendantsOf(session)
				.filter(key => this.#isChildRunning(key))
				.map(key => ({id: key, name: this.#childName(key)})),
		job: ({key}) =>
			((this.#jobs ??= this.#jobsByKey()).get(key) ?? []).map(({id, name}) => ({id, name: `"${name}" (${id})`})),
		worktree: session => this.#worktreesOf(session),
		binding: ({key}) =>
			this.snapshot.shared.runtimeBindings
				.filter(({targetKey, expiresAt = Infinity}) => targetKey === key && expiresAt > this.now)
				.map(binding => `${binding.channel}/${binding.accountId} ${boundId(binding)}`)
				.map(name => ({id: name, name})),
		cache: session => {
			const chats = [deliveryChatOf(session), ...(storeOf(this.snapshot, session.agentId)?.live?.chats(session) ?? [])];
			const isCached = chats.some(chat => chat && channelOf(chat.channel).hasMessageCache);
			return isCached ? [{id: 'telegram', name: 'Telegram’s message cache'}] : [];
		},
	};

	/** A child's row can be missing, or in the store of an agent that is not being read. Its task is always on record. */
	#isChildRunning(key: string): boolean {
		const row = findSession(this.snapshot, key);
		return row ? isRunning(this.snapshot, row) : isActive(tasksOf(this.snapshot).byKey.get(key)?.status);
	}

	#childName(key: string): string {
		const label = findSession(this.snapshot, key)?.label ?? tasksOf(this.snapshot).byKey.get(key)?.label;
		return label ? `"${label}" (${key})` : key;
	}

	#descendantsOf({key}: Session): string[] {
		this.#children ??= this.#childrenByKey();
		const found = new Set([key]);
		for (const parent of found) for (const child of this.#children.get(parent) ?? []) found.add(child);
		return [...found].slice(1);
	}

	#childrenByKey(): Map<string, string[]> {
		const children = new Map<string, string[]>();
		for (const row of this.snapshot.sessions)
			if (roleOf(row) === 'child') addTo(children, parentOf(row) ?? '', row.key);
		for (const {key, parent, runtime} of tasksOf(this.snapshot).byKey.values())
			if (key && parent && runtime !== 'cron') addTo(children, parent, key);
		return children;
	}

	/** A job is tied to the session that it runs in, and to the one that it was made in. */
	#jobsByKey(): Map<string, CronJob[]> {
		const {snapshot} = this;
		const jobs = new Map<string, CronJob[]>();
		for (const job of [...jobsOf(snapshot).values()].filter(({enabled}) => enabled)) {
			const {target, sessionKey} = job;
			const runsIn = target === 'main' ? target : (/^session:(.+)/s.exec(target ?? '')?.[1] ?? `cron:${job.id}`);
			const agentId = agentSlug(job.agentId ?? snapshot.config.router().owner.agentId);
			const keys = [runsIn, sessionKey ?? '']
				.filter(key => key.trim())
				.map(key => keyMeantBy(snapshot, agentId, key.trim()));
			for (const key of new Set(keys)) addTo(jobs, key, job);
		}
		return jobs;
	}

	/** The gateway's register says where a worktree is, and whether it is still there. Failing that, the row names it. */
	#worktreesOf({agentId, key}: Session): Array<Omit<Tie, 'kind'>> {
		this.#worktrees ??= groupBy(this.snapshot.shared.worktrees, worktree => worktree.key);
		const registered = this.#worktrees.get(key);
		if (registered)
			return registered
				.filter(({isRemoved}) => !isRemoved)
				.map(({id, path, branch}) => ({id, name: `${path} (branch ${branch})`}));
		const named = storeOf(this.snapshot, agentId)?.get(key)?.worktree;
		return named
			? [{id: named.id ?? key, name: `of ${named.repoRoot ?? 'its repository'} (branch ${named.branch ?? 'unknown'})`}]
			: [];
	}
}
