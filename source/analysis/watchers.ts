import path from 'node:path';
import {parseAgentKey} from '../model/keys.js';
import {
	exclusionOf,
	mostOwedEvents,
	noticeText,
	stateOf,
	type Cursor,
	type CursorState,
} from '../model/signals/cursor.js';
import {materialKinds, type SignalEvent} from '../model/signals/events.js';
import type {Snapshot} from '../store/snapshot.js';
import {groupBy, unique} from '../util/values.js';
import {findSession, isAbsent, storeOf} from './lookup.js';
import {derived} from '../util/derived.js';

export type Watch = {
	readonly id: string;
	readonly cursor: Cursor;
	readonly state: CursorState;
	/** Its recorded store is no longer the watcher's, so it gets no notices and cannot catch up. */
	readonly stranded: boolean;
	readonly notice?: string;
};

/** In a copy every recorded path starts with the original's folder, which alone strands nothing. */
function originalRoot(snapshot: Snapshot, tails: ReadonlyMap<string, string>): string {
	const here = snapshot.realStateDir;
	if (snapshot.gateway.state === 'up') return here;
	const roots = snapshot.shared.cursors.flatMap(({watcher, storePath}) => {
		const tail = `/${tails.get(watcher) ?? ''}`;
		return storePath?.endsWith(tail) ? storePath.slice(0, -tail.length) : [];
	});
	const ranked = [...groupBy(roots, root => root)].sort(
		([a, inA], [b, inB]) => inB.length - inA.length || a.length - b.length,
	);
	const known = [here, snapshot.gateway.stateDir].find(root => root !== undefined && roots.includes(root));
	const [commonest = here] = ranked[0] ?? [];
	// A store that moved within the directory has a longer path that ends the same way.
	return known ?? ranked.map(([root]) => root).find(root => commonest.startsWith(`${root}/`)) ?? commonest;
}

function strandedTest(snapshot: Snapshot): (cursor: Cursor) => boolean {
	if (!snapshot.release.rules.cursorStorePath) return () => false;
	const here = snapshot.realStateDir;
	const agentOf = new Map(
		unique(snapshot.shared.cursors.map(cursor => cursor.watcher)).map(key => [key, parseAgentKey(key)?.agentId ?? '']),
	);
	const tailOf = new Map(
		unique(agentOf.values()).map(agentId => {
			const file =
				storeOf(snapshot, agentId)?.realSqlitePath ??
				path.join(here, 'agents', agentId, 'agent', 'openclaw-agent.sqlite');
			return [agentId, path.relative(here, file)];
		}),
	);
	const root = originalRoot(
		snapshot,
		new Map([...agentOf].map(([watcher, agentId]) => [watcher, tailOf.get(agentId) ?? ''])),
	);
	const expected = new Map(
		[...tailOf].map(([agentId, tail]) => [agentId, path.resolve(tail.startsWith('..') ? here : root, tail)]),
	);
	return ({watcher, storePath}) => storePath !== expected.get(agentOf.get(watcher) ?? '');
}

/** Every cursor, ordered by watcher and then target. */
export const watchesOf = derived((snapshot: Snapshot): readonly Watch[] => {
	const {agentId} = snapshot;
	const isStranded = strandedTest(snapshot);
	const concerns = (key: string) => (parseAgentKey(key)?.agentId ?? agentId) === agentId;
	return snapshot.shared.cursors
		.filter(cursor => !agentId || concerns(cursor.watcher) || concerns(cursor.target))
		.map(cursor => {
			const state = stateOf(cursor);
			const stranded = isStranded(cursor);
			const notice = state === 'caught-up' || stranded ? undefined : noticeText(cursor.target, cursor.lastSeen);
			return {id: `${cursor.watcher} ${cursor.target}`, cursor, state, stranded, notice};
		});
});

const watchesByKey = derived((snapshot: Snapshot, side: 'watcher' | 'target') =>
	groupBy(watchesOf(snapshot), ({cursor}) => cursor[side]),
);

/** The cursors that a session holds, or those that are on it. */
export const watchesBy = (snapshot: Snapshot, side: 'watcher' | 'target', key: string): readonly Watch[] =>
	watchesByKey(snapshot, side).get(key) ?? [];

/** A spawn is stored as `explicit`, so it is told by the target's `spawnedBy`. */
export function originOf(snapshot: Snapshot, {watcher, target, provenance}: Cursor): 'ambient' | 'spawn' | 'explicit' {
	if (provenance === 'ambient-group') return 'ambient';
	return findSession(snapshot, target)?.spawnedBy === watcher ? 'spawn' : 'explicit';
}

/** The retained material events above what the watcher has seen, other than its own. */
export function owedEvents({live}: Snapshot, {watcher, target, lastSeen, material}: Cursor): SignalEvent[] {
	if (material <= lastSeen) return [];
	const owed: SignalEvent[] = [];
	for (let from: number | undefined = lastSeen; from !== undefined && owed.length < mostOwedEvents;) {
		const page: SignalEvent[] =
			live.signals?.after(from, mostOwedEvents, {key: target, kinds: materialKinds, upTo: material}) ?? [];
		owed.push(...page.filter(event => !exclusionOf(event, watcher)));
		from = page.at(mostOwedEvents - 1)?.sequence;
	}
	return owed.slice(0, mostOwedEvents);
}

/** Some of what the watcher is owed has been pruned. */
export const isBehindPruning = ({live}: Snapshot, cursor: Cursor): boolean =>
	stateOf(cursor) !== 'caught-up' && cursor.lastSeen < (live.signals?.prunedUpTo(cursor.target) ?? 0);

export type WatchDetail = {
	readonly watch: Watch;
	readonly origin: ReturnType<typeof originOf>;
	readonly owed: readonly SignalEvent[];
	readonly isBehindPruning: boolean;
	/** Which of the two have no session row. */
	readonly absent: Readonly<Record<'watcher' | 'target', boolean>>;
};

export function watchDetailOf(snapshot: Snapshot, watch: Watch): WatchDetail {
	const {cursor} = watch;
	return {
		watch,
		origin: originOf(snapshot, cursor),
		owed: owedEvents(snapshot, cursor),
		isBehindPruning: isBehindPruning(snapshot, cursor),
		absent: {watcher: isAbsent(snapshot, cursor.watcher), target: isAbsent(snapshot, cursor.target)},
	};
}
