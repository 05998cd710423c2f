import {appendFileSync, existsSync, renameSync, rmSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, onTestFinished, test, vi} from 'vitest';
import {agentSchema, sharedSchema} from '../../source/demo/schema.js';
import {readState} from '../../source/store/read-once.js';
import {day, minute} from '../../source/util/units.js';
import {writeFiles} from '../support/folders.js';
import {alwaysAsked, watchEveryQuestion} from '../support/questions.js';
import {acknowledge, event, watch} from '../support/signals.js';
import {setField} from '../support/stand-in.js';
import {jsonState, many, now, readerOptions, reread} from '../support/state.js';
import {ada, bram, keyOf, Traffic} from '../support/traffic.js';

const main = 'agent:main:main';
const peer = index => `agent:main:irc:direct:p${index}`;
const historyQuestions = ['events 0', 'messages 0', 'runRows 0', 'searchHits 0', 'timeline 2', 'watches 0'];
const tablesIn = schema => Array.from(schema.matchAll(/CREATE TABLE (\w+)/g), ([, name]) => name);

/** A reader of the directory with a screen of its own. */
function screenOn(dir, keys, follows) {
	const reader = readState(readerOptions(dir, {follows}), 0);
	const answersFor = watchEveryQuestion(keys);
	let shown;
	function answers(time, isPaused, only) {
		reader.requestReread();
		// A reader that has been open sees events that a fresh one cannot, and they are no part of the comparison.
		const latest = reread(reader).with({now: time, observed: []});
		shown = isPaused ? shown.with({isPaused}) : latest;
		return answersFor(shown, only);
	}
	return {answers, close: () => reader.close()};
}

/**
 * Makes random writes while every question is watched. Live, each answer is that of a fresh run. Paused, each stays as it
 * was, and one that is first asked then is either as it would have been or says that its data has changed.
 */
async function followsEveryWrite(build, writes, keys) {
	vi.useFakeTimers({toFake: ['performance', 'setTimeout', 'clearTimeout']});
	onTestFinished(() => vi.useRealTimers());
	async function run(steps) {
		const install = build();
		const [watching, late] = [screenOn(install.dir, keys, true), screenOn(install.dir, keys, true)];
		let expected = await watching.answers(now, false);
		await late.answers(now, false, alwaysAsked);
		for (const [index, [kind, row, isPaused]] of steps.entries()) {
			const time = now + (index + 1) * minute;
			writes[kind](install, {row, serial: index + 1, at: time - 9000});
			if (!isPaused) {
				const fresh = screenOn(install.dir, keys, false);
				expected = await fresh.answers(time, false).finally(fresh.close);
			}
			expect(await watching.answers(time, isPaused)).toEqual(expected);
			const answers = Object.entries(await late.answers(time, isPaused, isPaused ? undefined : alwaysAsked));
			const given = answers.filter(([, answer]) => !JSON.stringify(answer)?.includes('changed since the pause'));
			expect({...expected, ...Object.fromEntries(given)}).toEqual(expected);
			// Traffic only adds to the histories, so they can all still be shown as they were.
			if (isPaused && index === 0 && kind === 'exchange')
				expect(given.map(([slot]) => slot)).toEqual(expect.arrayContaining(historyQuestions));
		}
		for (const screen of [watching, late]) screen.close();
	}
	const kinds = Object.keys(writes);
	const step = fc.tuple(fc.constantFrom(...kinds), fc.constantFrom(0, 1, 2), fc.boolean());
	const examples = kinds.map(kind => [
		[
			[kind, 0, true],
			['nothing', 0, false],
		],
	]);
	await fc.assert(fc.asyncProperty(fc.array(step, {minLength: 2, maxLength: 6}), run), {
		numRuns: kinds.length + 12,
		examples,
	});
}

const job = (state, at) => ({
	...{job_id: 'nightly', name: 'Nightly', agent_id: 'main', enabled: 1, job_json: '{}', runtime_updated_at_ms: at},
	state_json: JSON.stringify({lastRunAtMs: at, ...state}),
});
const task = (status, at) => ({
	...{task_id: 'child', runtime: 'subagent', child_session_key: 'agent:main:subagent:a', requester_session_key: main},
	...{status, created_at: now - day, last_event_at: at},
});
const approval = ({id}, at) => ({channel_key: 'telegram', account_id: 'default', entry: String(id), updated_at: at});

/** An install with rows in every table that is read. Its third session is far from the newest rows, which a poll reads. */
function busyInstall() {
	const sessions = {
		...many(105, index => [peer(index), {updatedAt: now - (index + 1) * minute, totalTokens: 10}]),
		...{'agent:ops:main': {}, [main]: {}, 'agent:main:cron:nightly': {}, 'agent:main:subagent:a': {spawnedBy: main}},
	};
	const state = new Traffic({dmPolicy: 'pairing'}, {agents: {entries: {main: {default: true}, ops: {}}}}, {sessions});
	state.answered(ada.id, ada, 'hello');
	state.refused(bram.id, bram, 'hello', 'sending');
	state.askedToPair({id: 43, first_name: 'Cy'});
	state.openTurn = state.turn(-5, ada, 'hello all');
	state.arrive(44, {status: 'pending', attempts: 4});
	state.message(peer(104), 'irc', 'direct:p104', {at: now - 700 * minute});
	for (let turn = 0; turn < 110; turn++) state.reply(keyOf(ada.id), 'more', {at: state.at + turn, tokens: 5});
	state.row('gateway_boot_lifecycle', {started_at_ms: now - day}).lock();
	state.row('cron_jobs', job({lastRunStatus: 'ok'}, now - day)).row('task_runs', task('running', now - day));
	state.row('worktrees', {id: 'w', owner_kind: 'session', owner_id: main});
	state.row('delivery_queue_entries', {status: 'failed', failed_at: state.at - day});
	state.row('channel_pairing_allow_entries', approval(ada, now - day));
	return state.bind('irc', 'p1', peer(1)).signal(watch(main, keyOf(ada.id)), event(keyOf(ada.id)), event(peer(104)));
}

const sqliteKeys = [keyOf(ada.id), keyOf(-5), peer(104)];

test('every question follows any writes to a SQLite store, and none while paused', async () => {
	const isStored = (state, key) =>
		state.count(`session_nodes JOIN session_windows USING (session_key) WHERE session_key = '${key}'`) > 0;
	const onRow = write => (state, step) =>
		isStored(state, sqliteKeys[step.row]) && write(state, sqliteKeys[step.row], step);
	const inChat =
		write =>
		(state, {at, ...step}) => {
			state.at = at - minute;
			if ([ada.id, -5].every(chat => isStored(state, keyOf(chat)))) write(state, step);
		};
	const deletions = (schema, fileOf) =>
		tablesIn(schema).map(table => [
			`deletion from ${table} in ${fileOf}`,
			(state, {row, serial}) => {
				if (serial === 1) expect(state.count(table, state[fileOf]), table).toBeGreaterThan(0);
				const first = `SELECT rowid FROM ${table} ORDER BY rowid LIMIT 1 OFFSET ${row}`;
				state.sql(`DELETE FROM ${table} WHERE rowid = (${first})`, state[fileOf]);
				// Sizes are measured again only after a change to what is stored, or a notable one.
				if (table === 'schema_meta') state.put({[main]: {label: `l${serial}`}});
			},
		]);
	const writes = {
		nothing() {},
		...Object.fromEntries([...deletions(agentSchema, 'mainPath'), ...deletions(sharedSchema, 'sharedPath')]),
		exchange: inChat(state => state.answered(ada.id, ada, 'hello again')),
		'new turn': inChat(state => (state.openTurn = state.turn(-5, bram, 'hello'))),
		'failed run': inChat(state => state.end(state.openTurn, {error: 'No model.'})),
		'dropped message': inChat(state => state.arrive(45)),
		'pairing request': inChat((state, {serial}) => state.askedToPair({id: 50 + serial, first_name: 'Di'})),
		'handled message': (state, {at}) =>
			state.sql(
				`UPDATE channel_ingress_events SET status = 'completed', completed_at = ${at} WHERE status = 'pending'`,
				state.sharedPath,
			),
		approval: (state, {at}) => state.row('channel_pairing_allow_entries', approval({id: 43}, at)),
		'lost delivery': state =>
			state.row('delivery_queue_entries', {status: 'failed', failed_at: now - 598 * minute + 2500}),
		'failed job': (state, {at}) => state.row('cron_jobs', job({lastRunStatus: 'error', consecutiveErrors: 3}, at)),
		'failed task': (state, {at}) => state.row('task_runs', task('failed', at)),
		restart: (state, {at}) => state.row('gateway_boot_lifecycle', {started_at_ms: at}),
		binding: state => state.bind('telegram', '41', 'agent:ops:gone'),
		reply: onRow((state, key, {at}) => state.reply(key, 'hello there', {at, tokens: 7})),
		reset: onRow((state, key, {at, serial}) =>
			state.put({[key]: {sessionId: `new ${serial}`, updatedAt: at, sessionStartedAt: at}}),
		),
		'second sender': onRow((state, key, {serial}) => {
			const message = {channel: 'irc', peer: {kind: 'direct', id: `s${serial}`}};
			state.writer.recordSender('main', key, state.entry(key), message, `s${serial}`);
			state.writer.commit();
		}),
		'same length': (state, {serial}) => state.sql(setField('totalTokens', 10 + serial, peer(104))),
		removal: onRow((state, key) => state.remove(key)),
		'deleted agent': ({dir}) => rmSync(path.join(dir, 'agents/ops'), {recursive: true, force: true}),
		'new agent': (state, {serial}) => state.put({[`agent:new${serial}:main`]: {}}),
		'growing database': (state, {serial}) => state.sql(`CREATE TABLE bulk${serial} AS SELECT zeroblob(6000000)`),
		'archive file': ({dir}, {row}) =>
			writeFiles(dir, {[`agents/main/sessions/${row}.jsonl.deleted.2026-01-01T00-00-00Z`]: 'x'}),
		'legacy store': ({dir}) => writeFiles(dir, {'agents/main/sessions/sessions.json': {'agent:main:lost': {}}}),
		signal: (state, {row}) => state.signal(event(sqliteKeys[row])),
		acknowledgement: state => state.signal(acknowledge(main)),
		'pruned mark': state => state.sql('UPDATE session_state_heads SET pruned_max_sequence = 1', state.sharedPath),
		config: (state, {row}) => state.configure({session: {dmScope: row ? 'main' : 'per-peer'}}),
	};
	await followsEveryWrite(busyInstall, writes, sqliteKeys);
}, 600_000);

test('every question follows any writes to a JSON store, and none while paused', async () => {
	const rows = change =>
		many(3, index => [
			peer(index),
			{sessionId: `s${index}`, updatedAt: now - index * day, lastChannel: 'irc', ...change},
		]);
	const line = (content, timestamp) =>
		`${JSON.stringify({type: 'message', timestamp, message: {role: 'user', content, __openclaw: {senderId: content}}})}\n`;
	const folder = 'agents/main/sessions';
	const file = (dir, name) => path.join(dir, folder, name);
	const build = () => ({
		dir: jsonState(rows(), {
			'agents/ops/sessions/sessions.json': {'agent:ops:main': {}},
			[`${folder}/s0.jsonl`]: line('hello', now - day),
		}),
	});
	const writes = {
		nothing() {},
		transcript: ({dir}, {row, serial, at}) => appendFileSync(file(dir, `s${row}.jsonl`), line(`hello ${serial}`, at)),
		'shorter transcript': ({dir}, {row, at}) => writeFiles(dir, {[`${folder}/s${row}.jsonl`]: line('hi', at)}),
		'lost transcript': ({dir}, {row}) => rmSync(file(dir, `s${row}.jsonl`), {force: true}),
		reset({dir}, {serial, at}) {
			const archive = `s0.jsonl.reset.${new Date(at).toISOString().replaceAll(':', '-')}`;
			if (existsSync(file(dir, 's0.jsonl'))) renameSync(file(dir, 's0.jsonl'), file(dir, archive));
			const row = {sessionId: `new${serial}`, updatedAt: at, usageFamilySessionIds: ['s0']};
			writeFiles(dir, {[`${folder}/sessions.json`]: {...rows(), [peer(0)]: row}});
		},
		rows: ({dir}, {serial}) => writeFiles(dir, {[`${folder}/sessions.json`]: rows({label: `l${serial}`})}),
		'deleted store': ({dir}) => rmSync(file(dir, 'sessions.json'), {force: true}),
		'deleted agent': ({dir}) => rmSync(path.join(dir, 'agents/ops'), {recursive: true, force: true}),
		'growing store': ({dir}) => writeFiles(dir, {[`${folder}/stray.jsonl`]: 'x'.repeat(5000)}),
	};
	await followsEveryWrite(build, writes, [0, 1, 2].map(peer));
}, 180_000);
