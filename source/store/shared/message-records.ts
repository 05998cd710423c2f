import type {AuditedRun} from '../../model/messages/arrival.js';
import type {HideSecrets} from '../../model/secrets.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {Ingress} from './ingress.js';
import {TelegramCache} from './telegram-cache.js';

export type RunStart = {
	readonly runId: string;
	readonly agentId: string;
	readonly key: string;
	readonly sessionId: string | null;
	readonly at: number;
};

/** What the shared database keeps about messages and their runs. A table that a release lacks reads as empty. */
export class MessageRecords {
	readonly #ingress: Ingress;
	readonly #cache: TelegramCache;

	constructor(
		private readonly database: ReadOnlyDatabase,
		hide: HideSecrets,
	) {
		this.#ingress = new Ingress(database, hide);
		this.#cache = new TelegramCache(database);
	}

	get ingress(): Ingress | undefined {
		return this.database.hasTable('channel_ingress_events') ? this.#ingress : undefined;
	}

	get telegramCache(): TelegramCache | undefined {
		return this.database.hasTable('plugin_state_entries') ? this.#cache : undefined;
	}

	run(runId: string): AuditedRun | undefined {
		const rows = this.database.from<[string, number]>(
			'audit_events',
			'status, occurred_at',
			`WHERE run_id = ? AND +kind = 'agent_run' ORDER BY sequence`,
			runId,
		);
		const [status, endedAt] = rows.findLast(([other]) => other !== 'started') ?? [];
		return rows.length > 0 ? {startedAt: rows.find(([other]) => other === 'started')?.[1], status, endedAt} : undefined;
	}

	runsStarted(from: number, to: number): RunStart[] {
		const clause = `WHERE occurred_at BETWEEN ? AND ? AND +kind = 'agent_run' AND +status = 'started' ORDER BY occurred_at`;
		const columns = 'run_id, agent_id, session_key, session_id, occurred_at';
		return this.database
			.from<[string, string, string, string | null, number]>('audit_events', columns, clause, from, to)
			.map(([runId, agentId, key, sessionId, at]) => ({runId, agentId, key, sessionId, at}));
	}

	/** How a session's latest runs ended, newest first. */
	endings(key: string, since: number, limit: number): string[] {
		const clause = `WHERE session_key = ? AND +kind = 'agent_run' AND +status != 'started' AND +occurred_at >= ? ORDER BY sequence DESC LIMIT ?`;
		return this.database.from<[string]>('audit_events', 'status', clause, key, since, limit).flat();
	}

	/** A failed row is stripped of its session and target, so only its time is left. */
	hasLostDelivery(from: number, to: number): boolean {
		return (
			this.database.from(
				'delivery_queue_entries',
				'1',
				`WHERE status = 'failed' AND failed_at BETWEEN ? AND ? LIMIT 1`,
				from,
				to,
			).length > 0
		);
	}

	/** One of these changes when any of the records does. */
	readonly signs = [
		() => this.ingress?.stamp(),
		() => this.telegramCache?.stamp(),
		() => this.database.from('audit_events', 'max(sequence)'),
	];
}
