import type {AuditedRun} from '../../model/messages/arrival.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {History} from './history.js';

export type RunStart = {
	readonly runId: string;
	readonly agentId: string;
	readonly key: string;
	readonly sessionId: string | null;
	readonly at: number;
};

type OpenRun = [sessionId: string, runId: string, startedAt: number];

/** The starts and ends of runs in the audit trail. A release without the table reads as having none. */
export class LiveAudit {
	readonly history: History;
	/** The trail can be long, so it is searched for open runs once, and then only from where it ended. */
	#open?: {readonly basis: string; readonly upTo: number; readonly runs: readonly OpenRun[]};

	constructor(private readonly database: ReadOnlyDatabase) {
		this.history = new History(database, 'audit_events');
	}

	run(runId: string): AuditedRun | undefined {
		const rows = this.#runs<[string, number]>('status, occurred_at', 'run_id = ? ORDER BY sequence', runId);
		const [status, endedAt] = rows.findLast(([other]) => other !== 'started') ?? [];
		return rows.length > 0 ? {startedAt: rows.find(([other]) => other === 'started')?.[1], status, endedAt} : undefined;
	}

	runsStarted(from: number, to: number): RunStart[] {
		const clause = `occurred_at BETWEEN ? AND ? AND +status = 'started' ORDER BY occurred_at`;
		const columns = 'run_id, agent_id, session_key, session_id, occurred_at';
		return this.#runs<[string, string, string, string | null, number]>(columns, clause, from, to).map(
			([runId, agentId, key, sessionId, at]) => ({runId, agentId, key, sessionId, at}),
		);
	}

	/** How a session's latest runs ended, newest first. */
	endings(key: string, since: number, limit: number): string[] {
		const clause = `session_key = ? AND +status != 'started' AND +occurred_at >= ? ORDER BY sequence DESC LIMIT ?`;
		return this.#runs<[string]>('status', clause, key, since, limit).flat();
	}

	/** The start of each session's latest run, if it began after a time and has not ended. By session id, or else by key. */
	openRunsSince(at: number): ReadonlyMap<string, number> {
		const upTo = this.history.end.read('rowid');
		const basis = `${at} ${this.history.losses.read('count')}`;
		const known = this.#open?.basis === basis ? this.#open : undefined;
		const began = this.#runs<OpenRun>(
			'ifnull(session_id, session_key), run_id, max(occurred_at)',
			`sequence > ? AND +occurred_at > ? AND +status = 'started' GROUP BY 1`,
			known?.upTo ?? 0,
			at,
		);
		const latest = [...new Map([...(known?.runs ?? []), ...began].map(run => [run[0], run])).values()];
		const runIds = JSON.stringify(latest.map(([, runId]) => runId));
		const clause = `run_id IN (SELECT value FROM json_each(?)) AND +status != 'started'`;
		const ended = new Set(this.#runs<[string]>('run_id', clause, runIds).flat());
		this.#open = {basis, upTo, runs: latest.filter(([, runId]) => !ended.has(runId))};
		return new Map(this.#open.runs.map(([sessionId, , startedAt]) => [sessionId, startedAt]));
	}

	/** A plus before a column keeps SQLite from choosing that column's index. */
	#runs<Row extends unknown[]>(columns: string, clause: string, ...values: unknown[]): Row[] {
		const where = `WHERE +sequence <= ? AND +kind = 'agent_run' AND ${clause}`;
		return this.database.from<Row>('audit_events', columns, where, this.history.limit(), ...values);
	}
}
