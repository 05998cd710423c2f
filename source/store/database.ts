import {pathToFileURL} from 'node:url';
import type Sqlite from 'better-sqlite3';
import {fingerprintOf, realPath, statOf} from './files.js';
import {unreadable} from './problems.js';
import {connect, type Connection} from './sqlite-binding.js';

/**
 * A SQLite file that someone else owns. Every read is one finished statement, so no transaction outlives a call
 * and the gateway can always checkpoint.
 */
export class ReadOnlyDatabase {
	#connection?: Connection;
	#openedAs = '';
	#dataVersion: unknown;
	readonly #statements = new Map<string, Sqlite.Statement>();
	readonly #columns = new Map<string, readonly string[]>();

	constructor(
		readonly path: string,
		private readonly lockWait: number,
	) {}

	/** Opens or reopens the file as needed, and says whether anything may have changed since the last call. */
	poll(): boolean {
		this.#open();
		const before = this.#dataVersion;
		this.#dataVersion = this.value('PRAGMA data_version');
		if (this.#dataVersion === before) return false;
		this.#columns.clear();
		return true;
	}

	all<Row>(sql: string, ...values: unknown[]): Row[] {
		return this.#run(sql, statement => statement.all(...values) as Row[]);
	}

	/** Rows as arrays, which is the faster form for many of them. */
	tuples<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
		return this.#run(sql, statement => statement.raw().all(...values) as Row[]);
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
		this.#connection?.close();
		this.#connection = undefined;
		this.#openedAs = '';
		this.#dataVersion = undefined;
		this.#statements.clear();
	}

	#open(): Connection {
		const {uri, identity} = this.#howToOpen();
		if (this.#connection && identity === this.#openedAs) return this.#connection;
		this.close();
		this.#connection = connect(uri, {readonly: true, fileMustExist: true, timeout: this.lockWait});
		// Most pages are read once, and the system caches the file anyway.
		this.#connection.pragma('cache_size = -1024');
		this.#openedAs = identity;
		return this.#connection;
	}

	#run<T>(sql: string, read: (statement: Sqlite.Statement) => T): T {
		try {
			const connection = this.#connection ?? this.#open();
			const statement = this.#statements.get(sql) ?? connection.prepare(sql);
			this.#statements.set(sql, statement);
			return read(statement);
		} catch (error) {
			throw unreadable(this.path, error);
		}
	}

	/**
	 * An ordinary read-only open creates `-wal` and `-shm` files, and the gateway cannot write through ones that
	 * another user made. So a store with no log to read is opened as immutable, which creates nothing.
	 */
	#howToOpen(): {uri: string; identity: string} {
		const file = realPath(this.path);
		const stats = statOf(file);
		if (!stats) throw new Error('the file was deleted or moved.');
		if (!stats.isFile()) throw new Error('it is not a regular file.');
		const [log, index, journal] = ['-wal', '-shm', '-journal'].map(suffix => statOf(file + suffix));
		if (stats.size === 0 && !log?.size)
			throw new Error('the file is empty, so it was truncated or is still being created.');
		const uri = pathToFileURL(file).href;
		if (!(log && index) && !log?.size && !journal?.size)
			return {uri: `${uri}?immutable=1`, identity: fingerprintOf(file)};
		const user = process.geteuid?.() ?? stats.uid;
		if (log?.size && !index && user !== 0 && user !== stats.uid) {
			throw new Error('reading its log would create a file that locks the owner out. Run clawloupe as its owner.');
		}
		// A file overwritten in place keeps its inode and its data version, so its own fingerprint counts here too.
		return {uri, identity: `shared ${fingerprintOf(file)} ${log?.ino ?? ''}`};
	}
}
