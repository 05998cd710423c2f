import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {askNow} from '../../source/questions/index.js';
import {ask, run} from '../support/program.js';
import {jsonState, now, read, State} from '../support/state.js';

const key = index => `agent:main:irc:direct:p${index % 3}`;
const at = index => now - 60_000 * (1000 - index);

const inSqlite = texts =>
	texts.reduce(
		(state, text, index) => state.message(key(index), 'irc', 'direct:p', {text, at: at(index)}),
		new State(),
	);

function inJson(texts) {
	const line = (text, index) =>
		JSON.stringify({type: 'message', timestamp: at(index), message: {role: 'user', content: text}});
	const linesOf = session =>
		texts.flatMap((text, index) => (index % 3 === session ? line(text, index) : [])).join('\n');
	const sessions = [0, 1, 2];
	return {
		dir: jsonState(
			Object.fromEntries(sessions.map(index => [key(index), {sessionId: `s${index}`, updatedAt: now}])),
			Object.fromEntries(sessions.map(index => [`agents/main/sessions/s${index}.jsonl`, linesOf(index)])),
		),
	};
}

const stores = {indexed: texts => inSqlite(texts).index(), unindexed: inSqlite, json: inJson};

/** Gives a way to search, which answers with the places of the texts found. */
function searcher({dir}) {
	const question = askNow({snapshot: read(dir).with({now}), mode: {}});
	return (text, most = 100) => question('searchAll', {text, most}).rows.map(hit => (hit.at - at(0)) / 60_000);
}

const texts = [
	'The Invoice is late',
	'two invoices, reinvoiced',
	'明日の京都の天気は',
	'このinvoiceを見て',
	'don’t use c++ at the Café',
	'a-b "quoted" OR NEAR(x) 100% a_b *',
	'Привет 🥳party',
	'a b',
];

describe.each(Object.entries(stores))('in a store that is %s', (_, make) => {
	test.each([
		['invoice', [3, 1, 0]],
		['LATE invoice', [0]],
		['voice', []],
		['京都', [2]],
		['京都 天気', [2]],
		['見て invoice', [3]],
		["don't", [4]],
		['c++', [4]],
		['cafe', [4]],
		['a-b', [5]],
		['"quoted"', [5]],
		['OR', [5]],
		['NEAR(x)', [5]],
		['%', [5]],
		['_', [5]],
		['*', [5]],
		['text:late', []],
		['привет', [6]],
		['🥳', [6]],
		['party', [6]],
	])('%s', (text, found) => {
		expect(searcher(make(texts))(text)).toEqual(found);
	});
});

test('whatever is typed, the index, a scan and 2026.7 give the same turns', () => {
	const piece = fc.constantFrom('ab', 'Ab', 'é', 'e', 'b', '京', '都', 'の', '1', ' ', ' ', ...'-"*%_\\\'(^:', '🥳');
	const words = most => fc.array(piece, {minLength: 1, maxLength: most}).map(pieces => pieces.join(''));
	fc.assert(
		fc.property(
			fc.array(words(10), {minLength: 20, maxLength: 30}),
			fc.array(words(3), {minLength: 40, maxLength: 40}),
			(all, queries) => {
				const [indexed, ...others] = Object.values(stores).map(make => searcher(make(all)));
				for (const query of queries) for (const other of others) expect(indexed(query), query).toEqual(other(query));
			},
		),
		{numRuns: 25},
	);
});

test('it finds what came before a reset, and what the index has yet to take in', () => {
	const state = inSqlite(['old invoice', 'other', 'rebuilt invoice']).record(key(0), {type: 'reset'}, at(5)).index();
	state.message(key(1), 'irc', 'direct:p', {text: 'new invoice', at: at(9)});
	state.sql(`DELETE FROM session_transcript_fts WHERE text LIKE 'rebuilt%';
		UPDATE session_transcript_index_state SET needs_rebuild = 1 WHERE session_id = '${state.entry(key(2)).sessionId}'`);
	expect(searcher(state)('invoice')).toEqual([9, 2, 0]);
});

describe.each(['indexed', 'unindexed'])('a reply that is said again, %s', kind => {
	const hitsWith = provider => {
		const state = inSqlite(['hello'])
			.reply(key(0), 'Paid.', {at: at(1)})
			.record(key(0), {type: 'message', message: {role: 'assistant', content: 'Paid.', provider}}, at(1) + 300);
		return searcher(kind === 'indexed' ? state.index() : state)('paid');
	};

	test('is no second hit when it is the gateway’s copy', () => {
		expect(hitsWith('openclaw')).toEqual([1]);
	});

	test('is one when the model said it, though no prompt came between', () => {
		expect(hitsWith('anthropic')).toHaveLength(2);
	});
});

test('the command leaves the text out unless asked, and says when it stops short', () => {
	const {dir} = stores.indexed(texts);
	expect(ask(dir, ['search', 'late']).json).toMatchObject({
		hits: [{agentId: 'main', key: key(0), at: at(0), role: 'user'}],
	});
	expect(ask(dir, ['search', 'late']).stdout + run(['--state-dir', dir, 'search', 'late']).stdout).not.toContain(
		'Invoice',
	);
	expect(ask(dir, ['search', 'late', '--content']).json.hits[0].snippet).toBe(texts[0]);
	expect(ask(dir, ['search', 'invoice', '--limit', '2'])).toMatchObject({
		json: {hits: [{at: at(3)}, {at: at(1)}], truncated: true},
		stderr: expect.stringContaining('newest 2'),
	});
	expect(ask(dir, ['search', 'x'.repeat(501)]).json.error.message).toContain('at most 500');
});
