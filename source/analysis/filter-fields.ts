import {shapesOf} from '../model/keys.js';
import {officialKind, roleOf, type Session} from '../model/session.js';
import {peerIdOf} from '../model/session-name.js';
import type {Snapshot} from '../store/snapshot.js';
import {parseLength} from '../util/moment.js';
import {fold, own, searchForm} from '../util/values.js';
import type {Digests} from './digests.js';
import {freshnessOf} from './freshness.js';
import {contextShareOf} from './sort.js';
import {isFailure, isRunning, runStatusOf} from './run-status.js';

export type Test = (session: Session) => boolean;

export type FilterFacts = {readonly snapshot: Snapshot; readonly now: number; readonly digests?: Digests};

function stateTests({snapshot, now}: FilterFacts): Record<string, Test> {
	return {
		stale: session => freshnessOf(snapshot, session, now)?.fresh === false,
		fresh: session => freshnessOf(snapshot, session, now)?.fresh === true,
		running: session => isRunning(snapshot, session),
		failed: session => isFailure(runStatusOf(snapshot, session).status),
		pinned: session => session.pinnedAt !== undefined,
		archived: session => session.archivedAt !== undefined,
	};
}

const textFields: Record<string, (session: Session, facts: FilterFacts) => Array<string | undefined>> = {
	channel: session => [session.delivery?.channel ?? shapesOf(session.key)[0]?.channel],
	account: session => [session.delivery?.accountId],
	kind: session => [roleOf(session), officialKind(session)],
	status: (session, {snapshot}) => [runStatusOf(snapshot, session).status],
};

/** The ids and names of those who have written into a session. */
export function writersOf(session: Session, digests: Digests | undefined): Array<[id: string, name: string]> {
	const {delivery, chatType} = session;
	const id = roleOf(session) === 'direct' ? peerIdOf(session) : undefined;
	const latest = id ?? (chatType === 'direct' ? delivery?.from?.replace(/^[a-z]+:/, '') : undefined);
	const named = [...(digests?.get(session.id)?.senders ?? [])];
	return latest === undefined ? named : [[latest, delivery?.name ?? ''], ...named];
}

type Measure = {
	readonly valueOf: (session: Session, facts: FilterFacts) => number | undefined;
	readonly parse: (typed: string) => number | undefined;
	readonly examples: string;
};

const age = (timeOf: (session: Session) => number | undefined): Measure => ({
	valueOf: (session, {now}) => now - (timeOf(session) ?? Number.NaN),
	parse: parseLength,
	examples: 'a duration, such as 7d or 30m',
});

/** Reads `1,200`, `50k`, `1.5m`, `$0.50` and `80%`. */
function parseAmount(typed: string): number | undefined {
	const [, digits, unit = ''] = /^\$?(\d[\d,_]*\.?\d*|\.\d+)([km%$]?)$/i.exec(typed) ?? [];
	return digits ? Number(digits.replaceAll(/[,_]/g, '')) * (own({k: 1e3, m: 1e6}, fold(unit)) ?? 1) : undefined;
}

const measures: Record<string, Measure> = {
	idle: age(session => session.lastInteractionAt ?? session.sessionStartedAt ?? session.updatedAt),
	started: age(session => session.sessionStartedAt),
	updated: age(session => session.updatedAt),
	ctx: {
		valueOf: session => 100 * (contextShareOf(session) ?? Number.NaN),
		parse: parseAmount,
		examples: 'a share, such as 80%',
	},
	tokens: {
		valueOf: ({id}, {digests}) => digests?.get(id)?.tokens ?? 0,
		parse: parseAmount,
		examples: 'a number, such as 50k',
	},
	// With no price, it is neither cheap nor dear.
	cost: {
		valueOf: ({id}, {digests}) => digests?.get(id)?.costUsd || undefined,
		parse: parseAmount,
		examples: 'dollars, such as 0.50',
	},
};

export const fieldNames = ['from', 'is', ...Object.keys(textFields), ...Object.keys(measures)];

/** The test for a word such as `kind:group`, a message if it cannot be read, or nothing for a plain word. */
export function fieldTest(typed: string, facts: FilterFacts): Test | string | undefined {
	const word = typed.toLowerCase();
	const [, not, name = '', comparison, value = ''] = /^(!?)([a-z]+)([:<>])(.*)$/.exec(word) ?? [];
	const signed = (test: Test): Test => (not ? session => !test(session) : test);
	const measure = own(measures, name);
	if (measure) {
		const limit = comparison === ':' ? undefined : measure.parse(typed.replace(/^[^<>]*./, ''));
		if (limit === undefined) return `"${typed}" needs > or < and ${measure.examples}.`;
		return signed(session => {
			const measured = measure.valueOf(session, facts) ?? Number.NaN;
			return comparison === '>' ? measured > limit : measured < limit;
		});
	}
	if (comparison !== ':')
		return fieldNames.includes(name) ? `"${name}" takes a colon, as in ${name}:${value}.` : undefined;
	if (name === 'is') {
		const tests = stateTests(facts);
		const [, test] = Object.entries(tests).find(([state]) => value && state.startsWith(value)) ?? [];
		return test ? signed(test) : `"is:" takes one of: ${Object.keys(tests).join(', ')}.`;
	}
	if (name === 'from')
		return signed(session =>
			writersOf(session, facts.digests).some(
				([id, called]) => fold(id).startsWith(value) || searchForm(called).includes(searchForm(value)),
			),
		);
	const textsOf = own(textFields, name);
	// `channel:c16` is also a piece of a key.
	return (
		textsOf &&
		signed(session => textsOf(session, facts).some(text => text?.startsWith(value)) || session.key.endsWith(`:${word}`))
	);
}
