import {gibibyte, mebibyte, shortSize} from '../../model/units.js';
import {commandFor, ifAny, type Diagnosis, type Facts} from './finding.js';

const longLog = 64 * mebibyte;
const largeDatabase = gibibyte;
const manyFreePages = 0.25;

export function storeHeavy({snapshot}: Facts): Diagnosis[] {
	const databases = [snapshot.shared, ...snapshot.stores.flatMap(store => store.queries ?? [])].flatMap(store => {
		const health = store.health();
		return health ? {path: store.path, ...health} : [];
	});
	const command = commandFor(snapshot, 'openclaw', 'doctor', '--session-sqlite', 'compact');
	const logs = databases.filter(({walBytes, bytes}) => walBytes > longLog && walBytes > bytes);
	const bulky = databases.filter(({bytes, freeShare}) => bytes > largeDatabase || freeShare > manyFreePages);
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
				command,
				summary:
					'Close any program that holds a transaction on it, stop the gateway, and compact. Never delete a WAL: it holds committed data.',
			},
		})),
		...ifAny(bulky, () => ({
			cause: 'bulk',
			severity: 'info',
			title: 'A database is large, or holds much free space',
			basis: 'observed',
			keys: [],
			evidence: bulky.map(
				({path, bytes, freeShare}) =>
					`${path} is ${shortSize(bytes)}, with ${Math.round(freeShare * 100)}% of its pages free`,
			),
			fix: {command, summary: 'Stop the gateway and compact.'},
		})),
	];
}
