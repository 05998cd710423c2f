import type {Task} from '../../util/task.js';
import {mebibyte} from '../../util/units.js';
import {quietly, statOf} from '../files/file-system.js';
import type {ReadOnlyDatabase} from './database.js';

export type TableSize = {readonly name: string; readonly bytes: number};

export type DatabaseHealth = {
	readonly bytes: number;
	readonly walBytes: number;
	readonly freeShare: number;
	/** The size of the values in each table, largest first. It walks the whole file, and reads only lengths. */
	readonly tableSizes: () => Task<readonly TableSize[]>;
};

const rowsPerSlice = 500;
/** Sizes are measured again once the pages in use have changed by this share. */
const notableChange = 0.05;

const measured = new WeakMap<ReadOnlyDatabase, {readonly usedPages: number; readonly sizes: readonly TableSize[]}>();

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

function* tableSizes(database: ReadOnlyDatabase, usedPages: number): Task<readonly TableSize[]> {
	const last = measured.get(database);
	if (last && Math.abs(usedPages - last.usedPages) < notableChange * usedPages) return last.sizes;
	const sizes: TableSize[] = [];
	const sql = `SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'shadow')`;
	for (const [name, withoutRowid] of database.tuples<[string, number]>(sql))
		sizes.push({name, bytes: yield* bytesIn(database, name, withoutRowid === 0)});
	measured.set(database, {usedPages, sizes: sizes.sort((a, b) => b.bytes - a.bytes)});
	return sizes;
}

export function healthOf(database: ReadOnlyDatabase): DatabaseHealth {
	const pages = Number(database.value('PRAGMA page_count'));
	const freePages = Number(database.value('PRAGMA freelist_count'));
	return {
		bytes: statOf(database.path)?.size ?? 0,
		walBytes: statOf(`${database.path}-wal`)?.size ?? 0,
		freeShare: freePages / pages,
		tableSizes: () => tableSizes(database, pages - freePages),
	};
}

/** Every commit grows the log by a page until it is checkpointed at about 4 MiB, and that changes no answer. */
export function roughSizeOf(file: string): string {
	const sizeOf = (name: string) => (quietly(() => statOf(name))?.size ?? 0) / mebibyte;
	return `${Math.ceil(sizeOf(file))} ${Math.floor(sizeOf(`${file}-wal`) / 5)}`;
}
