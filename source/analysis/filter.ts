import Fuse from 'fuse.js';
import type {Session} from '../model/session.js';
import {mistypedField} from '../util/filter-words.js';
import {fold, searchForm} from '../util/values.js';
import type {Digests} from './digests.js';
import {fieldNames, fieldTest, type FilterFacts} from './filter-fields.js';
import {containing, searchable, senderNamesOf, type Searchable} from './search-text.js';

export type Filtered = {
	readonly sessions: readonly Session[];
	/** Words that matched nothing, with the spelling used in their place. */
	readonly corrections: ReadonlyArray<readonly [typed: string, used: string]>;
	/** A field that cannot be read. It filters nothing, so half-typed text does not empty the list. */
	readonly error?: string;
};

const mostCandidates = 500;

/** The stored word that a mistyped one most likely means. One slip leaves one of its ends intact. */
function respell(word: string, rows: readonly Searchable[], digests: Digests | undefined): string | undefined {
	if (!/^[\p{L}\d_-]{4,32}$/u.test(word) || /^[\d-]+$/.test(word)) return undefined;
	const end = Math.floor((word.length - 1) / 2);
	const [hasHead, hasTail] = [containing(word.slice(0, end + 1)), containing(word.slice(-Math.max(2, end)))];
	const vocabulary = new Set<string>();
	let candidates = 0;
	for (const {session, text} of rows) {
		if (!hasHead(text) && !hasTail(text)) continue;
		const names = [session.key, session.label, session.delivery?.name, senderNamesOf(session, digests)];
		for (const token of searchForm(names.join(' ')).split(/[^\p{L}\d]+/u)) {
			if (Math.abs(token.length - word.length) <= 2) vocabulary.add(token);
		}
		if (++candidates === mostCandidates) break;
	}
	return new Fuse([...vocabulary], {threshold: 0.34, ignoreLocation: true}).search(word, {limit: 1})[0]?.item;
}

/** Keeps the order of the sessions, except that a whole key comes first. */
export function filterSessions(all: readonly Session[], query: string, facts: FilterFacts): Filtered {
	const {snapshot, digests} = facts;
	const corrections: Array<[string, string]> = [];
	if (!query.trim()) return {sessions: all, corrections};
	const exact = snapshot.stores.flatMap(store => store.get(query.trim()) ?? store.get(fold(query)) ?? []);
	let rows = searchable(snapshot, all, digests);
	const having = (word: string) => {
		const isIn = containing(word);
		return rows.filter(({text}) => isIn(text));
	};
	let error: string | undefined;
	for (const typed of query.split(/\s+/).filter(Boolean)) {
		const word = searchForm(typed);
		const field = fieldTest(typed, facts);
		if (typeof field === 'string') {
			error ??= field;
			continue;
		}
		const matches = field ? rows.filter(({session}) => field(session)) : having(word);
		const fault = matches.length === 0 ? mistypedField(word, fieldNames) : undefined;
		error ??= fault;
		if (fault) continue;
		const meant = matches.length === 0 && !field ? respell(word, rows, digests) : undefined;
		if (meant) corrections.push([word, meant]);
		rows = meant ? having(meant) : matches;
	}
	const sessions = rows.map(({session}) => session);
	if (exact.length === 0) return {sessions, corrections, error};
	const isExact = (session: Session) => exact.some(row => row.id === session.id);
	return {sessions: [...all.filter(isExact), ...sessions.filter(session => !isExact(session))], corrections};
}
