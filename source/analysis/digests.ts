import type {Digest} from '../model/digest.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import type {Task} from '../util/task.js';
import {storeOf} from './lookup.js';

/** By session id. One whose transcript adds up to nothing, or cannot be read, is left out. */
export type Digests = ReadonlyMap<string, Digest>;

/** A row is rewritten at the end of each run, so one that is the same has no new turn. */
const byRow = new WeakMap<Session, Digest | false>();

const rowsPerStep = 64;

export function* digestsOf(snapshot: Snapshot, sessions: readonly Session[]): Task<Digests> {
	const digests = new Map<string, Digest>();
	for (const [index, session] of sessions.entries()) {
		const queries = byRow.has(session) ? undefined : storeOf(snapshot, session.agentId)?.queries;
		try {
			const read = queries && (yield* queries.digest(session));
			if (read) byRow.set(session, (read.tokens > 0 || read.senders !== undefined) && read);
		} catch (error) {
			// A store that cannot be read is reported as a problem.
			if (!(error instanceof Failure)) throw error;
		}
		const digest = byRow.get(session);
		if (digest) digests.set(session.id, digest);
		if (index % rowsPerStep === 0) yield;
	}
	return digests;
}
