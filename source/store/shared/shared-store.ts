import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import type {Problem} from '../../model/problem.js';
import {newestRules, rulesFor} from '../../model/releases.js';
import type {HideSecrets} from '../../model/secrets.js';
import {attempt, Failure, required} from '../../util/failure.js';
import {Input, type AnyInput} from '../../util/inputs.js';
import {quietly, refuseBrokenLink, statOf} from '../files/file-system.js';
import {fromTable, storeProblem} from '../problems.js';
import {ReadOnlyDatabase} from '../sqlite/database.js';
import {LiveSize} from '../sqlite/size.js';
import {LiveArrivals} from './arrivals.js';
import {AuditSenders} from './audit-senders.js';
import {LiveAudit} from './audit.js';
import {readInstall, unknownInstall, type InstallFacts, type Lease} from './install-facts.js';
import {pairingInFiles, pairingInTables} from './pairing.js';
import {LiveSignals} from './signal-log.js';
import {emptyTables, smallTables, type SmallTables, type TableSources} from './small-tables.js';
import {LiveTelegramCache} from './telegram-cache.js';

/** What the shared database says. Only the tables named in this folder are read; its keys and tokens never are. */
export type SharedFacts = InstallFacts & SmallTables & {readonly path: string};

/** Readers of the tables that are too long to hold. Each is unset if its table, or the database, is not there. */
export type LiveReaders = {
	readonly signals: LiveSignals | undefined;
	readonly arrivals: LiveArrivals | undefined;
	readonly audit: LiveAudit | undefined;
	readonly telegramCache: LiveTelegramCache | undefined;
	readonly size: LiveSize | undefined;
};

/** Follows `state/openclaw.sqlite`. */
export class SharedStore {
	readonly facts = new Input<SharedFacts>();
	readonly live = new Input<LiveReaders>();
	readonly path: string;
	readonly auditSenders: AuditSenders;
	install = unknownInstall;
	lease?: Lease;
	problem?: Problem;
	commits = 0;
	readonly #database: ReadOnlyDatabase;
	readonly #readers;
	readonly #pairing;
	readonly #stamps = new Map<string, unknown>();
	#commitsAtReread = 0;

	constructor(
		stateDir: string,
		patience: number,
		private readonly hide: HideSecrets,
	) {
		this.path = path.join(stateDir, 'state', 'openclaw.sqlite');
		const database = (this.#database = new ReadOnlyDatabase(this.path, patience));
		this.#readers = {
			signals: new LiveSignals(database, hide),
			arrivals: new LiveArrivals(database, hide, () => required(this.facts.read('unfinishedArrivals'))),
			audit: new LiveAudit(database),
			telegramCache: new LiveTelegramCache(database),
			size: new LiveSize(database),
		};
		this.auditSenders = new AuditSenders(database, this.#readers.audit.history);
		this.#pairing = {tables: pairingInTables(database), files: pairingInFiles(path.join(stateDir, 'credentials'))};
		this.#forget();
	}

	get inputs(): AnyInput[] {
		const {signals, arrivals, audit, telegramCache, size} = this.#readers;
		const histories = [signals, arrivals, audit].flatMap(({history}) => [history.end, history.losses]);
		return [this.facts, this.live, ...histories, telegramCache.revisions, size.revisions, this.auditSenders.revisions];
	}

	/** Says whether the install's facts or the problem have changed. `admit` throws for a file that must not be read. */
	poll(admit: (file: string) => void): boolean {
		const before = [this.install, this.problem];
		try {
			if (statOf(this.path)) {
				admit(this.path);
				if (this.#database.poll()) this.#read();
			} else {
				refuseBrokenLink(this.path);
				this.#forget();
			}
		} catch (error) {
			this.#forget(storeProblem(this.path, error));
		}
		return !isDeepStrictEqual(before, [this.install, this.problem]);
	}

	/** Looks for the changes that `poll` cannot see. Whatever fails here fails the next poll too, which reports it. */
	reread(): void {
		if (!this.live.latest.get('size')) return;
		const {signals, arrivals, audit, telegramCache, size} = this.#readers;
		const isWritten = this.commits > this.#commitsAtReread;
		for (const counted of isWritten ? [signals, arrivals.history, audit.history, telegramCache] : [])
			quietly(() => counted.recount());
		// The first time only sets the counts that later ones are compared with.
		if (isWritten && this.#commitsAtReread > 0) this.#stamps.clear();
		this.#commitsAtReread = this.commits;
		quietly(() => {
			this.#readTables();
			size.measure();
		});
	}

	/** Has everything read again at the next poll. */
	close(): void {
		this.#database.close();
		this.#stamps.clear();
	}

	#forget(problem?: Problem): void {
		this.close();
		[this.install, this.lease, this.problem] = [unknownInstall, undefined, problem];
		this.facts.update({...unknownInstall, ...emptyTables, path: this.path});
		for (const name of Object.keys(this.#readers)) this.live.set(name as keyof LiveReaders, undefined);
		this.#readers.audit.history.end.set('rowid', 0);
	}

	#read(): void {
		const database = this.#database;
		const {signals, arrivals, audit, telegramCache, size} = this.#readers;
		const {facts, lease, fault} = readInstall(database);
		[this.install, this.lease, this.problem] = [facts, lease, fault && storeProblem(this.path, fault)];
		this.commits++;
		this.facts.update(facts);
		const ifPresent = <T>(reader: T, ...tables: string[]) =>
			tables.some(name => database.hasTable(name)) ? reader : undefined;
		// With only part of the log's tables a read fails with its cause, instead of looking empty.
		this.live.set('signals', ifPresent(signals, 'session_state_events', 'session_state_heads'));
		this.live.set('arrivals', ifPresent(arrivals, 'channel_ingress_events'));
		this.live.set('audit', ifPresent(audit, 'audit_events'));
		this.live.set('telegramCache', ifPresent(telegramCache, 'plugin_state_entries'));
		this.live.set('size', size);
		for (const followed of [signals.history, arrivals.history, audit.history, telegramCache])
			fromTable(() => followed.poll());
		this.#readTables();
	}

	#readTables(): void {
		const {startedBy = newestRules.version, isMigratedSince, lastBootAt} = this.install;
		const started = rulesFor(startedBy);
		const pairing = this.#pairing[(isMigratedSince && started.isExact ? newestRules : started).pairingIn];
		const sources: TableSources = {...this.#readers, database: this.#database, hide: this.hide, pairing, lastBootAt};
		fromTable(() => this.auditSenders.poll());
		for (const [name, table] of Object.entries(smallTables)) {
			const stamp = 'stamp' in table ? attempt(() => table.stamp(sources)) : undefined;
			if (stamp !== undefined && isDeepStrictEqual(stamp, this.#stamps.get(name))) continue;
			// The failure of one table says nothing about the others, so it is kept in the table's place.
			const rows = attempt(() => table.read(sources));
			this.#stamps.set(name, rows instanceof Failure || stamp instanceof Failure ? undefined : stamp);
			this.facts.update({[name]: rows});
		}
	}
}
