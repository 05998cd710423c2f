import {appendFileSync} from 'node:fs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {writeFiles} from '../support/folders.js';
import {jsonState, now, openReader, reread, State} from '../support/state.js';

const key = 'agent:main:main';
const fromAgent = {provenance: {kind: 'inter_session', sourceSessionKey: 'agent:main:other'}, __openclaw: {}};
const fromClient = {idempotencyKey: 'run:user', __openclaw: {senderIsOwner: true}};
const prompt = facts => ({type: 'message', message: {role: 'user', content: 'hi', ...facts}});

/** Makes each write in turn with a reading after it, lets every wait run out, and gives what was observed. */
function observed(dir, writes) {
	const reader = openReader(dir);
	for (const write of writes) reread(reader, write());
	const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
	onTestFinished(() => later.mockRestore());
	return reread(reader).observed.map(event => `${event.kind}: ${event.summary}`);
}

// The order of the writes is a real gateway's: the row first, and a second time when a turn from no channel ends.
test.each([
	['a channel', {__openclaw: {senderId: '42', transport: {channel: 'telegram'}}}, 'message: message from telegram 42'],
	['the RPC', fromClient, 'turn: turn from an RPC client'],
	['sessions_send', fromAgent, 'turn: turn from another session'],
])('a turn from %s into a Telegram session is observed once, as that', (source, facts, summary) => {
	const state = new State().message(key, 'telegram', 'direct:41', {at: now - 9000});
	const move = at => () => state.put({[key]: {lastInteractionAt: at, updatedAt: at}});
	const writes = [
		move(now),
		() => state.record(key, prompt(facts), now + 300),
		...(source === 'a channel' ? [] : [move(now + 900)]),
	];
	expect(observed(state.dir, writes)).toEqual([summary]);
});

test('a participant’s stamp names the sender before the transcript does', () => {
	const state = new State().message(key, 'telegram', 'group:-100', {at: now - 9000, sender: '41'});
	const stamp = (namespace, id, at) => () =>
		state.sql(`INSERT INTO session_participants VALUES ('${key}', '${JSON.stringify(namespace)}', '${id}', 1, ${at})`);
	const move = at => () => state.put({[key]: {lastInteractionAt: at}});
	expect(
		observed(state.dir, [
			move(now),
			stamp({type: 'observation', pluginId: null}, 'gateway-client', now - 20),
			move(now + 5000),
			stamp({type: 'observation', pluginId: 'telegram'}, '43', now + 4900),
		]),
	).toEqual(['turn: turn from an RPC client', 'message: message from telegram 43']);
});

test('with no trace of the sender, no channel is named', () => {
	const state = new State().message(key, 'telegram', 'direct:41', {at: now - 9000});
	expect(observed(state.dir, [() => state.put({[key]: {lastInteractionAt: now}})])).toEqual([
		'message: message, sender unknown',
	]);
});

test.each([
	[{__openclaw: {senderIsOwner: false}}, 'message: message from telegram 41'],
	[fromClient, 'turn: turn from an RPC client'],
	[{}, 'turn: turn from no channel'],
])('on 2026.7 the transcript tells: %j', (facts, summary) => {
	const row = at => ({
		[key]: {sessionId: 'a', updatedAt: at, lastInteractionAt: at, origin: {provider: 'telegram', from: 'telegram:41'}},
	});
	const dir = jsonState(row(now - 9000));
	const line = `${JSON.stringify({...prompt(facts), timestamp: now + 300})}\n`;
	const writes = [
		() => writeFiles(dir, {'agents/main/sessions/sessions.json': row(now)}),
		() => appendFileSync(`${dir}/agents/main/sessions/a.jsonl`, line),
	];
	expect(observed(dir, writes)).toEqual([summary]);
});

test('a transcript is added up in short steps, however few of its events count, and only once', () => {
	const state = new State({sessions: {[key]: {}}}).reply(key, 'first', {tokens: 10});
	for (let event = 0; event < 320; event++) state.record(key, prompt());
	const reader = openReader(state.reply(key, 'second', {tokens: 5}).dir);
	const tally = () => {
		const {stores, sessions} = reread(reader);
		const task = stores[0].live.digest(sessions[0]);
		for (let steps = 1; ; steps++) {
			const {done, value} = task.next();
			if (done) return {steps, tokens: value.tokens};
		}
	};
	expect(tally()).toEqual({steps: 12, tokens: 15});
	state.reply(key, 'third', {tokens: 1});
	expect(tally()).toEqual({steps: 2, tokens: 16});
});
