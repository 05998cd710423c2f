import {planIfKnown} from '../analysis/cleanup.js';
import {detailOf, type SessionDetail} from '../analysis/detail.js';
import {filterSessions, searchTextOf, type Filtered} from '../analysis/filter.js';
import type {Severity} from '../analysis/findings/finding.js';
import {freshnessOf} from '../analysis/freshness.js';
import {findSession, isAbsent, requireSession, resolveSession} from '../analysis/lookup.js';
import {sendersOf} from '../analysis/senders.js';
import {sortSessions, type SortOrder} from '../analysis/sort.js';
import {normalizeKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import {each} from '../util/task.js';
import {minute} from '../util/units.js';
import {planLine, type PlanLine} from '../wording/cleanup.js';
import type {JudgedSession} from '../wording/session.js';
import {analyse, ifReady, type Context} from './context.js';
import {checkupOf} from './findings.js';
import {pageOf, refOf, type Page, type SessionRef, type Window} from './page.js';

export type SessionRow = JudgedSession & {readonly mark?: Severity; readonly stateVersion?: number};

type ListParams = {
	readonly filter: string;
	readonly sort?: SortOrder;
	readonly updatedSince?: number;
	readonly withVersions?: boolean;
	readonly window?: Window;
};

export type SessionPage = Page<SessionRow> & Omit<Filtered, 'sessions'> & {readonly stored: number};

/** Every verdict about a session rests on these. */
const judgedBy = ({snapshot, clock}: Context) => [
	snapshot.config,
	snapshot.zone,
	snapshot.zoneSource,
	snapshot.rereads,
	Math.floor(clock.now / minute),
];

export function sessions(context: Context, params: ListParams): SessionPage {
	const {snapshot, clock, remember} = context;
	const {filter, sort = 'updated', updatedSince, withVersions, window} = params;
	const {log} = snapshot.shared;
	const sorted = remember('sorted', [snapshot.sessions, sort, updatedSince], () => {
		const all = sortSessions(snapshot.sessions, sort);
		return updatedSince === undefined ? all : all.filter(({updatedAt = 0}) => updatedAt >= updatedSince);
	});
	const {sessions: shown, ...notes} = remember('filtered', [sorted, filter, ...judgedBy(context)], () =>
		filterSessions(snapshot, sorted, filter, clock.now),
	);
	// Prepared while nothing waits, so that the first key of a filter is fast.
	if (context.isLive)
		ifReady(() => analyse(context, {name: 'search texts', task: () => each(snapshot.sessions, searchTextOf)}));
	const marks = context.isLive ? ifReady(() => checkupOf(context).marks) : undefined;
	const versions =
		withVersions && log && new Map(snapshot.stores.map(({agentId}) => [agentId, log.stateVersions(agentId)]));
	const toRow = (session: Session): SessionRow => ({
		session,
		freshness: freshnessOf(snapshot, session, clock.now),
		mark: marks?.get(session.key),
		stateVersion: versions ? (versions.get(session.agentId)?.get(session.key) ?? 0) : undefined,
	});
	return {...pageOf(shown, session => session.id, window, toRow), ...notes, stored: snapshot.sessions.length};
}

/** A live screen has the plan from its checkup. A command plans only this session's store. */
function cleanupVerdict(context: Context, session: Session): PlanLine | undefined {
	const {snapshot, clock} = context;
	if (context.isLive) {
		const {cleanup, planned} = ifReady(() => checkupOf(context)) ?? {};
		const row = planned?.get(session.id);
		return cleanup && row && planLine(row, cleanup);
	}
	const ownStore = {...snapshot, stores: snapshot.stores.filter(store => store.agentId === session.agentId)};
	const plan = analyse(context, {name: 'own plan', task: () => planIfKnown(ownStore, clock.now)});
	const row = plan?.stores[0]?.rows.find(planned => planned.session.id === session.id);
	return plan && row && planLine(row, plan);
}

type DetailParams = {readonly key: string; readonly agentId?: string; readonly most?: number};

/** With no `agentId`, the key is one that the operator typed. */
export function sessionDetail(
	context: Context,
	{key, agentId, most}: DetailParams,
): SessionDetail & {readonly cleanup?: PlanLine} {
	const {snapshot, clock, remember} = context;
	const {cursors, log} = snapshot.shared;
	const session = (agentId ? findSession(snapshot, key, agentId) : undefined) ?? requireSession(snapshot, key);
	const version = log?.head(session.key, session.agentId)?.lastSequence;
	const inputs = [session, most, cursors, version, snapshot.stores, snapshot.gateway, ...judgedBy(context)];
	const detail = remember('detail', inputs, () => detailOf(snapshot, session, clock.now, most));
	const writers = [session, most, snapshot.stores, snapshot.config, snapshot.rereads];
	const senders = remember('senders', writers, () => sendersOf(snapshot, session, most));
	return {...detail, senders, cleanup: cleanupVerdict(context, session)};
}

/** The row for a key that the operator typed. `isAbsent` holds only if its store was read in full. */
export function lookUp(
	{snapshot}: Context,
	{key}: {readonly key: string},
): {readonly session?: SessionRef; readonly isAbsent: boolean} {
	const session = resolveSession(snapshot, key);
	return {session: session && refOf(session), isAbsent: !session && isAbsent(snapshot, normalizeKey(key))};
}
