import {isDeepStrictEqual} from 'node:util';
import type {RowChange} from '../../model/observe.js';
import type {Session} from '../../model/session.js';

/** One agent's rows as last read. An unchanged row keeps its identity, so work done on it can be reused. */
export class SessionTable {
	readonly rows = new Map<string, Session>();
	/** Keys whose entry is not a JSON object. */
	readonly damaged = new Set<string>();
	#changes: RowChange[] = [];

	constructor(readonly agentId: string) {}

	/** With no session, the key's entry is damaged. */
	put(key: string, after: Session | undefined): void {
		if (!after) {
			this.remove(key);
			this.damaged.add(key);
			return;
		}
		this.damaged.delete(key);
		const before = this.rows.get(key);
		if (before && isDeepStrictEqual(before, after)) return;
		this.rows.set(key, after);
		this.#changes.push({before, after});
	}

	remove(key: string): void {
		const before = this.rows.get(key);
		this.damaged.delete(key);
		if (this.rows.delete(key)) this.#changes.push({before});
	}

	keepOnly(isKept: (key: string) => boolean): void {
		for (const key of [...this.rows.keys(), ...this.damaged]) {
			if (!isKept(key)) this.remove(key);
		}
	}

	takeChanges(): RowChange[] {
		const changes = this.#changes;
		this.#changes = [];
		return changes;
	}
}
