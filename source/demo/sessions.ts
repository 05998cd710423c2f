import {isIncognitoKey} from '../model/keys.js';
import {sessionIdentity, toSession, type Session} from '../model/session.js';
import type {Json} from '../util/values.js';
import type {Random} from './random.js';
import type {Entry, StateWriter} from './writer.js';

export type Address = {readonly agentId: string; readonly sessionKey: string};

/** The demo's session rows. An incognito one lives here and never reaches the writer. */
export class DemoSessions {
	readonly #rows = new Map<string, {readonly session: Session; readonly entry: Entry}>();

	constructor(
		private readonly writer: StateWriter,
		private readonly random: Random,
		private readonly clock: () => number,
	) {}

	all(): Session[] {
		return Array.from(this.#rows.values(), row => row.session);
	}

	get({agentId, sessionKey}: Address): Session | undefined {
		return this.#rows.get(sessionIdentity(agentId, sessionKey))?.session;
	}

	/** Changes a row, creating it with the header of its transcript if need be. */
	patch(address: Address, change: Json): Entry {
		const {agentId, sessionKey} = address;
		const now = this.clock();
		const old = this.#rows.get(sessionIdentity(agentId, sessionKey))?.entry;
		const base = old ?? {
			sessionId: this.random.uuid(),
			sessionStartedAt: now,
			createdAt: now,
			model: 'demo-1',
			contextTokens: 200_000,
			totalTokens: 3000,
		};
		const entry: Entry = {...base, updatedAt: now, ...change};
		const session = toSession(agentId, sessionKey, entry);
		this.#rows.set(session.id, {session, entry});
		if (!isIncognitoKey(sessionKey)) this.writer.putSession(agentId, sessionKey, entry);
		if (entry.sessionId !== old?.sessionId) this.record(address, {type: 'session'});
		return entry;
	}

	record(address: Address, event: Json): void {
		const sessionId = this.get(address)?.sessionId;
		if (sessionId && !isIncognitoKey(address.sessionKey))
			this.writer.appendTranscript(address.agentId, sessionId, this.clock(), event);
	}

	remove({agentId, sessionKey}: Address): void {
		this.#rows.delete(sessionIdentity(agentId, sessionKey));
		this.writer.deleteSession(agentId, sessionKey);
	}
}

export const addressOf = ({agentId, key}: Session): Address => ({agentId, sessionKey: key});
