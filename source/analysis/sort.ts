import type {Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import type {Digests} from './digests.js';

/** How full the context was at the last run. */
export const contextShareOf = ({totalTokens, contextTokens}: Session): number | undefined =>
	totalTokens !== undefined && contextTokens ? totalTokens / contextTokens : undefined;

type Rank = (session: Session, digests: Digests | undefined) => number | string | undefined;

/** Numbers go from the largest down, and texts from the first on. */
const ranks = {
	updated: undefined,
	interaction: session => session.lastInteractionAt,
	started: session => session.sessionStartedAt,
	tokens: ({id}, digests) => digests?.get(id)?.tokens,
	key: session => session.key,
	cost: ({id}, digests) => digests?.get(id)?.costUsd,
	ctx: contextShareOf,
	name: session => nameOf(session).toLowerCase(),
} satisfies Record<string, Rank | undefined>;

export type SortOrder = keyof typeof ranks;

export const sortOrders = Object.keys(ranks) as SortOrder[];

export const sortsByUsage = (order: SortOrder): boolean => order === 'tokens' || order === 'cost';

/** A snapshot's sessions are in `updated` order already. */
export function sortSessions(sessions: readonly Session[], order: SortOrder, digests?: Digests): readonly Session[] {
	const rankOf: Rank | undefined = ranks[order];
	if (!rankOf) return sessions;
	const ranked = sessions.map(session => ({session, rank: rankOf(session, digests) ?? 0}));
	const direction = typeof ranked[0]?.rank === 'string' ? 1 : -1;
	return ranked
		.sort((a, b) => direction * (a.rank < b.rank ? -1 : Number(a.rank > b.rank)))
		.map(({session}) => session);
}
