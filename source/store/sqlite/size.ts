import {Input} from '../../util/inputs.js';
import type {Task} from '../../util/task.js';
import {mebibyte} from '../../util/units.js';
import {statOf} from '../files/file-system.js';
import type {ReadOnlyDatabase} from './database.js';

export type TableSize = {readonly name: string; readonly bytes: number};

export type DatabaseSize = {readonly bytes: number; readonly walBytes: number; readonly freeShare: number};

const rowsPerSlice = 500;
/** The tables of a large database are measured again only once its pages in use have changed by this share. */
const notableChange = 0.05;
const manyPages = 10_000;

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

function* bytesIn(database: ReadOnlyDatabase, table: string, hasRowid: boolean): Task<number> {
	const lengths = database.columnsOf(table).map(column => `ifnull(octet_length(${quoted(column)}), 0)`);
	if (!hasRowid) return Number(database.value(`SELECT total(${lengths.join(' + ')}) FROM ${quoted(table)}`));
	// A rowid can be too large for a number, so it travels as text.
	const sql = `SELECT CAST(max(id) AS TEXT), total(bytes) FROM (SELECT _rowid_ AS id, ${lengths.join(' + ')} AS bytes
		FROM ${quoted(table)} WHERE _rowid_ > CAST(? AS INTEGER) ORDER BY _rowid_ LIMIT ${rowsPerSlice})`;
	let total = 0;
	for (let after: string | null = '-1'; after !== null;) {
		const [last, bytes]: [string | null, number] = database.tuples<[string | null, number]>(sql, after)[0] ?? [null, 0];
		total += bytes;
		after = last;
		yield;
	}
	return total;
}

/** How large a database and its tables are. */
export class LiveSize {
	#roughSize?: string;
	#measured?: {readonly usedPages: number; readonly sizes: readonly TableSize[]};

	constructor(
		private readonly database: ReadOnlyDatabase,
		readonly revisions = new Input<{disk: number}>(),
	) {}

	/** Raises the revision if the size has changed notably. The log grows with every commit, up to about 4 MiB. */
	measure(): void {
		const {bytes, walBytes} = this.ofFiles();
		const rough = [
			Math.ceil(bytes / mebibyte),
			Math.floor(walBytes / mebibyte / 5),
			Math.round(this.#freePages() / 16),
		].join();
		if (rough !== (this.#roughSize ?? rough)) this.revisions.bump('disk');
		this.#roughSize = rough;
	}

	ofFiles(): DatabaseSize {
		const {path} = this.database;
		this.revisions.requireUnchanged('disk');
		const freeShare = this.#freePages() / Number(this.database.value('PRAGMA page_count'));
		return {bytes: statOf(path)?.size ?? 0, walBytes: statOf(`${path}-wal`)?.size ?? 0, freeShare};
	}

	/** The size of the values in each table, largest first. It walks the whole file, and reads only lengths. */
	*ofTables(): Task<readonly TableSize[]> {
		const {database} = this;
		this.revisions.requireUnchanged('disk');
		const usedPages = Number(database.value('PRAGMA page_count')) - this.#freePages();
		const last = usedPages > manyPages ? this.#measured : undefined;
		if (last && Math.abs(usedPages - last.usedPages) < notableChange * usedPages) return last.sizes;
		const sizes: TableSize[] = [];
		const sql = `SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'shadow')`;
		for (const [name, withoutRowid] of database.tuples<[string, number]>(sql))
			sizes.push({name, bytes: yield* bytesIn(database, name, withoutRowid === 0)});
		this.#measured = {usedPages, sizes: sizes.sort((a, b) => b.bytes - a.bytes)};
		return sizes;
	}

	#freePages(): number {
		return Number(this.database.value('PRAGMA freelist_count'));
	}
}
