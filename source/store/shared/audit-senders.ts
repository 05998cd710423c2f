import {routingId} from '../../model/channels/stored-chat.js';
import type {ChatRecord} from '../../model/chat-records.js';
import {sessionIdentity, type Session} from '../../model/session.js';
import {Input} from '../../util/inputs.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import type {History} from './history.js';

type Row = [agentId: string, key: string, sessionId: string, occurredAt: number];

const rowsSql = `SELECT agent_id, session_key, session_id, max(occurred_at) FROM audit_events
	WHERE sequence > ? AND sequence <= ? AND session_key IS NOT NULL AND session_id IS NOT NULL GROUP BY 1, 2, 3`;

/**
 * The run records of 2026.7, which are its only trace of earlier DM senders: a run in a shared session is recorded
 * with that session's id under a key that names the sender, although no such session exists.
 */
export class AuditSenders {
	/** By session id, for the senders of that transcript. By agent and key, for the session ids of that key. */
	readonly revisions = new Input();
	readonly #keysBySessionId = new Map<string, Map<string, number>>();
	readonly #sessionIdsByKey = new Map<string, Set<string>>();
	/** Unset until the trail is first needed. */
	#read?: {readonly upTo: number; readonly losses: number};

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly history: History,
	) {}

	sessionIdsOf(agentId: string, key: string): string[] {
		const identity = sessionIdentity(agentId, key);
		this.history.losses.track();
		this.revisions.track(identity);
		if (!this.#read) this.#catchUp(false);
		return [...(this.#sessionIdsByKey.get(identity) ?? [])];
	}

	chats({agentId, key, sessionId = '', formerSessionIds = [], sessionStartedAt = 0}: Session): ChatRecord[] {
		const sessionIds = new Set([sessionId, ...formerSessionIds, ...this.sessionIdsOf(agentId, key)]);
		// A row that is itself keyed by account and sender shares its audit key with that sender's runs elsewhere.
		if (/^agent:[^:]+:[^:]+:[^:]+:direct:/.test(key)) return [];
		this.history.losses.requireUnchanged();
		for (const id of sessionIds) this.revisions.requireUnchanged(id);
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

	/** Reads the new rows, if the trail has been needed. */
	poll(): void {
		if (this.#read) this.#catchUp(true);
	}

	#catchUp(isNews: boolean): void {
		const upTo = this.history.end.latest.get('rowid') ?? 0;
		const losses = this.history.losses.latest.get('count') ?? 0;
		const after = this.#read?.losses === losses && this.#read.upTo <= upTo ? this.#read.upTo : 0;
		const rows = upTo > after ? this.database.tuples<Row>(rowsSql, after, upTo) : [];
		if (after === 0) for (const index of [this.#keysBySessionId, this.#sessionIdsByKey]) index.clear();
		for (const [agentId, key, sessionId, at] of rows) {
			const identity = sessionIdentity(agentId, key);
			const keys = this.#keysBySessionId.get(sessionId) ?? new Map<string, number>();
			const sessionIds = this.#sessionIdsByKey.get(identity) ?? new Set<string>();
			if (isNews) this.revisions.bump(sessionId);
			if (isNews && !sessionIds.has(sessionId)) this.revisions.bump(identity);
			this.#keysBySessionId.set(sessionId, keys.set(key, at));
			this.#sessionIdsByKey.set(identity, sessionIds.add(sessionId));
		}
		this.#read = {upTo, losses};
	}
}
