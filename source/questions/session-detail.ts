import {planAlone} from '../analysis/cleanup.js';
import {nameOf as nameOfChat} from '../analysis/conversations.js';
import {detailOf, type SessionDetail} from '../analysis/detail.js';
import {digestsOf, gapsIn} from '../analysis/digests.js';
import {findByName} from '../analysis/find-by-name.js';
import {findSession, isAbsent, requireSession, resolveSession} from '../analysis/lookup.js';
import {noSenders, sendersOf} from '../analysis/senders.js';
import {emptyDigest, usageIn} from '../model/digest.js';
import {normalizeKey} from '../model/keys.js';
import {refOf, type Session, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {ChangedSincePause} from '../util/inputs.js';
import {finish} from '../util/task.js';
import {planLine, type PlanLine} from '../wording/cleanup.js';
import {ifReady, type Context} from './context.js';
import {checkupOf} from './findings.js';
import {allDigests, sharedDigests} from './sessions.js';

type Params = {readonly key: string; readonly agentId?: string; readonly most?: number};

export type FullDetail = SessionDetail & {readonly cleanup?: PlanLine};

function fromCheckup(context: Context, session: Session, most: number | undefined): Partial<FullDetail> {
	const {cleanup, planned, about, relatives} = checkupOf(context);
	const row = planned.get(session.id);
	// The plan can be a moment behind the row, and must not contradict it.
	const current = row?.session === session ? row : cleanup && planAlone(context.snapshot, cleanup, session);
	const store = cleanup?.stores.find(({agentId}) => agentId === session.agentId);
	const digests = context.isLive ? ifReady(() => allDigests(context)) : finish(digestsOf(context.snapshot, [session]));
	return {
		cleanup: cleanup && current && planLine(current, cleanup),
		history: store?.histories.find(({key}) => key === session.key),
		findings: (about.get(session.key) ?? []).map(({id, severity, title}) => ({id, severity, title})),
		relatives: (relatives.get(session.id) ?? [])
			.slice(0, most)
			.map(({relation, chat, session: {id, key}}) => ({relation, id, key, who: nameOfChat(chat)})),
		usage: digests && usageIn(digests.get(session.id) ?? emptyDigest()),
		gaps: digests && gapsIn(context.snapshot, digests, [session]),
	};
}

/** The rest of the detail is still of use when a new message has overwritten the senders of a paused screen. */
function sendersPart(
	snapshot: Snapshot,
	session: Session,
	most?: number,
): Pick<FullDetail, 'senders' | 'sendersFault'> {
	try {
		const senders = sendersOf(snapshot, session);
		return {senders: {...senders, listed: senders.listed.slice(0, most)}};
	} catch (error) {
		if (!(error instanceof ChangedSincePause)) throw error;
		return {senders: noSenders, sendersFault: error.message};
	}
}

/** With no `agentId`, the key is one that the operator typed. */
export function sessionDetail(context: Context, {key, agentId, most}: Params): FullDetail {
	const {snapshot} = context;
	const session = (agentId ? findSession(snapshot, key, agentId) : undefined) ?? requireSession(snapshot, key);
	return {
		...detailOf(snapshot, session, most),
		...sendersPart(snapshot, session, most),
		...ifReady(() => fromCheckup(context, session, most)),
	};
}

/** The row for a key that the operator typed. `isAbsent` holds only if its store was read in full. */
export function lookUp(
	{snapshot}: Context,
	{key}: {readonly key: string},
): {readonly session?: SessionRef; readonly isAbsent: boolean} {
	const session = resolveSession(snapshot, key);
	return {session: session && refOf(session), isAbsent: !session && isAbsent(snapshot, normalizeKey(key))};
}

/** The key that a name, a peer id or a fragment means. Anything else is left as typed, since history outlives a row. */
export function keyFor(context: Context, {typed}: {readonly typed: string}): string {
	const {snapshot} = context;
	if (snapshot.stores.some(store => store.get(typed))) return typed;
	return findByName(snapshot, typed, () => sharedDigests(context))?.key ?? typed;
}
