import path from 'node:path';
import type {Session} from '../../model/session.js';
import type {Task} from '../../util/task.js';
import {count} from '../../util/values.js';
import {fingerprintOf, quietly, realPath, refuseBrokenLink, statOf} from '../files/file-system.js';
import type {StorePlace} from '../install/discover.js';
import {storeProblem} from '../problems.js';
import {ReadOnlyDatabase} from '../sqlite/database.js';
import type {Backend, BackendParts, LiveStore} from './backend.js';
import {JsonStore} from './json-store.js';
import {SessionTable} from './session-table.js';
import {SqliteStore} from './sqlite-store.js';
import type {Problem} from '../../model/problem.js';
import {Input, type AnyInput, type Frozen, type Moment} from '../../util/inputs.js';
import {SessionFolder} from './session-folder.js';

type StoreState = {
	/** Where its database is or would be, with links resolved. */
	readonly realSqlitePath: string;
	/** Unset while the agent has no store, or one that cannot be opened. */
	readonly live: LiveStore | undefined;
	readonly problems: readonly Problem[];
};

/** An agent's store in a snapshot. */
export type Store = StoreState & {
	readonly agentId: string;
	readonly place: StorePlace;
	/** The keys of a JSON store, in the file's order. */
	readonly keyOrder: readonly string[] | undefined;
	get(key: string): Session | undefined;
};

export type OpenOptions = Omit<BackendParts, 'table' | 'folder'> & {
	/** The gateway that last started here keeps its sessions in JSON, whatever else lies about. */
	readonly prefersJson: () => boolean;
	readonly admit: (file: string) => void;
	/** The store stays open, so the revisions of its transcripts and files are needed. */
	readonly follows: boolean;
};

/** Agent databases have held sessions since this schema. Before it they held only memory and logins. */
const firstSessionSchema = 10;
const retryAfter = 1000;

/** Picks the format, follows the files as they change, and turns failures into problems. */
export class AgentStore {
	readonly agentId: string;
	readonly table: SessionTable;
	readonly folder: SessionFolder;
	/** The folders that hold its files. */
	readonly folders: readonly string[];
	readonly inputs: readonly AnyInput[];
	/** Whether every row has been read once. */
	isLoaded = false;
	needsRescan = false;
	commits = 0;
	readonly #state = new Input<StoreState>();
	/** Whether it has been written since everything in it was last compared in full. */
	#isWritten = false;
	#backend?: Backend;
	#failure?: {readonly problem: Problem; readonly files: string; readonly at: number};
	#openedWith = '';
	/** All that the sizes on disk follow from, as of the last comparison. */
	#contents: readonly Frozen[] = [];

	constructor(
		readonly place: StorePlace,
		private readonly options: OpenOptions,
	) {
		this.agentId = place.agentId;
		const table = (this.table = new SessionTable(place.agentId, options.hide));
		const folder = (this.folder = new SessionFolder(path.dirname(place.jsonPath)));
		this.folders = [path.dirname(place.sqlitePath), folder.path];
		this.inputs = [this.#state, table.whole, table.sizes, folder.archives, ...this.#contentInputs];
	}

	get backend(): Backend | undefined {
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

	/** Comes before a snapshot is taken. */
	publish(): void {
		this.#state.set('live', this.backend);
		this.#state.update({problems: this.problems});
	}

	at(moment: Moment): Store {
		const [{agentId, place, table}, state] = [this, this.#state];
		return {
			agentId,
			place,
			get: key => table.rows.read(key, moment),
			get keyOrder() {
				return table.whole.read('keyOrder', moment);
			},
			get realSqlitePath() {
				return state.read('realSqlitePath', moment);
			},
			get live() {
				return state.read('live', moment);
			},
			get problems() {
				return state.read('problems', moment);
			},
		};
	}

	version(): ReturnType<SqliteStore['version']> | undefined {
		return this.#backend instanceof SqliteStore && !this.#failure ? this.#backend.version() : undefined;
	}

	/** Takes in the likeliest changes at once, and says whether there were any. */
	poll(): boolean {
		const failure = this.#failure;
		if (failure?.files === this.#files() && Date.now() - failure.at < retryAfter) return false;
		try {
			const isDropped = this.#dropIfGone();
			const wasOpen = this.#backend !== undefined;
			if (!wasOpen) this.#state.set('realSqlitePath', realPath(this.place.sqlitePath));
			this.#choose();
			const result = this.#backend?.poll() ?? 'none';
			// A folder that cannot be listed fails whoever reads from it.
			quietly(() => this.folder.poll());
			this.commits += Number(result !== 'none');
			this.needsRescan ||= result !== 'none';
			this.#isWritten ||= result !== 'none' && wasOpen;
			this.isLoaded ||= !this.needsRescan;
			this.#failure = undefined;
			return result === 'change' || isDropped || failure !== undefined;
		} catch (error) {
			this.#fail(error);
			return this.#failure?.problem.message !== failure?.problem.message;
		}
	}

	/** Finishes what `poll` began. A rereading also looks for the changes that a poll cannot see. */
	*rescan(isReread: boolean): Task<void> {
		const backend = this.backend;
		if (!backend || !(this.needsRescan || isReread)) return;
		try {
			// The store can be deleted or replaced between two slices.
			for (const task = this.#rescan(backend, isReread); backend === this.#backend && !task.next().done;) yield;
			this.isLoaded ||= backend === this.#backend;
		} catch (error) {
			this.#fail(error);
		}
	}

	close(): void {
		this.#backend?.close();
	}

	get #contentInputs(): AnyInput[] {
		const {table, folder} = this;
		return [table.rows, table.appended, table.rewritten, folder.sizes, folder.rewritten];
	}

	*#rescan(backend: Backend, isReread: boolean): Task<void> {
		const [needsRescan, inFull] = [this.needsRescan, isReread && this.#isWritten];
		this.needsRescan = false;
		if (inFull) this.#isWritten = false;
		if (needsRescan || inFull) yield* backend.rescan(inFull);
		if (!this.options.follows || (this.isLoaded && !isReread)) return;
		if (backend.compareHistories && (inFull || !this.isLoaded)) yield* backend.compareHistories();
		yield* this.folder.noticeAll();
		// Sizes take long to measure, so they are brought up to date here and not after each write.
		const contents = this.#contentInputs.map(input => input.freeze());
		if (contents.some((frozen, index) => frozen !== this.#contents[index])) this.table.sizes.bump('disk');
		this.#contents = contents;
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
		this.table.clear();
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
		const parts = {...this.options, table: this.table, folder: this.folder};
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
					this.table.clear();
					this.isLoaded = false;
					this.#backend = new SqliteStore(database, jsonPath, parts);
					return;
				}
			} finally {
				database.close();
			}
			this.#openedWith = databaseFiles;
		}
		if (hasJson) {
			admit(jsonPath);
			this.#backend ??= new JsonStore(jsonPath, parts);
		}
	}
}
