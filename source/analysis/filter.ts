import Fuse from 'fuse.js';
import type {Digest} from '../model/digest.js';
import type {Session} from '../model/session.js';
import {mistypedField} from '../util/filter-words.js';
import {fold} from '../util/values.js';
import type {Digests} from './digests.js';
import {fieldNames, fieldTest, type FilterFacts, type Test} from './filter-fields.js';

export type Filtered = {
	readonly sessions: readonly Session[];
	/** Words that matched nothing, with the spelling used in their place. */
	readonly corrections: ReadonlyArray<readonly [typed: string, used: string]>;
	/** A field that cannot be read. It filters nothing, so half-typed text does not empty the list. */
	readonly error?: string;
};

const mostCandidates = 500;

const searchTexts = new WeakMap<Session | Digest, string>();

function remembered(subject: Session | Digest, parts: () => ReadonlyArray<string | undefined>): string {
	const text = searchTexts.get(subject) ?? parts().join(' ').toLowerCase();
	searchTexts.set(subject, text);
	return text;
}

/** All of a row that a word may match, in lower case. */
export const searchTextOf = (session: Session): string =>
	searchTexts.get(session) ??
	remembered(session, () => {
		const {key, label, delivery, sessionId, fromHook} = session;
		return [key, label, delivery?.name, delivery?.from, sessionId, fromHook ? 'hook' : ''];
	});

function senderNamesOf({id}: Session, digests: Digests | undefined): string {
	const digest = digests?.get(id);
	return digest?.senders ? remembered(digest, () => [...(digest.senders?.values() ?? [])]) : '';
}

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

export function containing(word: string, digests: Digests | undefined): Test {
	// A name such as Ada or Bea is hexadecimal too, and would match random ids.
	const skipsIds = /^[a-f]{3,7}$/.test(word);
	const isIn = (text: string) => text.includes(word) && (!skipsIds || text.replaceAll(uuid, '').includes(word));
	return session => isIn(searchTextOf(session)) || senderNamesOf(session, digests).includes(word);
}

/** The stored word that a mistyped one most likely means. One slip leaves one of its ends intact. */
function respell(word: string, sessions: readonly Session[], digests: Digests | undefined): string | undefined {
	if (!/^[\p{L}\d_-]{4,32}$/u.test(word) || /^[\d-]+$/.test(word)) return undefined;
	const end = Math.floor((word.length - 1) / 2);
	const [hasHead, hasTail] = [
		containing(word.slice(0, end + 1), digests),
		containing(word.slice(-Math.max(2, end)), digests),
	];
	const vocabulary = new Set<string>();
	let candidates = 0;
	for (const session of sessions) {
		if (!hasHead(session) && !hasTail(session)) continue;
		const names = [session.key, session.label, session.delivery?.name, senderNamesOf(session, digests)];
		for (const token of fold(names.join(' ')).split(/[^\p{L}\d]+/u)) {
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
	const exact =
		all.length > 0 && query.trim()
			? snapshot.stores.flatMap(store => store.get(query.trim()) ?? store.get(fold(query)) ?? [])
			: [];
	let sessions = all;
	let error: string | undefined;
	for (const typed of query.split(/\s+/).filter(Boolean)) {
		const word = typed.toLowerCase();
		const field = fieldTest(typed, facts);
		if (typeof field === 'string') {
			error ??= field;
			continue;
		}
		const matches = sessions.filter(field ?? containing(word, digests));
		const fault = matches.length === 0 ? mistypedField(word, fieldNames) : undefined;
		error ??= fault;
		if (fault) continue;
		const meant = matches.length === 0 && !field ? respell(word, sessions, digests) : undefined;
		if (meant) corrections.push([word, meant]);
		sessions = meant ? sessions.filter(containing(meant, digests)) : matches;
	}
	if (exact.length === 0) return {sessions, corrections, error};
	const isExact = (session: Session) => exact.some(row => row.id === session.id);
	return {sessions: [...all.filter(isExact), ...sessions.filter(session => !isExact(session))], corrections};
}
