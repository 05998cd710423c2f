import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {endOfArrivals} from '../../model/messages/arrival.js';
import {newestRules, rulesFor, type Rules} from '../../model/releases.js';
import type {RuntimeBinding} from '../../model/routing/runtime-bindings.js';
import type {Cursor} from '../../model/signals/cursor.js';
import {asNumber, asRecord, asText, parseRecord} from '../../util/values.js';
import {quietly, refuseBrokenLink, statOf} from '../files/file-system.js';
import {fromTable, storeProblem} from '../problems.js';
import {ReadOnlyDatabase} from '../sqlite/database.js';
import {healthOf, roughSizeOf, type DatabaseHealth} from '../sqlite/health.js';
import {AuditTrail} from './audit.js';
import {MessageRecords} from './message-records.js';
import {pairingInFiles, pairingInTables, type Pairing} from './pairing.js';
import {RunRecords} from './run-records.js';
import {readRuntimeBindings} from './runtime-bindings.js';
import {SignalLog} from './signal-log.js';
import {Failure, optional} from '../../util/failure.js';
import type {Problem} from '../../model/problem.js';
import type {HideSecrets} from '../../model/secrets.js';

/** What the shared database says. Only the tables named in this folder are read; its keys and tokens never are. */
export type SharedFacts = {
	readonly startedBy?: string;
	/** The schema is newer than that of `startedBy`: a later release ran its doctor, or failed to start. */
	readonly isMigratedSince?: boolean;
	readonly createdBy?: string;
	readonly lastBootAt?: number;
	readonly bootId?: string;
	readonly bootPid?: number;
	readonly lease?: {readonly expiresAt: number; readonly host?: string};
	readonly registry: ReadonlyArray<{readonly agentId: string; readonly path: string}>;
	readonly log?: SignalLog;
	readonly latestSequence: number;
	readonly records?: MessageRecords;
	readonly pairing?: Pairing;
	/** Changes when `records` or `pairing` do. */
	readonly messageStamp?: string;
	readonly runs?: RunRecords;
	/** Changes when `runs` do. */
	readonly runStamp?: string;
	readonly latestArrivalAt: number;
	readonly cursors: readonly Cursor[] | Failure;
	readonly runtimeBindings: readonly RuntimeBinding[] | Failure;
};

const nothing: SharedFacts = {registry: [], latestSequence: 0, latestArrivalAt: 0, cursors: [], runtimeBindings: []};

/** `state/openclaw.sqlite`. */
export class SharedStore {
	facts = nothing;
	/** If the whole database cannot be read, `facts` holds nothing. */
	problem?: Problem;
	commits = 0;
	readonly path: string;
	readonly audit = new AuditTrail(() => this.#readable);
	readonly #database: ReadOnlyDatabase;
	readonly #log: SignalLog;
	readonly #records: MessageRecords;
	readonly #runs: RunRecords;
	readonly #pairing: Record<Rules['pairingIn'], Pairing>;
	#cursorStamp: unknown;
	#isWritten = false;
	#historyStamp = '';

	constructor(stateDir: string, patience: number, hide: HideSecrets) {
		this.path = path.join(stateDir, 'state', 'openclaw.sqlite');
		this.#database = new ReadOnlyDatabase(this.path, patience);
		this.#log = new SignalLog(this.#database, hide);
		this.#records = new MessageRecords(this.#database, hide);
		this.#runs = new RunRecords(this.#database, hide);
		this.#pairing = {
			tables: pairingInTables(this.#database),
			files: pairingInFiles(path.join(stateDir, 'credentials')),
		};
	}

	get #readable(): ReadOnlyDatabase | undefined {
		return this.facts === nothing ? undefined : this.#database;
	}

	get #problemText(): string | undefined {
		return this.problem?.message;
	}

	/** Says whether anything changed. `admit` throws for a file that must not be read. */
	poll(admit: (file: string) => void): boolean {
		const before = this.#problemText;
		try {
			if (!statOf(this.path)) return this.#forget();
			admit(this.path);
			if (!this.#database.poll()) return false;
			this.commits++;
			const known = this.facts;
			this.problem = undefined;
			this.facts = this.#read();
			this.#isWritten = true;
			// The lease is renewed all the time, and only says whether the gateway is up, which each poll asks anyway.
			return (
				!isDeepStrictEqual({...known, lease: undefined}, {...this.facts, lease: undefined}) ||
				known === nothing ||
				this.#problemText !== before
			);
		} catch (error) {
			this.close();
			this.facts = nothing;
			this.problem = storeProblem(this.path, error);
			return this.#problemText !== before;
		}
	}

	/** Reads again what `poll` takes on trust, and gives a value that changes when any of it has. */
	reread(): string {
		const database = this.#readable;
		if (!database) return '';
		if (this.#isWritten) {
			this.#isWritten = false;
			// Whatever fails here fails the next poll too, which reports it.
			quietly(() => {
				this.#cursorStamp = undefined;
				const cursors = fromTable(() => this.#readCursors());
				if (!isDeepStrictEqual(cursors, this.facts.cursors)) this.facts = {...this.facts, cursors};
				const pruned = () => database.from('session_state_heads', 'total(pruned_max_sequence)');
				const freePages = database.value('PRAGMA freelist_count');
				this.#historyStamp = this.#stampOf([
					pruned,
					() => this.audit.reread(),
					() => this.#runs.jobs(),
					() => Math.round(Number(freePages) / 16),
				]);
			});
		}
		return `${this.#historyStamp} ${roughSizeOf(this.path)}`;
	}

	health(): DatabaseHealth | undefined {
		return this.#readable && healthOf(this.#database);
	}

	close(): void {
		this.#database.close();
		this.#cursorStamp = undefined;
	}

	/** Says whether there was anything to forget. */
	#forget(): boolean {
		refuseBrokenLink(this.path);
		const wasKnown = this.facts !== nothing || this.problem !== undefined;
		this.close();
		this.facts = nothing;
		this.problem = undefined;
		return wasKnown;
	}

	/** A table that gives no sign of its changes is taken to change with every commit. */
	#stampOf(signs: ReadonlyArray<() => unknown>): string {
		return JSON.stringify(
			signs.map(sign => fromTable(sign)).map(sign => (sign instanceof Failure ? this.commits : sign)),
		);
	}

	/** Every answer names the release and the gateway's state, so a table behind those is a problem for all. */
	#aboutInstall<Row>(table: string, columns: string, clause = ''): Row[] {
		if (!this.#database.hasTable(table)) return [];
		const rows = fromTable(() => this.#database.all<Row>(`SELECT ${columns} FROM ${table} ${clause}`));
		if (rows instanceof Failure) this.problem ??= storeProblem(this.path, rows);
		return optional(rows) ?? [];
	}

	#read(): SharedFacts {
		const database = this.#database;
		const versions = this.#aboutInstall<{key: string; version: unknown}>(
			'schema_meta',
			'meta_key AS key, app_version AS version',
		);
		const versionIn = (key: string) =>
			asText(versions.find(row => row.key === key)?.version)
				?.split('\n')[0]
				?.trim();
		// A second start that failed beside a running gateway is recorded too, as completed.
		const bootColumns = database.columnsOf('gateway_boot_lifecycle');
		const [boot] = this.#aboutInstall<{at: unknown; id?: unknown; pid?: unknown}>(
			'gateway_boot_lifecycle',
			`max(started_at_ms) AS at${bootColumns.includes('boot_id') ? ', boot_id AS id, pid' : ''}`,
			bootColumns.includes('completed_at_ms') ? 'WHERE completed_at_ms IS NULL' : '',
		);
		const [lease] = this.#aboutInstall<{expiresAt: number; payload: string | null}>(
			'state_leases',
			'expires_at AS expiresAt, payload_json AS payload',
			`WHERE scope = 'gateway-owner'`,
		);
		// With only part of the log's tables the read fails with its cause, instead of looking empty.
		const log = ['session_state_events', 'session_state_heads'].some(table => database.hasTable(table))
			? this.#log
			: undefined;
		const [known, bindings] = [this.facts.runtimeBindings, fromTable(() => readRuntimeBindings(database))];
		const [startedBy, createdBy] = [versionIn('startup-migrations'), versionIn('primary')];
		const started = rulesFor(startedBy ?? newestRules.version);
		const isMigratedSince =
			started.knowsSessionKeys && Number(database.value('PRAGMA user_version')) > started.sharedSchema;
		const pairing = this.#pairing[(isMigratedSince && started.isExact ? newestRules : started).pairingIn];
		const messageStamp = this.#stampOf([...this.#records.signs, () => pairing.stamp()]);
		const latestArrivalAt =
			messageStamp === this.facts.messageStamp
				? this.facts.latestArrivalAt
				: optional(fromTable(() => this.#records.ingress?.before(endOfArrivals, 1)[0]?.at));
		return {
			startedBy,
			isMigratedSince,
			createdBy,
			lastBootAt: asNumber(boot?.at),
			bootId: asText(boot?.id),
			bootPid: asNumber(boot?.pid),
			lease: lease && {expiresAt: lease.expiresAt, host: asText(asRecord(parseRecord(lease.payload).owner).host)},
			registry: this.#aboutInstall('agent_databases', 'agent_id AS agentId, path'),
			log,
			latestSequence: optional(fromTable(() => log?.latestSequence())) ?? 0,
			records: this.#records,
			pairing,
			messageStamp,
			runs: this.#runs,
			runStamp: this.#stampOf(this.#runs.signs),
			latestArrivalAt: latestArrivalAt ?? 0,
			cursors: fromTable(() => this.#readCursors()),
			runtimeBindings: isDeepStrictEqual(bindings, known) ? known : bindings,
		};
	}

	#readCursors(): SharedFacts['cursors'] {
		const columns = this.#database.columnsOf('session_watch_cursors');
		if (columns.length === 0) return [];
		// An upgraded database gains this column only when the gateway first writes a cursor.
		const storePath = columns.includes('watcher_store_path') ? 'watcher_store_path' : 'NULL';
		const stamp = this.#database.value(`SELECT concat_ws(' ', count(*),
			sum(rowid + last_seen_sequence + notified_sequence + material_sequence + updated_at % 1000000007))
			FROM session_watch_cursors`);
		if (stamp === this.#cursorStamp && !(this.facts.cursors instanceof Failure)) return this.facts.cursors;
		const rows = this.#database.tuples<[string, string, number, number, number, string, number, string | null]>(
			`SELECT watcher_session_key, target_session_key, last_seen_sequence, notified_sequence, material_sequence,
				provenance, updated_at, ${storePath} FROM session_watch_cursors ORDER BY 1, 2`,
		);
		this.#cursorStamp = stamp;
		return rows.map(([watcher, target, lastSeen, notified, material, provenance, updatedAt, recordedPath]) => ({
			watcher,
			target,
			lastSeen,
			notified,
			material,
			provenance,
			updatedAt,
			storePath: recordedPath,
		}));
	}
}
