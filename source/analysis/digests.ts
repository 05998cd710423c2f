import {emptyDigest, type Digest} from '../model/digest.js';
import type {Problem} from '../model/problem.js';
import type {Session} from '../model/session.js';
import {gapAt} from '../model/transcript.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {storeOf} from './lookup.js';

/** By session id. One whose transcript adds up to nothing is left out. */
export type Digests = ReadonlyMap<string, Digest>;

/** A row is rewritten at the end of each run, so one that is the same has no new turn. */
const byRow = new WeakMap<Session, Digest | false>();

const rowsPerStep = 64;

function* readDigest(snapshot: Snapshot, session: Session): Task<Digest | false> {
	const store = storeOf(snapshot, session.agentId);
	const lacking = (reason = ''): Digest => ({
		...emptyDigest(),
		unreadable: [{at: 0, kind: 'unreadable', file: store?.queries?.path ?? store?.problems[0]?.path, reason}],
	});
	try {
		const digest = store?.queries ? yield* store.queries.digest(session) : lacking(store?.problems[0]?.message);
		return (digest.tokens > 0 || (digest.senders ?? digest.unreadable) !== undefined) && digest;
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		return lacking(error.message);
	}
}

export function* digestsOf(snapshot: Snapshot, sessions: readonly Session[]): Task<Digests> {
	const digests = new Map<string, Digest>();
	for (const [index, session] of sessions.entries()) {
		const digest = byRow.get(session) ?? (yield* readDigest(snapshot, session));
		// A file that could not be read may be put back with no change to the row.
		if (!digest || !digest.unreadable?.some(({file}) => file)) byRow.set(session, digest);
		if (digest) digests.set(session.id, digest);
		if (index % rowsPerStep === 0) yield;
	}
	return digests;
}

/** What the totals of some sessions lack. */
export const gapsIn = (snapshot: Snapshot, digests: Digests, sessions: readonly Session[]): Problem[] =>
	sessions.flatMap(({id, agentId, key}) =>
		(digests.get(id)?.unreadable ?? []).map(entry =>
			gapAt(entry, agentId, key, storeOf(snapshot, agentId)?.queries?.path ?? ''),
		),
	);
