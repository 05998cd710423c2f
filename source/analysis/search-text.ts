import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {searchForm} from '../util/values.js';
import type {Digests} from './digests.js';

/** A session beside all that a word of a filter may match. */
export type Searchable = {readonly session: Session; readonly text: string};

/** What the row itself says. */
export const searchTextOf = derived((_: Snapshot, {key, label, delivery, sessionId, fromHook}: Session): string =>
	searchForm([key, label, delivery?.name, delivery?.from, sessionId, fromHook ? 'hook' : ''].join(' ')),
);

export function senderNamesOf({id}: Session, digests: Digests | undefined): string {
	const senders = digests?.get(id)?.senders;
	return senders ? searchForm([...senders.values()].join(' ')) : '';
}

/** Kept for the list, since looking up each row's text costs several times more than searching it. */
export const searchable = derived(
	(snapshot: Snapshot, sessions: readonly Session[], digests: Digests | undefined): readonly Searchable[] =>
		sessions.map(session => {
			const [own, names] = [searchTextOf(snapshot, session), senderNamesOf(session, digests)];
			return {session, text: names ? `${own} ${names}` : own};
		}),
);

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

export function containing(word: string): (text: string) => boolean {
	// A name such as Ada or Bea is hexadecimal too, and would match random ids.
	const skipsIds = /^[a-f]{3,7}$/.test(word);
	return text => text.includes(word) && (!skipsIds || text.replaceAll(uuid, '').includes(word));
}
