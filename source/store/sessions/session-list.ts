import type {RowChange} from '../../model/observe.js';
import {newestFirst, type Session} from '../../model/session.js';

/** Merges changed rows into a sorted list, without sorting the rows that stayed. */
export function withChanges(sorted: readonly Session[], changes: readonly RowChange[]): readonly Session[] {
	if (changes.length === 0) return sorted;
	const replaced = new Set(changes.map(change => change.before));
	const added = changes.flatMap(({after}) => (after && !replaced.has(after) ? after : [])).sort(newestFirst);
	const merged: Session[] = [];
	let next = 0;
	for (const session of sorted) {
		if (replaced.has(session)) continue;
		for (let candidate = added[next]; candidate && newestFirst(candidate, session) < 0; candidate = added[++next]) {
			merged.push(candidate);
		}
		merged.push(session);
	}
	return [...merged, ...added.slice(next)];
}
