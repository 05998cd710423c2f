import {expect, test} from 'vitest';
import {timelineBackwards} from '../../source/analysis/timeline.js';
import {ask, run} from '../support/program.js';
import {event} from '../support/signals.js';
import {jsonState, now, read, State} from '../support/state.js';

const key = 'agent:main:main';
const turn = (content, timestamp = now) => ({type: 'message', timestamp, message: {role: 'user', content}});

/** A zstd frame of one raw block, which needs no compressor. */
function frameOf(text) {
	const body = Buffer.from(text);
	const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
	header.writeUInt32LE(body.length, 5);
	header.writeUIntLE(body.length * 8 + 1, 9, 3);
	return {hex: Buffer.concat([header, body]).toString('hex'), bytes: body.length};
}

const compressed = (seq, {hex, bytes}) =>
	`INSERT INTO transcript_events VALUES ('s', ${seq}, NULL, ${now}, x'${hex}', ${bytes});`;

test('turns, tool calls, resets, compactions and signals come in one order, with text only on request', () => {
	const state = new State()
		.message(key, 'irc', 'direct:ann', {at: now - 9, name: 'Ann', text: 'my secret'})
		.record(
			key,
			{
				type: 'message',
				message: {role: 'assistant', content: [{type: 'toolCall', name: 'search', arguments: {q: 'secret'}}]},
			},
			now - 8,
		)
		.record(key, {type: 'compaction', summary: 'secret'}, now - 7)
		.record(key, {type: 'reset', reason: 'idle'}, now - 1)
		.signal(event(key, 'compacted', {occurredAt: now - 5}));
	const {json, stdout} = ask(state.dir, ['timeline', key]);
	expect(json.entries).toMatchObject([
		{kind: 'turn', sender: {name: 'Ann', id: 'ann'}},
		{kind: 'tool_call', tool: 'search'},
		{kind: 'compaction'},
		{source: 'signal', kind: 'compacted'},
		{kind: 'reset', reason: 'idle'},
	]);
	expect(stdout + run(['timeline', key, '--state-dir', state.dir]).stdout).not.toContain('secret');
	expect(ask(state.dir, ['timeline', key, '--content']).json.entries[0].text).toBe('my secret');
});

test('compressed rows are read, and a bad or oversized frame is named in its place', () => {
	const good = frameOf(JSON.stringify(turn('long')));
	const state = new State({sessions: {[key]: {sessionId: 's'}}});
	state.sql(
		compressed(0, good) + compressed(1, {hex: 'deadbeef', bytes: 9}) + compressed(2, {...good, bytes: 2 ** 40}),
	);
	expect(ask(state.dir, ['timeline', key, '--content']).json.entries).toMatchObject([
		{text: 'long'},
		{kind: 'unreadable', reason: expect.stringContaining('bad zstd frame')},
		{kind: 'unreadable', reason: expect.stringContaining('limit of 16 MiB')},
	]);
});

test('a transcript in cold storage is read', () => {
	const {hex, bytes} = frameOf(
		['{"kind":"header"}', JSON.stringify({kind: 'event', row: {event_json: JSON.stringify(turn('cold'))}})].join('\n'),
	);
	const state = new State({sessions: {[key]: {sessionId: 's'}}});
	state.sql(
		`CREATE TABLE session_transcript_cold_archives AS SELECT 's' AS session_id, 'a' AS archive_name, x'${hex}' AS archive_blob, ${bytes} AS raw_bytes, 1 AS archived_at, 1 AS event_count`,
	);
	expect(ask(state.dir, ['timeline', key, '--content']).json.entries).toMatchObject([{text: 'cold'}]);
});

test('a file is read backwards across its chunks, and on into its reset archives', () => {
	const texts = Array.from({length: 40}, (_, index) => `${index} ${'語'.repeat(index * 700)}`);
	const dir = jsonState(
		{[key]: {sessionId: 'new', usageFamilySessionIds: ['old', 'new']}},
		{
			'agents/main/sessions/new.jsonl': `${texts.map(text => JSON.stringify(turn(text))).join('\r\n')}\n{"half`,
			'agents/main/sessions/old.jsonl.reset.2026-01-02T03-04-05.006Z': JSON.stringify(turn('before', 1)),
		},
	);
	const entries = [...timelineBackwards(read(dir), 'main', key)].reverse();
	expect(entries.map(entry => entry.text ?? entry.kind)).toEqual(['before', 'reset', ...texts, 'unreadable']);
	expect(entries[1].at).toBe(Date.UTC(2026, 0, 2, 3, 4, 5, 6));
});
