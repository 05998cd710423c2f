import {commandFor} from '../../config/command-for.js';
import type {Snapshot} from '../../store/snapshot.js';
import type {DatabaseSize, LiveSize, TableSize} from '../../store/sqlite/size.js';
import type {Task} from '../../util/task.js';
import {gibibyte, mebibyte, shortSize} from '../../util/units.js';
import {ifAny, type Diagnosis, type Facts} from './finding.js';

type Database = DatabaseSize & {readonly path: string; readonly size: LiveSize};

const longLog = 64 * mebibyte;
const largeDatabase = gibibyte;
const manyFreePages = 0.25;
const mostTables = 3;

const percent = (share: number) => `${Math.round(share * 100)}%`;

/** The shared database and the agents' each have a command of their own. */
function compaction(snapshot: Snapshot, databases: readonly Database[]): string | undefined {
	if (!snapshot.release.rules.doctorCompacts) return undefined;
	const isShared = ({path}: Database) => path === snapshot.shared.path;
	const flags = [
		...(databases.every(isShared) ? [] : [['--session-sqlite', 'compact', '--session-sqlite-all-agents']]),
		...(databases.some(isShared) ? [['--state-sqlite', 'compact']] : []),
	];
	return flags.flatMap(words => commandFor(snapshot, 'openclaw', 'doctor', ...words) ?? []).join(' && ') || undefined;
}

const describe = ({path, bytes, freeShare}: Database) =>
	`${path} is ${shortSize(bytes)}, with ${percent(freeShare)} of its pages free`;

function adviceFor(table: TableSize | undefined): string {
	if (table?.name === 'trajectory_runtime_events')
		return 'That table is a debugging trace. OPENCLAW_TRAJECTORY=0 in the gateway’s environment stops it from growing.';
	if (table && /^(transcript|session)_/.test(table.name))
		return 'It shrinks when sessions and past transcripts are deleted. "clawloupe cleanup" shows what a limit would take.';
	return 'It shrinks only when what that table holds is removed.';
}

function* fullOfData(databases: readonly Database[]): Task<Diagnosis[]> {
	const evidence: string[] = [];
	let largest: TableSize | undefined;
	for (const database of databases) {
		const tables = (yield* database.size.ofTables()).slice(0, mostTables);
		largest ??= tables[0];
		evidence.push(
			describe(database),
			...tables
				.filter(({bytes}, index) => index === 0 || bytes > database.bytes / 20)
				.map(
					({name, bytes}) =>
						`Its table ${name} holds ${shortSize(bytes)}, about ${percent(bytes / database.bytes)} of it`,
				),
		);
	}
	const free = databases.reduce((sum, {bytes, freeShare}) => sum + bytes * freeShare, 0);
	return ifAny(databases, () => ({
		cause: 'large',
		severity: 'info',
		title: 'A database is large, and full of data',
		basis: 'observed',
		keys: [],
		evidence,
		fix: {
			summary: `Compacting frees ${free < mebibyte ? 'nothing' : `only ${shortSize(free)}`}. ${adviceFor(largest)}`,
		},
	}));
}

export function* storeHeavy({snapshot}: Facts): Task<Diagnosis[]> {
	const shared = {path: snapshot.shared.path, size: snapshot.live.size};
	const databases = [shared, ...snapshot.stores.flatMap(store => store.live ?? [])].flatMap(({path, size}) =>
		size ? {path, size, ...size.ofFiles()} : [],
	);
	const {doctorCompacts} = snapshot.release.rules;
	const logs = databases.filter(({walBytes, bytes}) => walBytes > longLog && walBytes > bytes);
	const sparse = databases.filter(({freeShare}) => freeShare > manyFreePages);
	return [
		...ifAny(logs, () => ({
			cause: 'wal',
			severity: 'warning',
			title: 'A write-ahead log has outgrown its database',
			basis: 'observed',
			keys: [],
			evidence: logs.map(
				({path, walBytes, bytes}) => `${path}-wal is ${shortSize(walBytes)}, and the database ${shortSize(bytes)}`,
			),
			fix: {
				command: compaction(snapshot, logs),
				summary: `Close any program that holds a transaction on it, and stop the gateway${doctorCompacts ? '. Then compact' : ', which empties the log'}. Never delete a WAL: it holds committed data.`,
			},
		})),
		...ifAny(sparse, () => ({
			cause: 'bulk',
			severity: 'info',
			title: 'A database holds much free space',
			basis: 'observed',
			keys: [],
			evidence: sparse.map(describe),
			fix: {
				command: compaction(snapshot, sparse),
				summary: doctorCompacts
					? 'Stop the gateway and compact.'
					: 'Nothing to do: the free pages are used again before the file grows. This release has no command that returns them.',
			},
		})),
		...(yield* fullOfData(databases.filter(database => database.bytes > largeDatabase && !sparse.includes(database)))),
	];
}
