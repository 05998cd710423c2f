import {mostIncognitoKeys, type Incognito} from '../../model/connection.js';
import {asRecord, asText, type Json} from '../../util/values.js';
import type {Login} from '../login.js';
import {listSessions} from './runs.js';

const marker = ':incognito-';

/** Incognito sessions live in the gateway's memory. Only their keys are ever kept. */
export class IncognitoWatch {
	#seen?: {readonly since: number; readonly keys: Set<string>};

	constructor(
		private readonly login: Login,
		private readonly maySubscribe: () => boolean,
	) {}

	get isSubscribed(): boolean {
		return this.#seen !== undefined;
	}

	async ask(): Promise<Incognito> {
		const {login} = this;
		if (login.rules.incognito === 'none') return {basis: 'none'};
		if (login.rules.incognito === 'listed') {
			const rows = await listSessions(login, {search: marker, limit: mostIncognitoKeys});
			return {basis: 'listed', keys: rows.flatMap(row => (row.incognito === true && asText(row.key)) || []).sort()};
		}
		// A subscriber is sent every session's messages, so it takes the operator's word.
		if (!this.maySubscribe()) return {basis: 'unwatched'};
		if (!this.#seen) {
			const since = Date.now();
			await login.call('sessions.subscribe', {});
			this.#seen = {since, keys: new Set()};
		}
		return {basis: 'seen', since: this.#seen.since, keys: [...this.#seen.keys].sort()};
	}

	/** Whether the event changed the list. */
	hear({sessionKey, session, reason}: Json): boolean {
		const keys = this.#seen?.keys;
		const key = asText(sessionKey);
		if (!keys || !key || (asRecord(session).incognito !== true && !key.includes(marker))) return false;
		const {size} = keys;
		if (reason === 'delete') keys.delete(key);
		else if (size < mostIncognitoKeys) keys.add(key);
		return keys.size !== size;
	}
}
