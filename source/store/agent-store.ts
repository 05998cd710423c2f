import type {Session} from '../model/session.js';
import type {Task} from '../model/task.js';
import {count} from '../model/values.js';
import type {AuditTrail} from './audit.js';
import type {Backend, StoreQueries} from './backend.js';
import {ReadOnlyDatabase} from './database.js';
import type {StorePlace} from './discover.js';
import {fingerprintOf, refuseBrokenLink, statOf} from './files.js';
import {JsonStore} from './json-store.js';
import {storeProblem, type Problem} from './problems.js';
import {SessionTable} from './session-table.js';
import {SqliteStore} from './sqlite-store.js';

/** An agent's store as analysis sees it. */
export type Store = {
	readonly agentId: string;
	readonly place: StorePlace;
	/** Unset while the agent has no store, or one that cannot be opened. */
	readonly queries: StoreQueries | undefined;
	readonly problems: readonly Problem[];
	get(key: string): Session | undefined;
};

export type OpenOptions = {
	readonly lockWait: number;
	readonly audit: AuditTrail;
	/** The gateway that last started here keeps its sessions in JSON, whatever else lies about. */
	readonly prefersJson: () => boolean;
	readonly admit: (file: string) => void;
};

/** Agent databases have held sessions since this schema. Before it they held only memory and logins. */
const firstSessionSchema = 10;
const retryAfter = 1000;

/** Picks the format, follows the files as they change, and turns failures into problems. */
export class AgentStore implements Store {
	readonly agentId: string;
	readonly table: SessionTable;
	/** Whether every row has been read once. */
	isLoaded = false;
	needsSweep = false;
	#backend?: Backend;
	#failure?: {readonly problem: Problem; readonly files: string; readonly at: number};
	#openedWith = '';

	constructor(
		readonly place: StorePlace,
		private readonly options: OpenOptions,
	) {
		this.agentId = place.agentId;
		this.table = new SessionTable(place.agentId);
	}

	get queries(): StoreQueries | undefined {
		return this.#failure ? undefined : this.#backend;
	}

	get problems(): Problem[] {
		if (this.#failure) return [this.#failure.problem];
		const keys = [...this.table.damaged];
		if (keys.length === 0) return [];
		const file = this.#backend?.path ?? '';
		const message = `${count(keys.length, 'row')} in ${file} cannot be read, because the entry is not a JSON object: ${keys.slice(0, 5).join(', ')}. Run "openclaw doctor".`;
		return [{code: 'row-unreadable', agentId: this.agentId, path: file, message}];
	}

	get(key: string): Session | undefined {
		return this.table.rows.get(key);
	}

	version(): ReturnType<SqliteStore['version']> | undefined {
		return this.#backend instanceof SqliteStore && !this.#failure ? this.#backend.version() : undefined;
	}

	/** Says whether anything changed. */
	peek(): boolean {
		const failure = this.#failure;
		if (failure?.files === this.#files() && Date.now() - failure.at < retryAfter) return false;
		try {
			this.#choose();
			const changed = this.#backend?.peek() ?? false;
			this.needsSweep ||= changed;
			this.isLoaded ||= !this.needsSweep;
			this.#failure = undefined;
			return changed || failure !== undefined;
		} catch (error) {
			this.#fail(error);
			return this.#failure?.problem.message !== failure?.problem.message;
		}
	}

	*sweep(): Task<void> {
		this.needsSweep = false;
		try {
			if (this.#backend) yield* this.#backend.sweep();
			this.isLoaded = true;
		} catch (error) {
			this.#fail(error);
		}
	}

	close(): void {
		this.#backend?.close();
	}

	#files(): string {
		return [this.place.sqlitePath, `${this.place.sqlitePath}-wal`, this.place.jsonPath].map(fingerprintOf).join();
	}

	/** The last rows that were read stay listed beside the problem. */
	#fail(error: unknown): void {
		const {sqlitePath, jsonPath} = this.place;
		const file =
			this.#backend?.path ??
			(fingerprintOf(sqlitePath) === 'absent' && fingerprintOf(jsonPath) !== 'absent' ? jsonPath : sqlitePath);
		this.#failure = {problem: storeProblem(file, error, this.agentId), files: this.#files(), at: Date.now()};
		this.needsSweep = false;
		this.close();
	}

	#choose(): void {
		const {sqlitePath, jsonPath} = this.place;
		const {lockWait, audit, prefersJson, admit} = this.options;
		if (this.#backend?.format === 'sqlite') return admit(sqlitePath);
		const [hasJson, hasDatabase] = [jsonPath, sqlitePath].map(file => statOf(file) !== undefined);
		if (!hasJson && !hasDatabase) for (const file of [sqlitePath, jsonPath]) refuseBrokenLink(file);
		admit(hasJson && !hasDatabase ? jsonPath : sqlitePath);

		const databaseFiles = fingerprintOf(sqlitePath) + fingerprintOf(`${sqlitePath}-wal`);
		if (hasDatabase && !(hasJson && prefersJson()) && databaseFiles !== this.#openedWith) {
			const database = new ReadOnlyDatabase(sqlitePath, lockWait);
			try {
				database.poll();
				// A newer schema without the table is opened too, so that it fails with its cause instead of looking empty.
				if (database.hasTable('session_nodes') || Number(database.value('PRAGMA user_version')) >= firstSessionSchema) {
					this.table.keepOnly(() => false);
					this.isLoaded = false;
					this.#backend = new SqliteStore(database, this.table, jsonPath);
					return;
				}
			} finally {
				database.close();
			}
			this.#openedWith = databaseFiles;
		}
		if (hasJson) {
			admit(jsonPath);
			this.#backend ??= new JsonStore(jsonPath, this.table, audit);
		}
	}
}
