import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import type {TableSize} from '../store/sqlite/health.js';
import type {Task} from '../util/task.js';

export type StoreSizes = {
	readonly agentId: string;
	/** The bytes of each session's row, transcripts and traces. */
	readonly byKey: ReadonlyMap<string, number>;
	/** What fills its database, largest first. A JSON store has none. */
	readonly tables: readonly TableSize[];
};

export function* sizesOf({stores}: Snapshot): Task<StoreSizes[]> {
	const sizes: StoreSizes[] = [];
	for (const {agentId, queries} of stores) {
		const health = queries?.health();
		if (queries) sizes.push({agentId, byKey: yield* queries.sizes(), tables: health ? yield* health.tableSizes() : []});
	}
	return sizes;
}

export const sizeIn = (sizes: readonly StoreSizes[], {agentId, key}: Session): number =>
	sizes.find(store => store.agentId === agentId)?.byKey.get(key) ?? 0;

export const largestFirst = <Row extends {readonly session: Session}>(
	rows: readonly Row[],
	sizes: readonly StoreSizes[],
): Row[] =>
	rows
		.map(row => ({row, bytes: sizeIn(sizes, row.session)}))
		.sort((a, b) => b.bytes - a.bytes)
		.map(({row}) => row);
