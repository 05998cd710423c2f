import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {findConversations} from '../../source/analysis/conversations.js';
import {sendersOf} from '../../source/analysis/senders.js';
import {baselineOf, simulate, withScope} from '../../source/analysis/simulation.js';
import {traceMessage} from '../../source/analysis/trace.js';
import {reviseConfig} from '../../source/config/config.js';
import {dmScopes} from '../../source/model/settings.js';
import {finish} from '../../source/util/task.js';
import {hour, minute} from '../../source/util/units.js';
import {scratch} from '../support/folders.js';
import {ask} from '../support/program.js';
import {now, State} from '../support/state.js';

const main = 'agent:main:main';

const simulated = (snapshot, config) =>
	finish(simulate(finish(baselineOf(snapshot, finish(findConversations(snapshot)), now)), config));

describe('properties', () => {
	const channel = fc.constantFrom('telegram', 'irc', 'slack', 'whatsapp', 'matrix');
	const accountId = fc.constantFrom('default', 'work');
	const peer = fc.record({
		kind: fc.constantFrom('direct', 'direct', 'group'),
		id: fc.constantFrom('a1', 'b2', 'c3', '+15550100', 'u:9'),
	});
	const binding = fc.record({
		agentId: fc.constantFrom('main', 'ops'),
		match: fc.record({channel, accountId: fc.constantFrom('*', 'work'), peer}, {requiredKeys: ['channel']}),
	});
	const installs = fc.record({
		chats: fc.array(fc.record({channel, accountId, peer}), {minLength: 1, maxLength: 10}),
		bindings: fc.array(binding, {maxLength: 4}),
		today: fc.constantFrom(...dmScopes),
		proposed: fc.constantFrom(...dmScopes),
	});

	const holds = (check, links = {}) =>
		fc.assert(
			fc.property(installs, ({chats, bindings, today, proposed}) => {
				const agents = {entries: {main: {default: true}, ops: {}}};
				const state = new State({config: {agents, bindings, session: {dmScope: today, identityLinks: links}}});
				for (const {
					channel: name,
					accountId: account,
					peer: {kind, id},
				} of chats)
					state.message(main, name, `${kind}:${id}`, {accountId: account});
				const snapshot = state.read();
				check(snapshot, withScope(snapshot.config, proposed), proposed);
			}),
			{numRuns: 40},
		);

	test('without links, two peers of one channel never share a key under an isolating scope', () => {
		holds((snapshot, config, scope) => {
			const {moves} = simulated(snapshot, scope === 'main' ? withScope(config, 'per-peer') : config);
			for (const one of moves) {
				const {
					channel: name,
					peer: {id},
				} = one.conversation.message;
				const others = moves.filter(({conversation: {message}}) => message.channel === name && message.peer.id !== id);
				expect(others.map(other => other.proposed.key)).not.toContain(one.proposed.key);
			}
		});
	});

	test('proposing today’s config moves nothing', () => {
		holds(
			snapshot => {
				const same = reviseConfig(snapshot.config, [{path: ['session'], value: snapshot.config.loaded.session}]);
				expect(simulated(snapshot, same)).toMatchObject({moved: [], separated: [], merged: [], leftBehind: []});
			},
			{ann: ['irc:a1', 'b2']},
		);
	});

	test('the trace’s key is the simulation’s key', () => {
		holds(
			(snapshot, config) => {
				for (const {conversation, proposed} of simulated(snapshot, config).moves) {
					expect(traceMessage(snapshot.with({config}), conversation.message, now).destinations[0].key).toBe(
						proposed.key,
					);
				}
			},
			{ann: ['irc:a1', 'b2']},
		);
	});
});

const sharedMain = config =>
	new State({config})
		.message('agent:main:telegram:direct:1', 'telegram', 'direct:1', {at: now - hour})
		.message(main, 'telegram', 'direct:1', {at: now - minute})
		.message(main, 'telegram', 'direct:2')
		.message(main, 'irc', 'direct:Ann');

test('the consequences say who returns, who starts empty and what is left behind', () => {
	const {json} = ask(sharedMain().dir, ['simulate', '--dm-scope', 'per-channel-peer']);
	const effects = Object.fromEntries(json.conversations.map(item => [item.proposed, item.effect]));
	expect(effects).toEqual({
		'agent:main:telegram:direct:1': 'returns',
		'agent:main:telegram:direct:2': 'starts-empty',
		'agent:main:irc:direct:ann': 'starts-empty',
	});
	expect(json).toMatchObject({
		shared: [],
		stranded: [main],
		fragment: expect.stringContaining('dmScope: "per-channel-peer"'),
	});
});

test('with no proposal the four scopes are compared, and a link makes two ids one person', () => {
	const {scopes} = ask(sharedMain({session: {identityLinks: {ann: ['telegram:1', 'irc:ann']}}}).dir, ['simulate']).json;
	expect(Object.values(scopes).map(scope => scope.sessionCount)).toEqual([1, 2, 3, 3]);
	expect(scopes.main.shared).toMatchObject([{key: main, people: 2}]);
	expect(scopes['per-peer'].shared).toEqual([]);
});

test('a binding can be proposed with --set or --with-config', () => {
	const agents = {entries: {main: {default: true}, ops: {}}};
	const bindings = [{agentId: 'ops', match: {channel: 'irc'}}];
	const {dir} = sharedMain({agents});
	const file = `${scratch({'next.json5': {agents, bindings}})}/next.json5`;
	for (const proposal of [
		['--set', `bindings[0]=${JSON.stringify(bindings[0])}`],
		['--with-config', file],
	]) {
		const moved = ask(dir, ['simulate', ...proposal]).json.conversations.filter(item => item.current !== item.proposed);
		expect(moved).toMatchObject([{channel: 'irc', current: main, proposed: 'agent:ops:main'}]);
	}
});

test('a proposal that the gateway would refuse gets its error and the corrected form', () => {
	const {status, json} = ask(sharedMain().dir, [
		'simulate',
		'--set',
		'session.identityLinks=[{identities: ["irc:ann"]}]',
	]);
	expect(status).toBe(2);
	expect(json).toEqual({
		error: {
			code: 'proposal-invalid',
			message: expect.stringMatching(/session.identityLinks[^]*Corrected form[^]*"person-1"/),
		},
	});
});

test('a guild that was not stored makes the key unknown, and a stored one settles it', () => {
	const config = {
		agents: {entries: {main: {default: true}, ops: {}}},
		bindings: [{agentId: 'ops', match: {channel: 'discord', guildId: 'G'}}],
	};
	const state = new State({config})
		.message('agent:ops:discord:channel:1', 'discord', 'channel:1')
		.message('agent:ops:discord:channel:2', 'discord', 'channel:2', {guildId: 'G'})
		.message(main, 'discord', 'direct:3');
	const {conversations, stranded} = ask(state.dir, ['simulate', '--dm-scope', 'main']).json;
	const found = Object.fromEntries(conversations.map(item => [item.peer.id, [item.current, ...item.unknown]]));
	expect(found).toEqual({1: [null, 'guild'], 2: ['agent:ops:discord:channel:2'], 3: [main]});
	expect(stranded).toEqual([]);
});

test('a thread’s session belongs to its room’s conversation', () => {
	const room = 'agent:main:slack:channel:c1';
	const state = new State().message(room, 'slack', 'channel:C1').message(`${room}:thread:17.1`, 'slack', 'channel:C1');
	expect(ask(state.dir, ['simulate', '--dm-scope', 'per-peer']).json).toMatchObject({
		conversations: [{storedIn: {length: 2}}],
		stranded: [],
	});
});

test('the sender who opened a context is in it, and one who wrote just before a reset is not', () => {
	const start = now - minute;
	const state = new State({sessions: {[main]: {updatedAt: now - hour}}}).message(main, 'telegram', 'direct:before', {
		at: start - 900,
	});
	state.record(main, {type: 'reset'}, start).message(main, 'telegram', 'direct:opener', {at: start + 50});
	state.sql(`UPDATE session_participants SET last_prompted_at = ${start - 200} WHERE actor_id = 'opener'`);
	const snapshot = state
		.put({[main]: {sessionStartedAt: start}})
		.message(main, 'telegram', 'direct:later')
		.read();
	expect(sendersOf(snapshot, snapshot.sessions[0]).listed.map(({id, inContext}) => [id, inContext])).toEqual([
		['later', true],
		['opener', true],
		['before', false],
	]);
});

test('the fragment of a proposed file lists its new agent, and none of that agent’s settings', () => {
	const proposal = {
		agents: {entries: {main: {default: true}, work: {name: 'secret'}}},
		bindings: [{agentId: 'work', match: {channel: 'irc'}}],
	};
	const {fragment} = ask(sharedMain().dir, ['simulate', '--with-config', `${scratch({next: proposal})}/next`]).json;
	expect(fragment).toMatch(/more under "agents"[^]*work: \{\}[^]*agentId: "work"/);
	expect(fragment).not.toContain('secret');
});
