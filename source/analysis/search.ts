import {parseQuery, type Hit, type SearchPart} from '../model/search.js';
import type {Snapshot} from '../store/snapshot.js';
import {usageError} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {second} from '../util/units.js';

export type AgentHit = Hit & {readonly id: string; readonly agentId: string};

const longestQuery = 500;
/** The gateway stores a copy of what it sent, just after the reply itself. */
const copyTime = 10 * second;

export function* searchStores(snapshot: Snapshot, text: string, part: SearchPart, most: number): Task<AgentHit[]> {
	if (text.length > longestQuery) throw usageError(`A search may have at most ${longestQuery} characters.`);
	const query = parseQuery(text);
	const found: AgentHit[][] = [];
	for (const {agentId, queries} of snapshot.stores) {
		const hits = queries ? yield* queries.search({query, part, most}) : [];
		found.push(hits.map(hit => ({...hit, agentId, id: `${hit.at} ${agentId} ${hit.key} ${hit.role}`})));
	}
	return found.flat();
}

/** Newest first, each turn once. */
export function merged(hits: readonly AgentHit[]): AgentHit[] {
	const said = new Map<string, number>();
	return [...new Map(hits.map(hit => [hit.id, hit])).values()]
		.sort((a, b) => a.at - b.at || (a.id < b.id ? 1 : -1))
		.filter(({agentId, key, role, snippet, at, isMirror}) => {
			const words = `${agentId} ${key} ${snippet}`;
			if (role !== 'assistant') return true;
			if (isMirror && at - (said.get(words) ?? -Infinity) < copyTime) return false;
			said.set(words, at);
			return true;
		})
		.reverse();
}
