import type {Session} from '../model/session.js';
import {searchForm} from '../util/values.js';
import type {Digests} from './digests.js';

/** A session beside all that a word of a filter may match. */
export type Searchable = {readonly session: Session; readonly text: string};

const texts = new WeakMap<Session, string>();
const lists = new WeakMap<readonly Session[], {readonly digests?: Digests; readonly rows: readonly Searchable[]}>();

/** What the row itself says. */
export function searchTextOf(session: Session): string {
	const known = texts.get(session);
	if (known !== undefined) return known;
	const {key, label, delivery, sessionId, fromHook} = session;
	const text = searchForm([key, label, delivery?.name, delivery?.from, sessionId, fromHook ? 'hook' : ''].join(' '));
	texts.set(session, text);
	return text;
}

export function senderNamesOf({id}: Session, digests: Digests | undefined): string {
	const senders = digests?.get(id)?.senders;
	return senders ? searchForm([...senders.values()].join(' ')) : '';
}

/** Kept for the list, since looking up each row's text costs several times more than searching it. */
export function searchable(sessions: readonly Session[], digests: Digests | undefined): readonly Searchable[] {
	const known = lists.get(sessions);
	if (known && known.digests === digests) return known.rows;
	const rows = sessions.map(session => {
		const [own, names] = [searchTextOf(session), senderNamesOf(session, digests)];
		return {session, text: names ? `${own} ${names}` : own};
	});
	lists.set(sessions, {digests, rows});
	return rows;
}

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

export function containing(word: string): (text: string) => boolean {
	// A name such as Ada or Bea is hexadecimal too, and would match random ids.
	const skipsIds = /^[a-f]{3,7}$/.test(word);
	return text => text.includes(word) && (!skipsIds || text.replaceAll(uuid, '').includes(word));
}
