import path from 'node:path';
import type {Session} from '../../model/session.js';
import {messageOf} from '../../util/failure.js';
import type {Task} from '../../util/task.js';
import {count} from '../../util/values.js';
import {fingerprintOf, realPath, refuseBrokenLink, statOf} from '../files/file-system.js';
import type {StorePlace} from '../install/discover.js';
import {storeProblem} from '../problems.js';
import {ReadOnlyDatabase} from '../sqlite/database.js';
import type {Backend, BackendOptions, StoreQueries} from './backend.js';
import {JsonStore} from './json-store.js';
import {bytesOf, filesIn, sessionFiles} from './session-files.js';
import {SessionTable} from './session-table.js';
import {SqliteStore} from './sqlite-store.js';
import type {Problem} from '../../model/problem.js';

/** An agent's store as analysis sees it. */
export type Store = {
	readonly agentId: string;
	readonly place: StorePlace;
	/** Where its database is or would be, with links resolved. */
	readonly realSqlitePath: string;
	/** Unset while the agent has no store, or one that cannot be opened. */
	readonly queries: StoreQueries | undefined;
	readonly problems: readonly Problem[];
	get(key: string): Session | undefined;
};

export type OpenOptions = BackendOptions & {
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
	needsRescan = false;
	/** Whether it has been written since every row was last compared in full. */
	isWritten = false;
	commits = 0;
	#backend?: Backend;
	#failure?: {readonly problem: Problem; readonly files: string; readonly at: number};
	#openedWith = '';

	constructor(
		readonly place: StorePlace,
		private readonly options: OpenOptions,
	) {
		this.agentId = place.agentId;
		this.table = new SessionTable(place.agentId, options.hide);
	}

	get realSqlitePath(): string {
		return realPath(this.place.sqlitePath);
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
	readRecent(): boolean {
		const failure = this.#failure;
		if (failure?.files === this.#files() && Date.now() - failure.at < retryAfter) return false;
		try {
			const isDropped = this.#dropIfGone();
			const wasOpen = this.#backend !== undefined;
			this.#choose();
			const sign = this.#backend?.readRecent() ?? 'none';
			this.commits += Number(sign !== 'none');
			this.needsRescan ||= sign !== 'none';
			this.isWritten ||= sign !== 'none' && wasOpen;
			this.isLoaded ||= !this.needsRescan;
			this.#failure = undefined;
			return sign === 'change' || isDropped || failure !== undefined;
		} catch (error) {
			this.#fail(error);
			return this.#failure?.problem.message !== failure?.problem.message;
		}
	}

	*rescan(inFull: boolean): Task<void> {
		this.needsRescan = false;
		if (inFull) this.isWritten = false;
		try {
			const backend = this.#backend;
			// The store can be deleted or replaced between two slices.
			for (const task = backend?.rescan(inFull); task && backend === this.#backend && !task.next().done;) yield;
			this.isLoaded ||= backend === this.#backend;
		} catch (error) {
			this.#fail(error);
		}
	}

	/** Changes with anything that is read besides the rows, including files that no commit announces. */
	*filesStamp(): Task<string> {
		const other = () => ({kind: 'other', usedBy: []}) as const;
		const folder = path.dirname(this.place.jsonPath);
		try {
			const files = [
				...(yield* sessionFiles(folder, () => [], other)),
				...(yield* filesIn(path.join(folder, 'cold'), other)),
			];
			const times = files.reduce((sum, file) => sum + (file.modifiedAt % 1e9), 0);
			return [this.queries ? this.#backend?.stamp() : this.#files(), files.length, bytesOf(files), times].join();
		} catch (error) {
			return messageOf(error);
		}
	}

	close(): void {
		this.#backend?.close();
	}

	/** A store that was deleted has no sessions, as it would for a reader that started now. */
	#dropIfGone(): boolean {
		const backend = this.#backend;
		if (!backend) return false;
		const isDowngraded = backend.format === 'sqlite' && this.options.prefersJson() && statOf(this.place.jsonPath);
		if (statOf(backend.path) && !isDowngraded) return false;
		backend.close();
		this.#backend = undefined;
		this.#openedWith = '';
		this.table.keepOnly(() => false);
		return true;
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
		this.needsRescan = false;
		this.close();
	}

	#choose(): void {
		const {sqlitePath, jsonPath} = this.place;
		const {patience, prefersJson, admit} = this.options;
		if (this.#backend?.format === 'sqlite') return admit(sqlitePath);
		const [hasJson, hasDatabase] = [jsonPath, sqlitePath].map(file => statOf(file) !== undefined);
		if (!hasJson && !hasDatabase) for (const file of [sqlitePath, jsonPath]) refuseBrokenLink(file);
		admit(hasJson && !hasDatabase ? jsonPath : sqlitePath);

		const databaseFiles = fingerprintOf(sqlitePath) + fingerprintOf(`${sqlitePath}-wal`);
		if (hasDatabase && !(hasJson && prefersJson()) && databaseFiles !== this.#openedWith) {
			const database = new ReadOnlyDatabase(sqlitePath, patience);
			try {
				database.poll();
				// A newer schema without the table is opened too, so that it fails with its cause instead of looking empty.
				if (database.hasTable('session_nodes') || Number(database.value('PRAGMA user_version')) >= firstSessionSchema) {
					this.table.keepOnly(() => false);
					this.isLoaded = false;
					this.#backend = new SqliteStore(database, this.table, jsonPath, this.options);
					return;
				}
			} finally {
				database.close();
			}
			this.#openedWith = databaseFiles;
		}
		if (hasJson) {
			admit(jsonPath);
			this.#backend ??= new JsonStore(jsonPath, this.table, this.options);
		}
	}
}
