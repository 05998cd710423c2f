import type {Problem} from '../model/problem.js';
import {parseQuery, SearchResult, type Hit, type SearchPart} from '../model/search.js';
import type {Snapshot} from '../store/snapshot.js';
import {usageError} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {second} from '../util/units.js';

export type AgentHit = Hit & {readonly id: string; readonly agentId: string};

const longestQuery = 500;
/** The gateway stores a copy of what it sent, just after the reply itself. */
const copyTime = 10 * second;

export type Found = {
	readonly hits: readonly AgentHit[];
	/** Some store has older hits than those that it gave. */
	readonly isCut: boolean;
	readonly gaps: readonly Problem[];
};

export function* searchStores(snapshot: Snapshot, text: string, part: SearchPart, most: number): Task<Found> {
	if (text.length > longestQuery) throw usageError(`A search may have at most ${longestQuery} characters.`);
	const query = parseQuery(text);
	const until = snapshot.moment.isPaused ? snapshot.now : Infinity;
	const results: Array<{agentId: string; result: SearchResult}> = [];
	for (const {agentId, live} of snapshot.stores) {
		if (!live) continue;
		const result = new SearchResult(query, most, {agentId, path: live.path}, until);
		yield* live.search({query, part}, result);
		results.push({agentId, result});
	}
	// Beyond the oldest hit of a store that was cut short, the other stores' hits would hide a hole.
	const wholeFrom = Math.max(...results.map(({result}) => (result.isFull ? result.oldestWanted : -Infinity)));
	const hits = results.flatMap(({agentId, result}) =>
		result
			.newest()
			.map(hit => ({...hit, agentId, id: `${hit.at} ${agentId} ${hit.key} ${hit.role} ${hit.turnId ?? ''}`})),
	);
	return {
		hits: hits.filter(({at}) => at >= wholeFrom),
		isCut: wholeFrom > -Infinity,
		gaps: results.flatMap(({result}) => result.gaps),
	};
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
