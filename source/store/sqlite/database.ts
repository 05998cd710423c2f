import type Sqlite from 'better-sqlite3';
import {codeOf} from '../../util/failure.js';
import {quietly} from '../files/file-system.js';
import {readSteadily, unsteady, Unsteady} from '../files/steady-read.js';
import {unreadable} from '../problems.js';
import {inspectDatabase, openDatabase, type Access} from './access.js';

const looksDamaged = (error: unknown) =>
	/^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ|READONLY_ROLLBACK)/.test(codeOf(error) ?? '');

/**
 * A SQLite file that someone else owns. Every read is one finished statement, so no transaction outlives a call
 * and the gateway can always checkpoint.
 */
export class ReadOnlyDatabase {
	#access?: Access;
	#dataVersion: unknown;
	#schemaVersion: unknown;
	readonly #statements = new Map<string, Sqlite.Statement>();
	readonly #columns = new Map<string, readonly string[]>();

	/** `patience` is how long a read may wait for a lock, or for a write to end. */
	constructor(
		readonly path: string,
		readonly patience: number,
	) {}

	/** Opens or reopens the file as needed, and says whether anything may have changed since the last call. */
	poll(): boolean {
		if (this.#access && this.#access.identity !== quietly(() => inspectDatabase(this.path).identity)) this.close();
		const version = this.value('PRAGMA data_version');
		if (version === this.#dataVersion) return false;
		this.#dataVersion = version;
		const schemaVersion = this.value('PRAGMA schema_version');
		if (schemaVersion !== this.#schemaVersion) this.#columns.clear();
		this.#schemaVersion = schemaVersion;
		return true;
	}

	all<Row>(sql: string, ...values: unknown[]): Row[] {
		return this.#run(sql, statement => statement.all(...values) as Row[]);
	}

	/** Rows as arrays, which is the faster form for many of them. */
	tuples<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
		return this.#run(sql, statement => statement.raw().all(...values) as Row[]);
	}

	/** Tuples from a table that some releases lack, which then reads as empty. */
	from<Row extends unknown[]>(table: string, columns: string, clause = '', ...values: unknown[]): Row[] {
		return this.hasTable(table) ? this.tuples<Row>(`SELECT ${columns} FROM ${table} ${clause}`, ...values) : [];
	}

	/** The same as objects. */
	rowsFrom<Row>(table: string, columns: string, clause = ''): Row[] {
		return this.hasTable(table) ? this.all<Row>(`SELECT ${columns} FROM ${table} ${clause}`) : [];
	}

	value(sql: string, ...values: unknown[]): unknown {
		return this.#run(sql, statement => statement.pluck().get(...values));
	}

	/** Empty for a table that does not exist. */
	columnsOf(table: string): readonly string[] {
		const columns =
			this.#columns.get(table) ?? this.tuples<[string]>('SELECT name FROM pragma_table_info(?)', table).flat();
		this.#columns.set(table, columns);
		return columns;
	}

	hasTable(table: string): boolean {
		return this.columnsOf(table).length > 0;
	}

	close(): void {
		this.#access?.connection.close();
		this.#access = undefined;
		this.#dataVersion = undefined;
		this.#schemaVersion = undefined;
		this.#statements.clear();
	}

	#run<T>(sql: string, read: (statement: Sqlite.Statement) => T): T {
		try {
			return readSteadily(this.path, this.patience, waited => this.#attempt(sql, read, waited));
		} catch (error) {
			throw unreadable(this.path, error, /\bFROM ([a-z]+_\w+)/.exec(sql)?.[1]);
		}
	}

	#attempt<T>(sql: string, read: (statement: Sqlite.Statement) => T, waited: number): T {
		try {
			const {connection, checked} = (this.#access ??= openDatabase(inspectDatabase(this.path), waited, this.patience));
			return checked(() => {
				const statement = this.#statements.get(sql) ?? connection.prepare(sql);
				this.#statements.set(sql, statement);
				return read(statement);
			});
		} catch (error) {
			if (!(error instanceof Unsteady) && !looksDamaged(error)) throw error;
			// The connection's cache may hold pages of two different states.
			this.close();
			throw error instanceof Unsteady ? error : unsteady(error);
		}
	}
}
