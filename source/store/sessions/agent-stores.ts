import type {RowChange} from '../../model/observe.js';
import {newestFirst, type Session} from '../../model/session.js';
import type {StorePlace} from '../install/discover.js';
import {AgentStore, type OpenOptions} from './agent-store.js';

const idOf = ({agentId, sqlitePath, jsonPath}: StorePlace) => [agentId, sqlitePath, jsonPath].join('\n');

/** Merges changed rows into a sorted list, without sorting the rows that stayed. */
function withChanges(sorted: readonly Session[], changes: readonly RowChange[]): readonly Session[] {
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

/** The open store of every agent, and their rows in one list. */
export class AgentStores {
	all: readonly AgentStore[] = [];
	#closed: AgentStore[] = [];
	#sessions: readonly Session[] = [];
	#unmerged: RowChange[] = [];

	constructor(private readonly options: OpenOptions) {}

	/** Whether each store has been read in full, or cannot be read at all. */
	get isComplete(): boolean {
		return this.all.every(
			store => store.isLoaded || (!store.needsRescan && store.problems.length > 0 && !store.backend),
		);
	}

	/** Newest `updatedAt` first, as of the last `takeChanges`. */
	get sessions(): readonly Session[] {
		return (this.#sessions = withChanges(this.#sessions, this.#unmerged.splice(0)));
	}

	/** Opens and closes stores until they are those at these places, and says whether it had to. */
	moveTo(places: readonly StorePlace[]): boolean {
		const unwanted = new Map(this.all.map(store => [idOf(store.place), store]));
		const stores = places.map(place => unwanted.get(idOf(place)) ?? this.#open(place));
		for (const place of places) unwanted.delete(idOf(place));
		for (const store of unwanted.values()) {
			store.table.clear();
			store.close();
			this.#closed.push(store);
		}
		if (unwanted.size === 0 && stores.every((store, index) => store === this.all[index])) return false;
		this.all = stores;
		return true;
	}

	/** Says whether any store has changed. Given some folders, it looks only at the stores in them. */
	poll(only?: ReadonlySet<string>): boolean {
		const due = this.all.filter(({folders}) => !only || folders.some(folder => only.has(folder)));
		return due.map(store => store.poll()).includes(true);
	}

	/** The changes of rows since the last call. */
	takeChanges(): RowChange[] {
		const changes = [...this.#closed.splice(0), ...this.all].flatMap(store => store.table.takeChanges());
		for (const change of changes) this.#unmerged.push(change);
		return changes;
	}

	#open(place: StorePlace): AgentStore {
		const store = new AgentStore(place, this.options);
		store.poll();
		return store;
	}
}
