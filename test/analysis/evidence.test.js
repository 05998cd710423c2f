import {describe, expect, test} from 'vitest';
import {day, hour, minute} from '../../source/util/units.js';
import {ask} from '../support/program.js';
import {jsonState, now} from '../support/state.js';
import {agents, configured, dms, main} from './installs.js';

const room = 'agent:main:slack:channel:c1';
const opsRoom = 'agent:ops:slack:channel:c1';

const findingsIn = ({dir}) => ask(dir, ['check']).json.findings;
const causesIn = install => findingsIn(install).map(({id, cause, severity}) => `${id} ${cause} ${severity}`);
const movesIn = ({dir}, ...flags) => ask(dir, ['simulate', ...flags]).json.conversations;
const isolating = ['--dm-scope', 'per-account-channel-peer'];

describe('someone who was only written to', () => {
	test('shares no context and is no sender, until they write', () => {
		const state = dms(configured(), ['signal', '+1']).sendTo(main, 'signal', 'direct:+2');
		expect(causesIn(state)).toEqual([]);
		expect(ask(state.dir, ['show', main]).json.senders.map(({id}) => id)).toEqual(['+1']);
		expect(causesIn(dms(state, ['signal', '+2']))).toEqual(['dm-shared now critical']);
	});

	test('in a room of another agent, is no second route', () => {
		const state = configured({agents}).message(room, 'slack', 'channel:C1', {at: now - hour});
		expect(causesIn(state.sendTo(opsRoom, 'slack', 'channel:C1'))).toEqual([]);
		expect(movesIn(state, ...isolating)).toMatchObject([{storedIn: [room]}]);
	});

	test('on 2026.7, is no conversation', () => {
		const origin = {provider: 'slack', chatType: 'channel', to: 'channel:C1'};
		const dir = jsonState({[room]: {sessionId: 's', sessionStartedAt: now, updatedAt: now, origin}});
		expect(movesIn({dir}, ...isolating)).toEqual([]);
	});

	test('is told from an earlier writer whom only the transcript names', () => {
		const state = dms(configured(), ['signal', '+1'], ['signal', '+2']).sql(
			`UPDATE session_conversations SET route_context_json = NULL; DELETE FROM session_participants WHERE actor_id = '+1'`,
		);
		expect(causesIn(state)).toEqual(['dm-shared now critical']);
	});
});

describe('a stored key', () => {
	test.each([
		['with a part that no rule adds', 'agent:ops:wecom:group:7:user:1', 'wecom', 'group:7'],
		['with an id that the plugin did not store', 'agent:main:wecom:direct:other', 'wecom', 'direct:1'],
		['of an unknown form on a known channel', 'agent:main:slack:assistant:u1', 'slack', 'direct:U1'],
	])('%s is not modelled', (_, key, channel, peer) => {
		const state = configured({agents}).message(key, channel, peer);
		expect(findingsIn(state)).toMatchObject([
			{cause: 'not-modelled', severity: 'info', fix: {fragment: null, command: null}},
		]);
		const {conversations, stranded} = ask(state.dir, ['simulate', ...isolating]).json;
		expect(conversations).toMatchObject([
			{current: null, proposed: null, effect: 'unknown', unknown: ['not-modelled']},
		]);
		expect(stranded).toEqual([]);
	});

	test.each([
		['another agent', {}, 'agent:ops:wecom:group:7', 'wecom', 'group:7'],
		['another scope', {}, 'agent:main:wecom:default:direct:1', 'wecom', 'direct:1'],
		['a link that is gone', {session: {dmScope: 'per-peer'}}, 'agent:main:direct:ann', 'slack', 'direct:U1'],
		[
			'an ACP binding that is gone',
			{},
			'agent:ops:acp:binding:discord:default:2d76a569b2bd202a',
			'discord',
			'channel:700',
		],
		['another Feishu scope', {}, 'agent:main:feishu:group:oc:topic:t', 'feishu', 'group:oc:topic:t'],
		[
			'another agent, although the sender is unknown',
			{channels: {feishu: {groupSessionScope: 'group_sender'}}},
			'agent:ops:feishu:group:oc',
			'feishu',
			'group:oc',
		],
	])('that %s explains is drift', (_, config, key, channel, peer) => {
		expect(causesIn(configured({agents, ...config}).message(key, channel, peer))).toContain(
			'route-drift latest warning',
		);
	});

	test('of a Telegram DM topic is judged by that topic’s agent', () => {
		const channels = {telegram: {direct: {5: {topics: {7: {agentId: 'ops'}}}}}};
		const stored = agentId =>
			configured({agents, channels}).message(`agent:${agentId}:main:thread:5:7`, 'telegram', 'direct:5');
		expect(causesIn(stored('ops'))).toEqual([]);
		expect(causesIn(stored('main'))).toEqual(['route-drift latest warning']);
	});
});

describe('traffic that contradicts an unchanged config', () => {
	const astray = (config = {}) =>
		configured({agents, ...config})
			.configuredAt(now - day)
			.message(opsRoom, 'slack', 'channel:C1', {at: now - minute});
	const adviceFor = state => findingsIn(state).find(({cause}) => cause === 'not-followed').fix.summary;

	test('points to the reload and then the plugin', () => {
		expect(adviceFor(astray())).toMatch(/reload that did not happen.*plugin of slack/);
		expect(adviceFor(astray({gateway: {reload: {mode: 'off'}}}))).toMatch(/gateway\.reload\.mode .* is off/);
	});

	test('points to the plugin alone once a restart lies in between', () => {
		const state = astray();
		state.sql(`INSERT INTO gateway_boot_lifecycle VALUES (${now - hour})`, state.sharedPath);
		expect(adviceFor(state)).toMatch(/no reload was missed: suspect the plugin of slack/);
	});
});

describe('a run-time binding', () => {
	const target = 'agent:ops:acp:1';
	const bound = options =>
		configured({agents}, {[target]: {}})
			.message(room, 'slack', 'channel:C1')
			.bind('slack', 'C1', target, options);

	test('holds its chat under any proposal, and leaves the usual session in peace', () => {
		const state = bound();
		expect(causesIn(state)).toEqual([]);
		const rebinding = ['--set', 'bindings=[{agentId: "ops", match: {channel: "slack"}}]'];
		expect(movesIn(state, ...rebinding)).toMatchObject([{current: target, proposed: target, effect: 'stays'}]);
	});

	test.each([{expiresAt: now - 1}, {metadata: {pluginBindingOwner: 'plugin'}}])('with %j holds nothing', options => {
		expect(movesIn(bound(options), ...isolating)).toMatchObject([{current: room}]);
	});
});

test('simulate follows each session of a broadcast', () => {
	const state = configured({agents}).message(room, 'slack', 'channel:C1');
	const result = ask(state.dir, ['simulate', '--set', 'broadcast={"slack:C1": ["ops", "main"]}']).json;
	expect(result).toMatchObject({sessionCount: 2, shared: [], stranded: []});
	expect(result.conversations).toMatchObject([
		{current: room, proposed: opsRoom, effect: 'starts-empty'},
		{current: room, proposed: room, effect: 'stays'},
	]);
});

describe('a variable that is not set', () => {
	const inPeer = {agentId: 'ops', match: {channel: 'slack', peer: {kind: 'channel', id: '${ROOM}'}}};
	const routing = causes => causes.filter(cause => /^(route-drift|binding-dead|dm-shared)/.test(cause));

	test('in a binding makes its chats unknown, and raises nothing', () => {
		const state = dms(configured({agents, bindings: [inPeer]}), ['irc', 'a']).message(opsRoom, 'slack', 'channel:C1');
		expect(routing(causesIn(state))).toEqual([]);
		const unknown = movesIn(state, ...isolating).map(move => [move.channel, move.unknown]);
		expect(Object.fromEntries(unknown)).toEqual({slack: ['variable'], irc: []});
		const {steps} = ask(state.dir, ['route', '--channel', 'slack', '--peer', 'channel:C1']).json;
		expect(steps.at(-1)).toMatchObject({step: 'unknown', reason: expect.stringContaining('${ROOM}')});
	});

	test('as a binding’s agent leaves route with no answer', () => {
		const {dir} = configured({agents, bindings: [{agentId: '${AGENT}', match: {channel: 'slack'}}]});
		expect(ask(dir, ['route', '--channel', 'slack', '--peer', 'direct:U1']).json.error.code).toBe('variable-unset');
		expect(ask(dir, ['route', '--channel', 'irc', '--peer', 'direct:a']).json.sessionKey).toBe(main);
	});

	test('in a link or an allowlist raises nothing', () => {
		const session = {dmScope: 'per-peer', identityLinks: {ann: ['slack:${ANN}']}};
		expect(routing(causesIn(configured({session}).message('agent:main:direct:ann', 'slack', 'direct:U1')))).toEqual([]);
		expect(routing(causesIn(configured({channels: {slack: {allowFrom: ['U1', '${ANN}']}}})))).toEqual([]);
	});
});
