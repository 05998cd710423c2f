import {appendFileSync, existsSync, rmSync} from 'node:fs';
import path from 'node:path';
import {setImmediate as nextTurn} from 'node:timers/promises';
import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Answerer} from '../../source/sources/answerer.js';
import {day, minute} from '../../source/util/units.js';
import {writeFiles} from '../support/folders.js';
import {open} from '../support/program.js';
import {Screen} from '../support/screen.js';
import {acknowledge, event, watch} from '../support/signals.js';
import {setField} from '../support/stand-in.js';
import {jsonState, many, now, openReader, reread, State} from '../support/state.js';

const main = 'agent:main:main';
const peer = index => `agent:main:irc:direct:p${index}`;
const line = (content, timestamp) =>
	`${JSON.stringify({type: 'message', timestamp, message: {role: 'user', content, __openclaw: {senderId: content}}})}\n`;

/** The questions behind the views, kept answered through the same caches. It gives their answers for a snapshot. */
function watchViews(keys) {
	const window = {index: 0, reach: 200};
	const questions = [
		['overview', {}],
		['sessions', {filter: '', window}],
		['findings', {}],
		['scopes', {edits: []}],
		['cleanupRows', {options: {}, filter: '', window}],
		['watches', {window}],
		...keys.flatMap(key => [
			['sessionDetail', {agentId: 'main', key}],
			['timeline', {agentId: 'main', key, showsText: true, search: '', window: {...window, index: 999}}],
		]),
	];
	const [answers, sent] = [[], []];
	let snapshot;
	const answerer = new Answerer({
		about: () => ({snapshot, clock: {now, zone: 'UTC'}, mode: {}}),
		onReplies(replies) {
			for (const {slot, status, value, message} of replies) {
				if (status === 'answered') sent[slot] = value;
				answers[slot] = status === 'failed' ? message : status === 'working' ? undefined : sent[slot];
			}
		},
		onError: error => expect.unreachable(error),
		signal: new AbortController().signal,
	});
	for (const [slot, [name, params]] of questions.entries()) answerer.watch({slot, serial: 1, name, params});
	return async latest => {
		snapshot = latest;
		// Each round lets the analyses' rests run out, and lets any that started finish.
		for (let round = 0; round < 3; round++) {
			vi.advanceTimersByTime(minute);
			answerer.refresh();
			for (let turn = 0; turn < 5; turn++) await nextTurn();
		}
		expect(answers.filter(Boolean)).toHaveLength(questions.length);
		return answers;
	};
}

async function followsEveryWrite(build, writes, keys) {
	vi.useFakeTimers({toFake: ['performance', 'setTimeout', 'clearTimeout']});
	onTestFinished(() => vi.useRealTimers());
	const step = fc.tuple(fc.constantFrom(...Object.keys(writes)), fc.constantFrom(0, 1, 119));
	await fc.assert(
		fc.asyncProperty(fc.array(step, {minLength: 1, maxLength: 4}), async steps => {
			const install = build();
			const [reader, answersFor] = [openReader(install.dir, {}, 0), watchViews(keys)];
			const caughtUp = () => (reader.requestReread(), answersFor(reread(reader)));
			await caughtUp();
			for (const [serial, [kind, row]] of steps.entries()) {
				writes[kind](install, row, serial + 1);
				const fresh = openReader(install.dir, {}, 0).snapshot();
				expect(await caughtUp()).toEqual(await watchViews(keys)(fresh));
			}
		}),
		{numRuns: Object.keys(writes).length + 12, examples: Object.keys(writes).map(kind => [[[kind, 119]]])},
	);
}

test('after any writes to a SQLite store, the screen’s data is that of a fresh run', async () => {
	const build = () => {
		const rows = many(120, index => [peer(index), {updatedAt: now - (index + 1) * minute, totalTokens: 10}]);
		const state = new State({
			config: {session: {dmScope: 'per-channel-peer'}},
			sessions: {...rows, 'agent:ops:main': {}},
		});
		for (const index of [0, 1, 119])
			state.message(peer(index), 'irc', `direct:p${index}`, {at: now - (index + 1) * minute});
		return state.signal(watch(main, peer(0)));
	};
	const entryOf = (state, row) => openReader(state.dir, {}, 0).snapshot().stores[0].get(peer(row)) ?? {sessionId: ''};
	const ifStored = write => (state, row, serial) => entryOf(state, row).sessionId && write(state, row, serial);
	const writes = {
		message: ifStored((state, row, serial) =>
			state.message(peer(row), 'irc', `direct:p${row}`, {at: now - 9 + serial}),
		),
		'second sender': ifStored((state, row, serial) => {
			const message = {channel: 'irc', peer: {kind: 'direct', id: `s${serial}`}};
			state.writer.recordSender('main', peer(row), entryOf(state, row), message, `s${serial}`);
			state.writer.commit();
		}),
		'same length': (state, row, serial) => state.sql(setField('totalTokens', 10 + serial, peer(row))),
		transcript: ifStored((state, row) => state.record(peer(row), {type: 'reset', reason: 'new'})),
		removal: (state, row) => state.remove(peer(row)),
		'deleted agent': ({dir}) => rmSync(path.join(dir, 'agents/ops'), {recursive: true, force: true}),
		'new agent': (state, row, serial) => state.put({[`agent:new${serial}:main`]: {}}),
		'growing log': (state, row, serial) => state.sql(`CREATE TABLE bulk${serial} AS SELECT zeroblob(6000000)`),
		'archive file': ({dir}, row) =>
			writeFiles(dir, {[`agents/main/sessions/${row}.jsonl.deleted.2026-01-01T00-00-00Z`]: 'x'}),
		'legacy store': ({dir}) => writeFiles(dir, {'agents/main/sessions/sessions.json': {'agent:main:lost': {}}}),
		signal: state => state.signal(event(peer(0))),
		acknowledgement: state => state.signal(acknowledge(main)),
		'pruned mark': state =>
			state.signal(event(peer(0))).sql('UPDATE session_state_heads SET pruned_max_sequence = 9', state.sharedPath),
		config: (state, row) => state.configure({session: {dmScope: row ? 'main' : 'per-peer'}}),
	};
	await followsEveryWrite(build, writes, [0, 1, 119].map(peer));
}, 180_000);

test('after any writes to a JSON store, the screen’s data is that of a fresh run', async () => {
	const rows = change =>
		many(3, index => [
			peer(index),
			{sessionId: `s${index}`, updatedAt: now - index * day, lastChannel: 'irc', ...change},
		]);
	const file = (dir, name) => path.join(dir, 'agents/main/sessions', name);
	const build = () => ({dir: jsonState(rows(), {'agents/ops/sessions/sessions.json': {'agent:ops:main': {}}})});
	const writes = {
		transcript: ({dir}, row, serial) =>
			appendFileSync(file(dir, `s${row % 3}.jsonl`), line(`w${serial}`, now + serial)),
		'lost transcript': ({dir}, row) => rmSync(file(dir, `s${row % 3}.jsonl`), {force: true}),
		rows: ({dir}, row, serial) => writeFiles(dir, {'agents/main/sessions/sessions.json': rows({label: `l${serial}`})}),
		'deleted store': ({dir}) => existsSync(file(dir, 'sessions.json')) && rmSync(file(dir, 'sessions.json')),
		'deleted agent': ({dir}) => rmSync(path.join(dir, 'agents/ops'), {recursive: true, force: true}),
		'growing store': ({dir}) => writeFiles(dir, {'agents/main/sessions/stray.jsonl': 'x'.repeat(5000)}),
	};
	await followsEveryWrite(build, writes, [0, 1, 2].map(peer));
}, 180_000);

test('a change that gives no sign reaches a running screen by itself', async () => {
	const rows = many(120, index => [peer(index), {updatedAt: now - index * minute, model: 'aaa'}]);
	const state = new State({sessions: rows});
	const terminal = await open(['--state-dir', state.dir], {rows: 50});
	terminal.press('/p119');
	await terminal.until('main on aaa');
	state.sql(setField('model', "'bbb'", peer(119)));
	await terminal.until('main on bbb', 50_000);
});

test('a 2026.7 timeline follows its transcript', async () => {
	const dir = jsonState(
		{[main]: {sessionId: 'a', updatedAt: now}},
		{'agents/main/sessions/a.jsonl': line('first', now)},
	);
	const terminal = await open(['--state-dir', dir]);
	terminal.press('enter');
	await terminal.selects('first');
	appendFileSync(`${dir}/agents/main/sessions/a.jsonl`, line('second', now + 1));
	await terminal.selects('second');
});

test.each(['sqlite', 'json'])('pause keeps new rows out of a timeline, even one opened later: %s', async format => {
	const state = format === 'sqlite' ? new State().message(main, 'irc', 'direct:first') : undefined;
	const dir =
		state?.dir ??
		jsonState({[main]: {sessionId: 'a', updatedAt: now}}, {'agents/main/sessions/a.jsonl': line('first', now)});
	const screen = await Screen.open(['--state-dir', dir]);
	onTestFinished(screen.close);
	await screen.type(' ');
	if (state) state.message(main, 'irc', 'direct:second', {at: now + 1}).signal(event(main, 'compacted'));
	else appendFileSync(`${dir}/agents/main/sessions/a.jsonl`, line('second', now + 1));
	for (const keys of ['\r', 'k', 'G', '1\r']) {
		await screen.type(keys);
		expect(screen.text).toMatch(/Timeline[^]*first/);
		expect(screen.text).not.toMatch(/second|compacted/);
	}
	await screen.type(' ');
	await screen.until(/second/);
});
