import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import type {TableSize} from '../store/sqlite/size.js';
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
	for (const {agentId, live} of stores) {
		if (live) sizes.push({agentId, byKey: yield* live.sizes(), tables: live.size ? yield* live.size.ofTables() : []});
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
