import {parseAgentKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import {nameOf, peerIdOf} from '../model/session-name.js';
import type {Snapshot} from '../store/snapshot.js';
import {searchForm} from '../util/values.js';
import {ambiguous} from './ambiguous.js';
import type {Digests} from './digests.js';
import {writersOf} from './filter-fields.js';
import {resolveSession} from './lookup.js';
import {containing, searchTextOf} from './search-text.js';

const severalSessions = (typed: string, sessions: readonly Session[]) =>
	ambiguous(
		`"${typed}" fits ${sessions.length} sessions. Give one of these keys:`,
		sessions.map(session => `${session.key}  ${nameOf(session)}`),
	);

/** The one session that a key, a name, a peer id or a fragment means. A whole key means only its own. */
export function findByName(snapshot: Snapshot, typed: string, readDigests: () => Digests): Session | undefined {
	const exact = resolveSession(snapshot, typed);
	const wanted = searchForm(typed).trim();
	if (exact || !wanted || parseAgentKey(wanted) || snapshot.live.signals?.headsOf(typed).length) return exact;
	const isWordOf = (name: string) => ` ${searchForm(name)} `.includes(` ${wanted} `);
	const hasFragment = containing(wanted);
	let digests: Digests | undefined;
	const fits: Array<(session: Session) => boolean> = [
		session => [nameOf(session), peerIdOf(session), session.sessionId].some(text => searchForm(text) === wanted),
		session => isWordOf(nameOf(session)),
		session =>
			writersOf(session, (digests ??= readDigests())).some(([id, name]) => searchForm(id) === wanted || isWordOf(name)),
		session => hasFragment(searchTextOf(snapshot, session)),
	];
	for (const fit of fits) {
		const found = snapshot.sessions.filter(fit);
		if (found.length > 1) throw severalSessions(typed, found);
		if (found[0]) return found[0];
	}
	return undefined;
}
