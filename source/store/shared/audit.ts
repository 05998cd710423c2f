import {routingId} from '../../model/channels/stored-chat.js';
import type {ChatRecord} from '../../model/chat-records.js';
import {sessionIdentity, type Session} from '../../model/session.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type Row = [agentId: string, key: string, sessionId: string, occurredAt: number];

const rowsSql = `SELECT agent_id, session_key, session_id, max(occurred_at) FROM audit_events
	WHERE sequence > ? AND session_key IS NOT NULL AND session_id IS NOT NULL GROUP BY 1, 2, 3`;

/**
 * The run records of 2026.7, which are its only trace of earlier DM senders: a run in a shared session is recorded
 * with that session's id under a key that names the sender, although no such session exists.
 */
export class AuditTrail {
	readonly #keysBySessionId = new Map<string, Map<string, number>>();
	readonly #sessionIdsByKey = new Map<string, Set<string>>();
	#lastSequence = 0;
	#firstSequence: unknown;
	#isUsed = false;

	constructor(private readonly database: () => ReadOnlyDatabase | undefined) {}

	sessionIdsOf(agentId: string, key: string): string[] {
		this.#catchUp();
		return [...(this.#sessionIdsByKey.get(sessionIdentity(agentId, key)) ?? [])];
	}

	chats({agentId, key, sessionId = '', formerSessionIds = [], sessionStartedAt = 0}: Session): ChatRecord[] {
		const sessionIds = new Set([sessionId, ...formerSessionIds, ...this.sessionIdsOf(agentId, key)]);
		// A row that is itself keyed by account and sender shares its audit key with that sender's runs elsewhere.
		if (/^agent:[^:]+:[^:]+:[^:]+:direct:/.test(key)) return [];
		return [...sessionIds].flatMap(id =>
			[...(this.#keysBySessionId.get(id) ?? [])].flatMap(([auditKey, lastAt]) => {
				const [, channel, accountId, sender] = /^agent:[^:]+:([^:]+):([^:]+):direct:(.+)$/s.exec(auditKey) ?? [];
				if (!channel || !accountId || !sender) return [];
				const peer = {kind: 'direct', id: routingId(channel, sender)} as const;
				return {
					channel,
					accountId,
					peer,
					lastAt,
					inContext: id === sessionId && lastAt >= sessionStartedAt,
					caseLost: true,
				};
			}),
		);
	}

	/** Forgets the rows that have been pruned, and gives a value that changes when the trail does. */
	reread(): unknown {
		const database = this.database();
		if (!this.#isUsed || !database?.hasTable('audit_events')) return undefined;
		const first = database.value('SELECT min(sequence) FROM audit_events');
		if (first !== this.#firstSequence) this.#forget();
		this.#firstSequence = first;
		return [first, database.value('SELECT max(sequence) FROM audit_events')];
	}

	#forget(): void {
		this.#keysBySessionId.clear();
		this.#sessionIdsByKey.clear();
		this.#lastSequence = 0;
	}

	#catchUp(): void {
		this.#isUsed = true;
		const database = this.database();
		if (!database?.hasTable('audit_events')) return this.#forget();
		const newest = Number(database.value('SELECT max(sequence) FROM audit_events'));
		if (newest === this.#lastSequence) return;
		if (newest < this.#lastSequence) this.#forget();
		for (const [agentId, key, sessionId, at] of database.tuples<Row>(rowsSql, this.#lastSequence)) {
			const keys = this.#keysBySessionId.get(sessionId) ?? new Map<string, number>();
			this.#keysBySessionId.set(sessionId, keys.set(key, at));
			const identity = sessionIdentity(agentId, key);
			this.#sessionIdsByKey.set(identity, (this.#sessionIdsByKey.get(identity) ?? new Set<string>()).add(sessionId));
		}
		this.#lastSequence = newest;
	}
}
