import {digestsOf, gapsIn, type Digests} from '../analysis/digests.js';
import {filterSessions, type Filtered} from '../analysis/filter.js';
import type {Severity} from '../analysis/findings/finding.js';
import {freshnessOf} from '../analysis/freshness.js';
import {storeOf} from '../analysis/lookup.js';
import {runStatusOf, storedStatusOf} from '../analysis/run-status.js';
import {searchTextOf} from '../analysis/search-text.js';
import {sortsByUsage, sortSessions, type SortOrder} from '../analysis/sort.js';
import {emptyDigest, usageIn} from '../model/digest.js';
import type {Problem} from '../model/problem.js';
import {refOf, roleOf, type Session, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {attempt, Failure, optional, usageError} from '../util/failure.js';
import {each} from '../util/task.js';
import {needsAttention} from '../wording/findings.js';
import type {JudgedSession} from '../wording/session-columns.js';
import {ifReady, type Context} from './context.js';
import {checkupOf} from './findings.js';
import {pageOf, type Page, type Window} from './page.js';

export type SessionRow = JudgedSession & {readonly mark?: Severity; readonly stateVersion?: number};

type Narrowing = {readonly filter: string; readonly sort?: SortOrder; readonly updatedSince?: number};
type ListParams = Narrowing & {readonly withVersions?: boolean; readonly window?: Window};

export type SessionPage = Page<SessionRow> &
	Omit<Filtered, 'sessions'> & {
		readonly stored: number;
		/** Why some statuses are only the rows' own, unchecked against the records of runs. */
		readonly statusFault?: string;
		readonly gaps: readonly Problem[];
	};

const digestsOfAll = (snapshot: Snapshot) => digestsOf(snapshot, snapshot.sessions);
const digestsOfShared = (snapshot: Snapshot) =>
	digestsOf(
		snapshot,
		snapshot.sessions.filter(row => ['main', 'group'].includes(roleOf(row))),
	);

/** It reads every transcript once, and after that only those that have changed. */
export const allDigests = (context: Context): Digests => context.inBackground(digestsOfAll);

/** Of the sessions that several people write into, whose names only the transcript has. */
export const sharedDigests = (context: Context): Digests => context.inBackground(digestsOfShared);

const prepareFilter = (snapshot: Snapshot) => each(snapshot.sessions, session => searchTextOf(snapshot, session));

const needsUsage = ({filter, sort = 'updated'}: Narrowing) =>
	sortsByUsage(sort) || /(^|\s)!?(tokens|cost)[<>]/i.test(filter);

/** A command reads no more than its answer needs. The screen adds the rest once its findings are there. */
function digestsFor(context: Context, narrowing: Narrowing): Digests | undefined {
	if (needsUsage(narrowing)) return allDigests(context);
	if (context.isLive) return ifReady(() => checkupOf(context)) && ifReady(() => allDigests(context));
	const hasNames = narrowing.filter.split(/\s+/).some(word => /^(!?from:|[^:<>]+$)/i.test(word));
	return hasNames ? sharedDigests(context) : undefined;
}

const sortedBy = derived(
	(_: Snapshot, sessions: readonly Session[], sort: SortOrder, digests?: Digests, updatedSince?: number) => {
		const all = sortSessions(sessions, sort, digests);
		return updatedSince === undefined ? all : all.filter(({updatedAt = 0}) => updatedAt >= updatedSince);
	},
);

const filteredBy = derived((snapshot: Snapshot, sessions: readonly Session[], filter: string, digests?: Digests) =>
	filterSessions(sessions, filter, {snapshot, now: snapshot.now, digests}),
);

function narrowed(context: Context, narrowing: Narrowing) {
	const {snapshot} = context;
	const {filter, sort = 'updated', updatedSince} = narrowing;
	const digests = digestsFor(context, narrowing);
	const sorted = sortedBy(snapshot, snapshot.sessions, sort, sortsByUsage(sort) ? digests : undefined, updatedSince);
	return {...filteredBy(snapshot, sorted, filter, digests), digests};
}

export function sessions(context: Context, params: ListParams): SessionPage {
	const {snapshot, isLive} = context;
	const log = snapshot.live.signals;
	const {sessions: shown, digests, ...notes} = narrowed(context, params);
	// Done while nothing waits, so that the first key of a filter is fast.
	if (isLive) ifReady(() => context.inBackground(prepareFilter));
	const about = isLive ? ifReady(() => checkupOf(context).about) : undefined;
	const read = attempt(() =>
		params.withVersions && log
			? new Map(snapshot.stores.map(({agentId}) => [agentId, log.stateVersions(agentId)]))
			: undefined,
	);
	const versions = optional(read);
	const gaps: Problem[] =
		read instanceof Failure ? [{code: 'store-unreadable', path: snapshot.shared.path, message: read.message}] : [];
	let statusFault: string | undefined;
	const statusOf = (session: Session) => {
		const status = statusFault ? undefined : attempt(() => runStatusOf(snapshot, session));
		if (status instanceof Failure) statusFault = status.message;
		return optional(status) ?? storedStatusOf(session);
	};
	const counted = isLive || needsUsage(params) ? digests : undefined;
	const toRow = (session: Session): SessionRow => ({
		session,
		...statusOf(session),
		freshness: freshnessOf(snapshot, session, snapshot.now),
		usage: counted && usageIn(counted.get(session.id) ?? emptyDigest()),
		mark: about?.get(session.key)?.find(needsAttention)?.severity,
		stateVersion: versions ? (versions.get(session.agentId)?.get(session.key) ?? 0) : undefined,
	});
	// A total that is too low can keep a session out of a filter, so those that are not shown count too.
	const unread = !isLive && counted ? gapsIn(snapshot, counted, snapshot.sessions) : [];
	const page = pageOf(shown, session => session.id, params.window, toRow);
	return {...page, ...notes, stored: snapshot.sessions.length, statusFault, gaps: [...gaps, ...unread]};
}

/** The first so many of the sessions that a filter shows. It fails for a filter that cannot be read, which shows too many. */
export function sessionsShown(
	context: Context,
	{most, ...narrowing}: Narrowing & {readonly most: number},
): SessionRef[] {
	const shown = context.snapshot.complete ? ifReady(() => narrowed(context, narrowing)) : undefined;
	if (!shown || shown.error) throw usageError(shown?.error ?? 'The store is still being read.');
	return shown.sessions.slice(0, most).map(refOf);
}

/** Those of the sessions that are still stored, as they are now. */
export const sessionsStored = (
	{snapshot}: Context,
	{among}: {readonly among: ReadonlyArray<Pick<Session, 'agentId' | 'key'>>},
): SessionRef[] => among.flatMap(({agentId, key}) => storeOf(snapshot, agentId)?.get(key) ?? []).map(refOf);
