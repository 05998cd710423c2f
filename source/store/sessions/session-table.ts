import {isDeepStrictEqual} from 'node:util';
import type {RowChange} from '../../model/observe.js';
import type {HideSecrets} from '../../model/secrets.js';
import {troubleWithoutSecrets} from '../../model/session-trouble.js';
import type {Session} from '../../model/session.js';
import {Input} from '../../util/inputs.js';

/** One agent's rows as last read, with the revisions of what stays on disk. An unchanged row keeps its identity. */
export class SessionTable {
	readonly rows = new Input<Record<string, Session | undefined>>(true);
	/** By key. It rises when the session's transcript or its senders have been added to. */
	readonly appended = new Input(true);
	/** By key. It rises when they have changed in any other way, as by a deletion. */
	readonly rewritten = new Input();
	/** The revision of every size on disk. */
	readonly sizes = new Input<{disk: number}>();
	/** `keyOrder` is that of a `sessions.json`. */
	readonly whole = new Input<{lastEventRowid: number; keyOrder: readonly string[] | undefined}>();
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
		const before = this.rows.latest.get(key);
		if (before && isDeepStrictEqual(before, after)) return;
		this.rows.set(key, after);
		this.#changes.push({before, after});
	}

	/** For when more secrets are known than when the rows were read. */
	hideAgain(): void {
		for (const [key, row] of this.rows.latest) if (row.trouble) this.put(key, row);
	}

	remove(key: string): void {
		const before = this.rows.latest.get(key);
		this.damaged.delete(key);
		if (!before) return;
		this.rows.delete(key);
		this.rewritten.bump(key);
		this.sizes.bump('disk');
		this.#changes.push({before});
	}

	keepOnly(isKept: (key: string) => boolean): void {
		for (const key of [...this.rows.latest.keys(), ...this.damaged]) {
			if (!isKept(key)) this.remove(key);
		}
	}

	clear(): void {
		this.keepOnly(() => false);
		this.whole.set('keyOrder', undefined);
	}

	/** Comes before a live read of what is stored about one session, or about any. */
	trackHistory(key?: string): void {
		this.rewritten.requireUnchanged(key);
		this.appended.track(key);
		this.rows.track(key);
	}

	takeChanges(): RowChange[] {
		const changes = this.#changes;
		this.#changes = [];
		return changes;
	}
}
