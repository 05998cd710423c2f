import {rmSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {askNow} from '../../source/questions/index.js';
import {forwardReader} from '../../source/store/sessions/earlier-transcripts.js';
import {writeFiles} from '../support/folders.js';
import {ask, open, run} from '../support/program.js';
import {jsonState, now, State} from '../support/state.js';
import {ada, keyOf, Traffic} from '../support/traffic.js';

const [key, other] = ['agent:main:main', 'agent:main:other'];
const line = (content, timestamp = now) =>
	JSON.stringify({
		type: 'message',
		timestamp,
		message: {role: 'assistant', content, usage: {input: 10, cost: {total: 1}}},
	});
const folder = 'agents/main/sessions';
const archiveName = id => `${folder}/${id}.jsonl.reset.2026-01-02T03-04-05.006Z`;

test('a search gives the newest hits, in whatever order the turns were indexed', () => {
	const state = new State({sessions: {[key]: {}}});
	const {sessionId} = state.entry(key);
	state.reply(key, 'start').index();
	fc.assert(
		fc.property(
			fc.shuffledSubarray(
				Array.from({length: 400}, (_, index) => index + 1),
				{minLength: 250},
			),
			fc.integer({min: 1, max: 30}),
			fc.constantFrom('fern', '京都'),
			(times, most, word) => {
				const rows = times.map(at => `('fern 京都', '${sessionId}', 'user', ${at}, 'e${at}')`);
				state.sql(`DELETE FROM session_transcript_fts; INSERT INTO session_transcript_fts VALUES ${rows}`);
				const found = askNow({snapshot: state.read().with({now}), mode: {}})('searchAll', {text: word, most});
				expect([found.rows.map(hit => hit.at), found.isCut]).toEqual([
					times.toSorted((a, b) => b - a).slice(0, most),
					true,
				]);
			},
		),
		{numRuns: 20},
	);
});

describe('a transcript that cannot be read', () => {
	const inJson = spoil => {
		const sessions = {
			[key]: {sessionId: 'bad', updatedAt: now, totalTokens: 10},
			[other]: {sessionId: 'good', updatedAt: 1},
		};
		const dir = jsonState(sessions, {[`${folder}/good.jsonl`]: line('fern'), [`${folder}/bad.jsonl`]: line('fern')});
		const file = path.join(dir, folder, 'bad.jsonl');
		rmSync(file);
		spoil(file);
		return dir;
	};
	const inCold = content => {
		const state = new State({sessions: {[key]: {sessionId: 'bad'}, [other]: {updatedAt: 1}}}).reply(other, 'fern', {
			tokens: 10,
		});
		writeFiles(state.dir, content ? {[`${folder}/cold/bad.jsonl.zst`]: content} : {});
		return state.sql(`CREATE TABLE session_transcript_cold_archives AS SELECT 'bad' AS session_id, 'bad.jsonl.zst' AS archive_name,
			NULL AS archive_blob, 3 AS event_count, 100 AS raw_bytes, 1 AS archived_at`).dir;
	};
	const spoilt = [
		['a missing file', () => inJson(() => {})],
		['a link loop', () => inJson(file => symlinkSync(file, file))],
		['a missing cold archive', () => inCold()],
		['a cold archive that is no zstd', () => inCold('not compressed at all, and long enough to have a header')],
	];

	test.each(spoilt)('%s is named by search, the totals and the timeline, beside what can be read', (_, make) => {
		const dir = make();
		const named = {
			status: 2,
			json: {errors: [{code: 'transcript-unreadable', path: expect.stringContaining('bad.jsonl')}]},
		};
		const results = [
			['search', 'fern'],
			['sessions', '--sort', 'cost'],
			['show', key],
			['timeline', key],
		].map(words => ask(dir, words));
		for (const result of results) expect(result).toMatchObject(named);
		expect(results[0].json.hits).toMatchObject([{key: other}]);
		expect(Object.fromEntries(results[1].json.sessions.map(row => [row.key, row.usage.partial]))).toEqual({
			[key]: true,
			[other]: false,
		});
		expect(run(['--state-dir', dir, 'search', 'moss']).stdout).toContain('No turn that could be read');
		for (const words of [['sessions'], ['show', other]]) expect(ask(dir, words).status).toBe(0);
	});

	test.each(spoilt)('%s does not end the screen', async (_, make) => {
		const ui = await open(['--state-dir', make()], {columns: 160, rows: 45});
		await ui.until('unknown, since its transcript cannot be read');
		ui.press('space', 'space', 'enter');
		await ui.until(/unreadable/);
		ui.press('F', 'fern');
		await ui.until(/1 hit · partial/);
	});
});

test('the files from before a reset are read beside a database, and one that no session refers to is named', () => {
	const state = new State({sessions: {[key]: {sessionId: 'new', usageFamilySessionIds: ['old', 'new']}}}).reply(
		key,
		'fern',
		{tokens: 5},
	);
	writeFiles(state.dir, {[archiveName('old')]: line('fern', 1), [archiveName('lost')]: line('moss', 1)});
	expect(ask(state.dir, ['search', 'fern'])).toMatchObject({status: 0, json: {hits: [{at: now}, {at: 1}]}});
	expect(ask(state.dir, ['timeline', key]).json.entries.map(({kind}) => kind)).toEqual(['turn', 'reset', 'turn']);
	expect(ask(state.dir, ['show', key]).json.usage).toMatchObject({tokens: 15, partial: false});
	expect(ask(state.dir, ['search', 'moss'])).toMatchObject({
		status: 2,
		stderr: expect.stringContaining('lost.jsonl.reset'),
	});
});

test('a reply is found after any number of tool calls', () => {
	const traffic = new Traffic({allowFrom: [ada.id]});
	const turn = traffic.turn(ada.id, ada);
	const {sessionId} = traffic.entry(turn.key);
	for (let call = 0; call < 1500; call++)
		traffic.writer.appendTranscript('main', sessionId, turn.at + 300, {
			type: 'message',
			message: {role: 'toolResult', toolName: 'exec'},
		});
	traffic.end(turn, {error: 'out of credit'});
	expect(ask(traffic.dir, ['why', 'Ada']).json.message).toMatchObject({fate: 'run-failed', reason: 'out of credit'});
	traffic.put({[turn.key]: {lastRunError: undefined}});
	expect(ask(traffic.dir, ['show', keyOf(ada.id)]).json.lastRunError).toBe('out of credit');
});

test('a file is read forwards in full, however much of it lies after the start', () => {
	const entries = Array.from({length: 45_000}, (_, index) => ({kind: 'turn', at: Math.floor(index / 3), index}));
	const read = forwardReader(() => entries.toReversed(), 10);
	for (const from of [10, 9000, 20])
		expect([...read(from)].map(({index}) => index).join()).toBe(
			entries
				.slice(3 * from)
				.map(({index}) => index)
				.join(),
		);
});

test('rows with a status that no release has are shown', () => {
	const traffic = new Traffic({allowFrom: [ada.id]}).put({[other]: {status: 'parked'}});
	traffic.arrive(ada.id, {status: 'deferred'});
	expect(ask(traffic.dir, ['messages']).json.messages).toMatchObject([
		{fate: 'unknown', reason: expect.stringContaining('"deferred"')},
	]);
	expect(ask(traffic.dir, ['runs']).json.runs).toMatchObject([{key: other, status: 'parked'}]);
});

test.each([
	['task_runs RENAME last_event_at', []],
	['task_runs RENAME status', ['runs']],
	['channel_ingress_events RENAME updated_at', []],
	['channel_ingress_events RENAME lane_key', ['messages']],
	['session_watch_cursors RENAME provenance', ['watchers']],
	['session_state_events RENAME kind', ['events']],
])('after %s, only %j fail', (change, failing) => {
	const traffic = new Traffic({allowFrom: [ada.id]});
	traffic.answered(ada.id, ada);
	traffic.sql(`ALTER TABLE ${change} TO other`, traffic.sharedPath);
	for (const name of ['sessions', 'events', 'watchers', 'runs', 'messages']) {
		const {status, stderr} = ask(traffic.dir, [name]);
		expect([name, status, stderr.includes(change.split(' ')[0])]).toEqual([
			name,
			failing.includes(name) ? 2 : 0,
			failing.includes(name),
		]);
	}
});
