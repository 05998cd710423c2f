import {minute} from '../../util/units.js';
import {compareKeyBytes} from '../keys.js';
import type {Rules} from '../releases.js';
import type {Limits} from './limits.js';
import {archiveReasonOf, type PlannedRow} from './plan.js';
import {protectionOf} from './protections.js';

export type StoredFile = {
	readonly name: string;
	readonly bytes: number;
	readonly modifiedAt: number;
	/** From an archive's name. Its retention runs from here. */
	readonly archivedAt?: number;
	readonly kind: 'archive' | 'transcript' | 'blob' | 'temporary' | 'other';
	/** The keys of the rows that refer to it. */
	readonly usedBy: readonly string[];
};

export type DiskUse = {
	readonly totalBytes: number;
	readonly files: readonly StoredFile[];
	/** SQLite: transcripts of earlier generations, oldest first. */
	readonly pastTranscripts: ReadonlyArray<{
		readonly sessionId: string;
		readonly key: string;
		readonly updatedAt: number;
	}>;
	/** JSON: what each row takes up in `sessions.json`. */
	readonly entryBytes?: (key: string) => number;
	/** SQLite: what fills the database. It is measured only near the budget, since that reads all of the file. */
	readonly contents?: {
		/** The tables that hold no sessions, largest first. */
		readonly otherTables: ReadonlyArray<{readonly name: string; readonly bytes: number}>;
		readonly windows: ReadonlyArray<{readonly sessionId: string; readonly key: string; readonly bytes: number}>;
	};
};

export type EvictionStep = {
	readonly what: 'free-pages' | 'blobs' | 'archives' | 'past-transcripts' | 'rows';
	/** In the order they would go. */
	readonly items: readonly string[];
};

export type DiskPlan = {
	readonly usedBytes: number;
	readonly budget: Limits['disk'];
	readonly overBudget: boolean;
	readonly eviction: readonly EvictionStep[];
	/** Files that an enforcing run removes whatever the budget. */
	readonly strayFiles: readonly StoredFile[];
	/** SQLite: rows that eviction may reach. Where it stops cannot be known from outside. */
	readonly rowsAtRisk: readonly string[];
	/** Set if evicting all that may go cannot reach the high-water mark: the least that stays, and the largest part of that. */
	readonly floor?: {readonly bytes: number; readonly largest: {readonly name: string; readonly bytes: number}};
};

type Input = {readonly use: DiskUse; readonly limits: Limits; readonly rules: Rules; readonly now: number};

const oldestFirst = (files: readonly StoredFile[]) => files.toSorted((a, b) => a.modifiedAt - b.modifiedAt);
const names = (files: readonly StoredFile[]) => oldestFirst(files).map(file => file.name);
const sum = (sizes: readonly number[]) => sizes.reduce((total, size) => total + size, 0);
const isOrphan = (file: StoredFile) => file.kind !== 'other' && file.usedBy.length === 0;

function strayFiles({use, limits, now}: Input): StoredFile[] {
	const lifetimes = {
		archive: limits.archiveRetention ?? Infinity,
		transcript: limits.pruneAfter,
		blob: limits.pruneAfter,
		temporary: 5 * minute,
		other: Infinity,
	};
	return use.files.filter(file => isOrphan(file) && now - (file.archivedAt ?? file.modifiedAt) >= lifetimes[file.kind]);
}

function floorOf(parts: ReadonlyArray<{name: string; bytes: number}>, {disk}: Limits): DiskPlan['floor'] {
	const [largest] = parts.toSorted((a, b) => b.bytes - a.bytes);
	const bytes = sum(parts.map(part => part.bytes));
	return largest && disk && bytes > disk.highWaterBytes ? {bytes, largest} : undefined;
}

/** A JSON store's sizes are all known, so its evictions are too. They are written into the rows. */
function evictFromJson(rows: readonly PlannedRow[], {use, limits}: Input) {
	const entryBytes = (row: PlannedRow) => use.entryBytes?.(row.session.key) ?? 0;
	let left = use.totalBytes - sum(rows.filter(row => row.action === 'delete').map(entryBytes));
	const orphans = use.files.filter(isOrphan);
	const candidates = rows
		.filter(row => row.action === 'keep' && !row.protection)
		.sort((a, b) => (a.session.updatedAt ?? 0) - (b.session.updatedAt ?? 0));
	const overBudget = limits.disk !== undefined && left > limits.disk.maxBytes;
	if (overBudget) {
		const fileBytes = new Map<string | undefined, number>();
		for (const {usedBy, bytes} of use.files) {
			if (usedBy.length === 1) fileBytes.set(usedBy[0], (fileBytes.get(usedBy[0]) ?? 0) + bytes);
		}
		const gone = new Set(rows.filter(row => row.action === 'delete').map(row => row.session.key));
		left -= sum(
			use.files
				.filter(file => file.kind !== 'other' && file.usedBy.every(key => gone.has(key)))
				.map(file => file.bytes),
		);
		for (const row of candidates) {
			if (left <= limits.disk.highWaterBytes) break;
			left -= entryBytes(row) + (fileBytes.get(row.session.key) ?? 0);
			Object.assign(row, {action: 'delete', pass: 'disk', due: undefined});
		}
	}
	const eviction: EvictionStep[] = [
		{what: 'blobs', items: names(orphans.filter(file => file.kind === 'blob'))},
		{what: 'archives', items: names(orphans.filter(file => file.kind !== 'blob'))},
		{what: 'rows', items: candidates.map(row => row.session.key)},
	];
	const floor = overBudget ? floorOf([{name: 'protected sessions and other files', bytes: left}], limits) : undefined;
	return {overBudget, eviction, rowsAtRisk: [], floor};
}

function evictFromSqlite(rows: readonly PlannedRow[], {use, limits, rules, now}: Input) {
	const guard = {rules, now, preserveRecent: limits.preserveRecent, held: new Set<string>()};
	const isDisposable = (row: PlannedRow) =>
		row.action !== 'delete' &&
		row.protection !== 'held' &&
		(archiveReasonOf(row, rules) ?? row.session.archiveReason) === 'active-session-cap' &&
		(row.action === 'archive' || row.session.archivedAt !== undefined) &&
		!protectionOf({...row.session, archivedAt: undefined}, row.key, guard);
	const disposable = (rules.capArchives ? rows.filter(isDisposable) : [])
		.map(row => row.session)
		.sort((a, b) => (a.archivedAt ?? now) - (b.archivedAt ?? now) || compareKeyBytes(a.key, b.key))
		.map(session => session.key);

	const keepsHistory = (row: PlannedRow) =>
		row.protection === 'recent' ||
		row.protection === 'held' ||
		(rules.protectsConversations &&
			(row.protection === 'pinned' || row.protection === 'archived') &&
			!isDisposable(row));
	const sparedKeys = new Set(rows.filter(keepsHistory).map(row => row.session.key));
	const sparedIds = new Set(rows.flatMap(row => row.session.formerSessionIds ?? []));
	const past = use.pastTranscripts.filter(({key, sessionId}) => !sparedKeys.has(key) && !sparedIds.has(sessionId));

	const overBudget = limits.disk !== undefined && use.totalBytes > limits.disk.maxBytes;
	const eviction: EvictionStep[] = [
		{what: 'free-pages', items: []},
		{what: 'archives', items: names(use.files.filter(file => file.kind === 'archive'))},
		{what: 'past-transcripts', items: past.map(({sessionId}) => sessionId)},
		...(rules.capArchives ? [{what: 'rows', items: disposable} as const] : []),
	];
	const goneKeys = new Set([...disposable, ...rows.flatMap(row => (row.action === 'delete' ? row.session.key : []))]);
	const {otherTables = [], windows = []} = use.contents ?? {};
	const goneIds = new Set(windows.length > 0 ? past.map(({sessionId}) => sessionId) : []);
	const staying = windows.filter(({sessionId, key}) => !goneIds.has(sessionId) && !goneKeys.has(key));
	const floor = floorOf(
		[
			...otherTables.map(({name, bytes}) => ({name: `the database’s table ${name}`, bytes})),
			{name: 'the database’s current and protected transcripts', bytes: sum(staying.map(({bytes}) => bytes))},
			{
				name: 'files that are never evicted',
				bytes: sum(
					use.files.filter(({kind, name}) => kind === 'other' && !name.endsWith('.zst')).map(({bytes}) => bytes),
				),
			},
		],
		limits,
	);
	return {overBudget, eviction, rowsAtRisk: overBudget ? disposable : [], floor};
}

/** The file and disk-budget passes, which follow the row passes. */
export function planDisk(rows: readonly PlannedRow[], input: Input): DiskPlan {
	const evict = input.rules.store === 'json' ? evictFromJson : evictFromSqlite;
	return {
		usedBytes: input.use.totalBytes,
		budget: input.limits.disk,
		strayFiles: strayFiles(input),
		...evict(rows, input),
	};
}
