import {Input} from '../../util/inputs.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

/** The revisions of a table whose rows are only appended and deleted: where it ends, and how often it has lost rows. */
export class History {
	readonly end = new Input<{rowid: number}>(true);
	readonly losses = new Input<{count: number}>();
	/** How many rows it should have up to its end. Unset until they are first counted. */
	#rows?: number;

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly table: string,
	) {}

	/** The last rowid that a live read may use. It records that the read depends on the table. */
	limit(): number {
		this.losses.requireUnchanged();
		this.end.track();
		return this.end.limit('rowid');
	}

	/** Finds the new end. */
	poll(): void {
		const before = this.end.latest.get('rowid') ?? 0;
		const end = this.#number('max(rowid)');
		this.end.set('rowid', end);
		if (this.#rows === undefined || end === before) return;
		if (end < before) this.recount();
		else this.#rows += this.#number('count(*)', 'WHERE rowid > ? AND rowid <= ?', before, end);
	}

	/** Finds out whether rows were deleted, which costs a walk through an index. */
	recount(): void {
		const later = `(SELECT count(*) FROM ${this.table} WHERE rowid > ?)`;
		const rows = this.#number(`count(*) - ${later}`, '', this.end.latest.get('rowid') ?? 0);
		if (rows !== (this.#rows ?? rows)) this.losses.bump('count');
		this.#rows = rows;
	}

	#number(expression: string, clause = '', ...values: number[]): number {
		return this.database.from<[number | null]>(this.table, expression, clause, ...values)[0]?.[0] ?? 0;
	}
}
