import Fuse from 'fuse.js';
import {shapesOf} from '../model/keys.js';
import {officialKind, roleOf, type Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {parseLength} from '../util/moment.js';
import {fold, own} from '../util/values.js';
import {freshnessOf} from './freshness.js';

type Test = (session: Session) => boolean;

export type Filtered = {
	readonly sessions: readonly Session[];
	/** Words that matched nothing, with the spelling used in their place. */
	readonly corrections: ReadonlyArray<readonly [typed: string, used: string]>;
	/** A field that cannot be read. It filters nothing, so half-typed text does not empty the list. */
	readonly error?: string;
};

const mostCandidates = 500;

const searchTexts = new WeakMap<Session, string>();

/** Everything that a word may match, in lower case. */
export function searchTextOf(session: Session): string {
	let text = searchTexts.get(session);
	if (text === undefined) {
		text = [session.key, session.label, session.delivery?.from, session.sessionId, session.fromHook ? 'hook' : '']
			.join(' ')
			.toLowerCase();
		searchTexts.set(session, text);
	}
	return text;
}

const containing =
	(word: string): Test =>
	session =>
		searchTextOf(session).includes(word);

function stateTests(snapshot: Snapshot, now: number): Record<string, Test> {
	return {
		stale: session => freshnessOf(snapshot, session, now)?.fresh === false,
		fresh: session => freshnessOf(snapshot, session, now)?.fresh === true,
		running: session => session.status === 'running',
		failed: session => ['failed', 'killed', 'timeout'].includes(session.status ?? ''),
		pinned: session => session.pinnedAt !== undefined,
		archived: session => session.archivedAt !== undefined,
	};
}

const textFields: Record<string, (session: Session) => Array<string | undefined>> = {
	channel: session => [session.delivery?.channel ?? shapesOf(session.key)[0]?.channel],
	account: session => [session.delivery?.accountId],
	kind: session => [roleOf(session), officialKind(session)],
	status: session => [session.status],
};

const timeFields: Record<string, (session: Session) => number | undefined> = {
	idle: session => session.lastInteractionAt ?? session.sessionStartedAt ?? session.updatedAt,
	started: session => session.sessionStartedAt,
	updated: session => session.updatedAt,
};

/** The test for a word such as `kind:group`, a message if it cannot be read, or nothing for a plain word. */
function fieldTest(typed: string, snapshot: Snapshot, now: number): Test | string | undefined {
	const word = typed.toLowerCase();
	const [, not, name = '', comparison, value = ''] = /^(!?)([a-z]+)([:<>])(.*)$/.exec(word) ?? [];
	const signed = (test: Test): Test => (not ? session => !test(session) : test);
	const timeOf = own(timeFields, name);
	if (timeOf && comparison !== ':') {
		const limit = parseLength(typed.replace(/^[^<>]*./, ''));
		if (limit === undefined) return `"${typed}" needs a duration, such as ${name}>7d or ${name}<30m`;
		return signed(session =>
			comparison === '>' ? now - (timeOf(session) ?? now) > limit : now - (timeOf(session) ?? 0) < limit,
		);
	}
	if (comparison !== ':') return undefined;
	if (name === 'is') {
		const tests = stateTests(snapshot, now);
		const [, test] = Object.entries(tests).find(([state]) => value && state.startsWith(value)) ?? [];
		return test ? signed(test) : `"is:" takes one of: ${Object.keys(tests).join(', ')}`;
	}
	const textsOf = own(textFields, name);
	// `channel:c16` is also a piece of a key.
	return (
		textsOf &&
		signed(session => textsOf(session).some(text => text?.startsWith(value)) || session.key.endsWith(`:${word}`))
	);
}

/** The stored word that a mistyped one most likely means. One slip leaves one of its ends intact. */
function respell(word: string, sessions: readonly Session[]): string | undefined {
	if (!/^[\p{L}\d_-]{4,32}$/u.test(word) || /^[\d-]+$/.test(word)) return undefined;
	const end = Math.floor((word.length - 1) / 2);
	const [hasHead, hasTail] = [containing(word.slice(0, end + 1)), containing(word.slice(-Math.max(2, end)))];
	const vocabulary = new Set<string>();
	let candidates = 0;
	for (const session of sessions) {
		if (!hasHead(session) && !hasTail(session)) continue;
		for (const token of fold(`${session.key} ${session.label ?? ''}`).split(/[^\p{L}\d]+/u)) {
			if (Math.abs(token.length - word.length) <= 2) vocabulary.add(token);
		}
		if (++candidates === mostCandidates) break;
	}
	return new Fuse([...vocabulary], {threshold: 0.34, ignoreLocation: true}).search(word, {limit: 1})[0]?.item;
}

/** Keeps the order of the sessions, except that a whole key comes first. */
export function filterSessions(snapshot: Snapshot, all: readonly Session[], query: string, now: number): Filtered {
	const corrections: Array<[string, string]> = [];
	const exact =
		all.length > 0 && query.trim()
			? snapshot.stores.flatMap(store => store.get(query.trim()) ?? store.get(fold(query)) ?? [])
			: [];
	let sessions = all;
	let error: string | undefined;
	for (const typed of query.split(/\s+/).filter(Boolean)) {
		const word = typed.toLowerCase();
		const field = fieldTest(typed, snapshot, now);
		if (typeof field === 'string') {
			error ??= field;
			continue;
		}
		const matches = sessions.filter(field ?? containing(word));
		const meant = matches.length === 0 && !field ? respell(word, sessions) : undefined;
		if (meant) corrections.push([word, meant]);
		sessions = meant ? sessions.filter(containing(meant)) : matches;
	}
	if (exact.length === 0) return {sessions, corrections, error};
	const isExact = (session: Session) => exact.some(row => row.id === session.id);
	return {sessions: [...all.filter(isExact), ...sessions.filter(session => !isExact(session))], corrections};
}
