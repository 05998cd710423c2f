import {emptyDigest, type Digest} from '../model/digest.js';
import type {Problem} from '../model/problem.js';
import type {Session} from '../model/session.js';
import {gapAt} from '../model/transcript.js';
import type {Store} from '../store/sessions/agent-store.js';
import type {Snapshot} from '../store/snapshot.js';
import {derivedTask} from '../util/derived.js';
import {Failure} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {storeOf} from './lookup.js';

/** By session id. One whose transcript adds up to nothing is left out. */
export type Digests = ReadonlyMap<string, Digest>;

const rowsPerStep = 64;

const digestOf = derivedTask(function* (snapshot: Snapshot, session: Session): Task<Digest | undefined> {
	const store = storeOf(snapshot, session.agentId);
	const digest = store?.live ? yield* store.live.digest(session) : unreadDigest(store, store?.problems[0]?.message);
	return digest.tokens > 0 || (digest.senders ?? digest.unreadable) ? digest : undefined;
});

const unreadDigest = (store: Store | undefined, reason = ''): Digest => ({
	...emptyDigest(),
	unreadable: [{at: 0, kind: 'unreadable', file: store?.live?.path ?? store?.problems[0]?.path, reason}],
});

export function* digestsOf(snapshot: Snapshot, sessions: readonly Session[]): Task<Digests> {
	const digests = new Map<string, Digest>();
	for (const [index, session] of sessions.entries()) {
		try {
			const digest = yield* digestOf(snapshot, session);
			if (digest) digests.set(session.id, digest);
		} catch (error) {
			if (!(error instanceof Failure)) throw error;
			digests.set(session.id, unreadDigest(storeOf(snapshot, session.agentId), error.message));
		}
		if (index % rowsPerStep === 0) yield;
	}
	return digests;
}

/** What the totals of some sessions lack. */
export const gapsIn = (snapshot: Snapshot, digests: Digests, sessions: readonly Session[]): Problem[] =>
	sessions.flatMap(({id, agentId, key}) =>
		(digests.get(id)?.unreadable ?? []).map(entry =>
			gapAt(entry, agentId, key, storeOf(snapshot, agentId)?.live?.path ?? ''),
		),
	);
