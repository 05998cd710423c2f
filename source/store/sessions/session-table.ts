import {isDeepStrictEqual} from 'node:util';
import type {RowChange} from '../../model/observe.js';
import type {Session} from '../../model/session.js';
import type {HideSecrets} from '../../model/secrets.js';
import {troubleWithoutSecrets} from '../../model/session-trouble.js';

/** One agent's rows as last read. An unchanged row keeps its identity, so work done on it can be reused. */
export class SessionTable {
	readonly rows = new Map<string, Session>();
	/** Keys whose entry is not a JSON object. */
	readonly damaged = new Set<string>();
	#changes: RowChange[] = [];

	constructor(
		readonly agentId: string,
		private readonly hide: HideSecrets,
	) {}

	/** With no session, the key's entry is damaged. */
	put(key: string, read: Session | undefined): void {
		if (!read) {
			this.remove(key);
			this.damaged.add(key);
			return;
		}
		this.damaged.delete(key);
		const after = read.trouble ? {...read, trouble: troubleWithoutSecrets(read.trouble, this.hide)} : read;
		const before = this.rows.get(key);
		if (before && isDeepStrictEqual(before, after)) return;
		this.rows.set(key, after);
		this.#changes.push({before, after});
	}

	/** For when more secrets are known than when the rows were read. */
	hideAgain(): void {
		for (const [key, row] of this.rows) if (row.trouble) this.put(key, row);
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
