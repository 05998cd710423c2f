import {parseAgentKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import {nameOf, peerIdOf} from '../model/session-name.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {count, fold} from '../util/values.js';
import type {Digests} from './digests.js';
import {writersOf} from './filter-fields.js';
import {resolveSession} from './lookup.js';
import {containing, searchTextOf} from './search-text.js';

const mostChoices = 20;

function ambiguous(typed: string, sessions: readonly Session[]): Failure {
	const rest = sessions.length - mostChoices;
	const lines = [
		`"${typed}" fits ${count(sessions.length, 'session')}. Give one of these keys:`,
		...sessions.slice(0, mostChoices).map(session => `  ${session.key}  ${nameOf(session)}`),
		...(rest > 0 ? [`  and ${rest} more`] : []),
	];
	return new Failure('ambiguous', lines.join('\n'));
}

/** The one session that a key, a name, a peer id or a fragment means. A whole key means only its own. */
export function findByName(snapshot: Snapshot, typed: string, digests: () => Digests): Session | undefined {
	const exact = resolveSession(snapshot, typed);
	const wanted = fold(typed);
	if (exact || !wanted || parseAgentKey(wanted) || snapshot.shared.log?.headsOf(typed).length) return exact;
	const isWordOf = (name: string) => ` ${fold(name)} `.includes(` ${wanted} `);
	const hasFragment = containing(wanted);
	const fits: Array<(session: Session) => boolean> = [
		session => [nameOf(session), peerIdOf(session), session.sessionId].some(text => fold(text) === wanted),
		session => isWordOf(nameOf(session)),
		session => writersOf(session, digests()).some(([id, name]) => fold(id) === wanted || isWordOf(name)),
		session => hasFragment(searchTextOf(session)),
	];
	for (const fit of fits) {
		const found = snapshot.sessions.filter(fit);
		if (found.length > 1) throw ambiguous(typed, found);
		if (found[0]) return found[0];
	}
	return undefined;
}
