import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import * as modelled from '../../source/model/channels/list.js';
import {newestRules, rulesFor} from '../../source/model/releases.js';
import {rulesExplain} from '../../source/model/routing/explain.js';
import {routeMessage, routesOf} from '../../source/model/routing/inbound.js';
import {createRouter} from '../../source/model/routing/router.js';
import {bindingsInForce} from '../../source/model/routing/runtime-bindings.js';
import {dmScopes} from '../../source/model/settings.js';
import {scratch} from '../support/folders.js';
import {ask} from '../support/program.js';
import {vectors} from '../support/vectors.js';

const peerOf = text => ({kind: text.split(':')[0], id: text.slice(text.indexOf(':') + 1)});
const bind = (channel, peer, more) => ({agentId: 'ops', match: {channel, peer: peerOf(peer), ...more}});
const acp = (...match) => ({...bind(...match), type: 'acp'});
const on = (channel, block) => ({channels: {[channel]: block}});

/** Every key that the message lands in, without `agent:`. */
function keysFor(config, channel, peer, extra, {rules = newestRules, bound = [], variables} = {}) {
	const router = {...createRouter(config, rules, {variables}), runtimeBindings: bindingsInForce(bound, 1000)};
	const routes = routesOf(routeMessage(router, {channel, peer: peerOf(peer), ...extra}));
	return routes.map(({sessionKey}) => sessionKey?.replace(/^agent:/, '')).join(' ');
}

test.each(vectors('routes').map(line => [line.name, line]))('%s', (_, {config, release, args: [args], expected}) => {
	const {sessionKey} = ask(scratch({'openclaw.json': config}), [...args, '--release', release]).json;
	expect(sessionKey.replace(/:[\da-f]{16}$/, ':<hash>')).toBe(expected);
});

describe('the plugins’ own rules', () => {
	const thread = {threadId: '7'};
	const topics = on('telegram', {groups: {'*': {topics: {7: {agentId: 'ops'}}}}});
	const slackModes = on('slack', {replyToMode: 'all', channels: {c2: {replyToMode: 'off'}}});
	const matrixDms = on('matrix', {dm: {sessionScope: 'per-room'}, accounts: {a: {dm: {threadReplies: 'off'}}}});
	const inRoom = {parentPeer: peerOf('channel:!R:x')};
	const feishu = block => on('feishu', {groupSessionScope: 'group_sender', ...block});

	test.each([
		[{}, 'telegram', 'group:-100', thread, 'main:telegram:group:-100:topic:7'],
		[topics, 'telegram', 'group:-100', thread, 'ops:telegram:group:-100:topic:7'],
		[topics, 'telegram', 'group:-100:topic:8', {}, 'main:telegram:group:-100:topic:8'],
		[topics, 'telegram', 'direct:5', thread, 'main:main:thread:5:7'],
		[{}, 'telegram', 'direct:5', {accountId: 'work'}, 'main:telegram:work:direct:5'],
		[on('telegram', {accounts: {work: {}}}), 'telegram', 'direct:5', {accountId: 'work'}, 'main:main'],
		[{}, 'whatsapp', 'group:1@g.us', {accountId: 'biz'}, 'main:whatsapp:group:1@g.us:thread:whatsapp-account-biz'],
		[{bindings: [bind('discord', 'channel:1')]}, 'discord', 'channel:1', thread, 'ops:discord:channel:7'],
		[{}, 'slack', 'channel:C1', thread, 'main:slack:channel:c1:thread:7'],
		[slackModes, 'slack', 'channel:C1', {}, 'main:slack:channel:c1:thread:<root>'],
		[slackModes, 'slack', 'channel:C2', {}, 'main:slack:channel:c2'],
		[slackModes, 'slack', 'group:G1', {}, 'main:slack:group:g1'],
		[slackModes, 'slack', 'direct:U1', thread, 'main:main'],
		[{}, 'slack', 'direct:team:T1:user:U1', {}, 'main:main:account:default:team:t1'],
		...['user:U1', 'slack:U1', '<@U1>', '@U1'].map(id => [
			{bindings: [bind('slack', `direct:${id}`)]},
			'slack',
			'direct:U1',
			{},
			'ops:main',
		]),
		[{bindings: [bind('slack', 'direct:#U1')]}, 'slack', 'direct:U1', {}, 'main:main'],
		[{bindings: [bind('slack', 'channel:user:C1')]}, 'slack', 'channel:C1', {}, 'main:slack:channel:c1'],
		[{}, 'matrix', 'channel:!Room:x', {threadId: '$Ev'}, 'main:matrix:channel:!Room:x:thread:$Ev'],
		[on('matrix', {threadReplies: 'always'}), 'matrix', 'channel:!R:x', {}, 'main:matrix:channel:!R:x:thread:<root>'],
		[matrixDms, 'matrix', 'direct:@a:x', {...inRoom, ...thread}, 'main:matrix:channel:!R:x'],
		[matrixDms, 'matrix', 'direct:@a:x', {}, 'main:matrix:channel:<room>'],
		[
			feishu({groupSessionScope: 'group_topic_sender'}),
			'feishu',
			'group:oc',
			thread,
			'main:feishu:group:oc:topic:7:sender:<sender>',
		],
		[feishu({groups: {OC: {groupSessionScope: 'group'}}}), 'feishu', 'group:oc:sender:s', {}, 'main:feishu:group:oc'],
		[
			feishu({accounts: {a: {groupSessionScope: 'group_topic'}}}),
			'feishu',
			'group:oc',
			thread,
			'main:feishu:group:oc:topic:7',
		],
		[
			on('feishu', {topicSessionMode: 'enabled', replyInThread: 'enabled'}),
			'feishu',
			'group:oc',
			{},
			'main:feishu:group:oc:topic:<root>',
		],
		[{}, 'msteams', 'group:19', thread, 'main:msteams:group:19'],
		[{}, 'msteams', 'channel:19', thread, 'main:msteams:channel:19:thread:7'],
		[{}, 'mattermost', 'channel:c', thread, 'main:mattermost:channel:c:thread:7'],
		[on('mattermost', {replyToMode: 'first'}), 'mattermost', 'group:c', {}, 'main:mattermost:group:c:thread:<root>'],
		[on('mattermost', {replyToMode: 'all'}), 'mattermost', 'direct:u', thread, 'main:main'],
		[
			on('mattermost', {replyToModeByChatType: {direct: 'all'}}),
			'mattermost',
			'direct:u',
			thread,
			'main:main:thread:7',
		],
		[{session: {dmScope: 'per-peer'}}, 'googlechat', 'direct:users/1', {}, 'main:direct:<room>'],
		...['signal', 'imessage', 'line', 'qqbot'].map(name => [{}, name, 'group:9', thread, `main:${name}:group:9`]),
	])('%j: %s %s %j lands in %s', (config, channel, peer, extra, key) => {
		expect(keysFor(config, channel, peer, extra)).toBe(key);
	});
});

test.each([
	['the first by name', 'slack', {accounts: {b: {}, a: {}}}, 'a'],
	['defaultAccount', 'slack', {defaultAccount: 'B', accounts: {b: {}, a: {}}}, 'b'],
	['not a defaultAccount that is unlisted', 'slack', {defaultAccount: 'c', accounts: {b: {}}}, 'b'],
	['the channel’s own login', 'signal', {account: '+1', accounts: {b: {}}}, 'default'],
	['a login in the environment', 'discord', {accounts: {b: {}}}, 'default'],
])('with no account given, a message is on %s', (_, channel, block, account) => {
	const config = {...on(channel, block), session: {dmScope: 'per-account-channel-peer'}};
	const variables = {DISCORD_BOT_TOKEN: 'x'};
	expect(keysFor(config, channel, 'direct:1', {}, {variables})).toBe(`main:${channel}:${account}:direct:1`);
});

describe('what overrides the route', () => {
	const agents = {entries: {main: {default: true}, ops: {}, lab: {}}};
	const room = ['discord', 'channel:700'];
	const inAcp = 'ops:acp:binding:discord:default:2d76a569b2bd202a';
	const boundTo = (targetKey, more) => ({
		bound: [{channel: 'discord', accountId: 'default', conversationId: 'channel:700', targetKey, ...more}],
	});

	test('an ACP binding holds a room’s threads too, unless one has its own', () => {
		const bindings = [acp(...room), {...acp('discord', 'channel:8'), agentId: 'lab'}];
		expect(keysFor({agents, bindings}, ...room)).toBe(inAcp);
		expect(keysFor({agents, bindings}, ...room, {threadId: '7'})).toBe(inAcp);
		expect(keysFor({agents, bindings}, ...room, {threadId: '8'})).toMatch(/^lab:acp:binding:/);
	});

	test('an ACP binding for the account beats an earlier one for any', () => {
		const bindings = [{...acp(...room, {accountId: '*'}), agentId: 'lab'}, acp(...room)];
		expect(keysFor({agents, bindings}, ...room)).toBe(inAcp);
	});

	test.each([
		['telegram', 'group:-1', 'main:telegram:group:-1'],
		['feishu', 'group:oc', 'main:feishu:group:oc'],
		['signal', 'group:g', 'main:signal:group:g'],
	])('no ACP binding holds %s %s', (channel, peer, key) => {
		expect(keysFor({agents, bindings: [acp(channel, peer)]}, channel, peer)).toBe(key);
	});

	test('a run-time binding beats an ACP binding until it expires, and never leads to a cron run', () => {
		const under = surroundings => keysFor({agents, bindings: [acp(...room)]}, ...room, {}, surroundings);
		expect(under(boundTo('agent:lab:acp:1', {expiresAt: 1001}))).toBe('lab:acp:1');
		expect(under(boundTo('agent:lab:acp:1', {expiresAt: 1000}))).toBe(inAcp);
		expect(under(boundTo('agent:lab:acp:1', {accountId: 'other'}))).toBe(inAcp);
		expect(under(boundTo('agent:lab:cron:job:run:1'))).toBe(inAcp);
	});

	test('a broadcast gives each listed agent a session, on any channel from 2026.9.6', () => {
		const config = {
			agents,
			broadcast: {'slack:C1': {agents: ['ops', 'gone', 'Lab', 'ops']}, 'slack:U1': ['ops', 'lab']},
		};
		const inThread = {accountId: 'b', threadId: '7'};
		expect(keysFor(config, 'slack', 'channel:C1', inThread)).toBe(
			['ops', 'lab'].map(id => `${id}:slack:channel:c1:thread:slack-account-b:thread:7`).join(' '),
		);
		expect(keysFor(config, 'slack', 'direct:U1')).toBe('ops:main lab:main');
		expect(keysFor(config, 'slack', 'direct:U1', {}, {rules: rulesFor('2026.8.1')})).toBe('main:main');
	});

	test('a bare id broadcasts only on WhatsApp and in Feishu’s groups', () => {
		const config = {agents, session: {groupScope: 'main'}, broadcast: {g: ['ops']}};
		expect(['whatsapp', 'feishu', 'line'].map(channel => keysFor(config, channel, 'group:g'))).toEqual([
			'ops:whatsapp:group:g',
			'ops:main',
			'main:main',
		]);
	});
});

test('the rules explain every key that they give, and none with a part added', () => {
	const chats = fc.record({
		channel: fc.constantFrom(...Object.keys(modelled), 'other'),
		accountId: fc.constantFrom('default', 'work'),
		peer: fc.record({kind: fc.constantFrom('direct', 'group', 'channel'), id: fc.constantFrom('Ab1', '+15', '!R:x')}),
		threadId: fc.constantFrom(undefined, '7'),
	});
	fc.assert(
		fc.property(chats, fc.constantFrom(...dmScopes), fc.boolean(), fc.boolean(), (chat, dmScope, isLinked, isAcp) => {
			const session = {dmScope, identityLinks: isLinked ? {Ann: [chat.peer.id]} : {}};
			const bindings = isAcp ? [acp(chat.channel, `group:${chat.peer.id}`, {accountId: '*'})] : [];
			const {message, sessionKey} = routeMessage(createRouter({session, bindings}, newestRules), chat);
			expect(rulesExplain(message, sessionKey, new Set(['ann']))).toBe(true);
			expect(rulesExplain(message, sessionKey.replace(/(:thread:.*)?$/, ':shard:2'), new Set(['ann']))).toBe(false);
		}),
		{numRuns: 1000},
	);
});
