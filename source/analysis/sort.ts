import type {Session} from '../model/session.js';

const largestFirst = (valueOf: (session: Session) => number | undefined) => (a: Session, b: Session) =>
	(valueOf(b) ?? 0) - (valueOf(a) ?? 0);

const comparisons = {
	updated: undefined,
	interaction: largestFirst(session => session.lastInteractionAt),
	started: largestFirst(session => session.sessionStartedAt),
	tokens: largestFirst(session => session.totalTokens),
	key: (a: Session, b: Session) => (a.key < b.key ? -1 : Number(a.key > b.key)),
};

export type SortOrder = keyof typeof comparisons;

export const sortOrders = Object.keys(comparisons) as SortOrder[];

/** A snapshot's sessions are in `updated` order already. */
export const sortSessions = (sessions: readonly Session[], order: SortOrder): readonly Session[] =>
	comparisons[order] ? sessions.toSorted(comparisons[order]) : sessions;
