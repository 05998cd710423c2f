import {stuckAfter, type LiveRun} from '../../model/connection.js';
import {parseAgentKey} from '../../model/keys.js';
import {roleOf, sessionIdentity, type Session} from '../../model/session.js';
import {second} from '../../util/units.js';
import {asList, asRecord, asText, type Json} from '../../util/values.js';
import type {Login} from '../login.js';

/** A row is written a moment after its run ends, so it must be found idle twice, this far apart. */
export const secondLookAfter = 2 * second;
/** Each costs the gateway a call. */
const mostLooks = 20;

/** A row that says it is running, and that the gateway lists with no run. */
type Idle = {readonly updatedAt?: number; readonly since: number; readonly isConfirmed: boolean};

export async function listSessions({call}: Login, params: Json): Promise<Json[]> {
	const {sessions} = await call('sessions.list', {includeGlobal: true, includeUnknown: true, ...params});
	return asList(sessions).map(asRecord);
}

/** Compares the rows that say they are running with the runs that the gateway has. */
export class RunWatch {
	readonly #idle = new Map<string, Idle>();
	readonly #lastBusyAt = new Map<string, number>();
	/** A row looks stuck, and a second look would settle it. */
	hasDoubt = false;

	constructor(private readonly login: Login) {}

	async ask(): Promise<LiveRun[]> {
		const {login} = this;
		const listed = await listSessions(
			login,
			login.rules.listsActiveOnly ? {activeOnly: true, limit: 500} : {limit: 100},
		);
		const runs = new Map<string, LiveRun>();
		const take = (row: Json, owner = 'main') => {
			const key = asText(row.key);
			if (!key || row.hasActiveRun !== true) return;
			const agentId = parseAgentKey(key)?.agentId ?? asText(row.agentId) ?? owner;
			runs.set(sessionIdentity(agentId, key), {agentId, key, state: row.status === 'queued' ? 'queued' : 'running'});
		};
		for (const row of listed) take(row);

		// The gateway does not list the rows of cron runs, so its silence says nothing about them.
		const marked = login.snapshot().sessions.filter(row => row.status === 'running' && roleOf(row) !== 'cron');
		const unsettled = marked.filter(session => !runs.has(session.id) && !this.#idleOf(session)?.isConfirmed);
		const page = unsettled.length > mostLooks ? await listSessions(login, {limit: 500}) : listed;
		let looks = 0;
		for (const session of unsettled) {
			const {key, agentId} = session;
			const find = (rows: readonly Json[]) => rows.find(row => row.key === key);
			const look = async () => (++looks > mostLooks ? [] : listSessions(login, {search: key, agentId, limit: 20}));
			const row = find(page) ?? find(await look()) ?? {};
			take(row, agentId);
			if (row.hasActiveRun === false && row.hasActiveSubagentRun !== true) this.#noteIdle(session);
		}
		const {agentId} = login.snapshot();
		return [...runs.values(), ...this.#stuckAmong(marked, runs)]
			.filter(run => !agentId || run.agentId === agentId)
			.sort((a, b) => (a.key < b.key ? -1 : 1));
	}

	#idleOf({id, updatedAt}: Session): Idle | undefined {
		const idle = this.#idle.get(id);
		return idle?.updatedAt === updatedAt ? idle : undefined;
	}

	#noteIdle(session: Session): void {
		const since = this.#idleOf(session)?.since ?? Date.now();
		this.#idle.set(session.id, {
			updatedAt: session.updatedAt,
			since,
			isConfirmed: Date.now() - since >= secondLookAfter,
		});
	}

	#stuckAmong(marked: readonly Session[], busy: ReadonlyMap<string, LiveRun>): LiveRun[] {
		const now = Date.now();
		const ids = new Set(marked.map(({id}) => id));
		for (const id of this.#idle.keys()) if (!ids.has(id) || busy.has(id)) this.#idle.delete(id);
		for (const id of this.#lastBusyAt.keys()) if (!ids.has(id)) this.#lastBusyAt.delete(id);
		for (const id of busy.keys()) this.#lastBusyAt.set(id, now);

		const {lastBootAt = 0} = this.login.snapshot().shared;
		const isQuiet = ({id, runStartedAt, updatedAt = 0}: Session) =>
			now - Math.max(runStartedAt ?? updatedAt, lastBootAt, this.#lastBusyAt.get(id) ?? 0) >= stuckAfter;
		const quiet = marked.filter(session => this.#idleOf(session) && isQuiet(session));
		const stuck = quiet.filter(session => this.#idleOf(session)?.isConfirmed);
		this.hasDoubt = stuck.length < quiet.length;
		return stuck.map(({agentId, key}) => ({agentId, key, state: 'stuck'}));
	}
}
