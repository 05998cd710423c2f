import {describe, expect, test} from 'vitest';
import {validate} from '../../source/config/validate.js';
import {newestRules, rulesFor} from '../../source/model/releases.js';
import {routeMessage} from '../../source/model/routing/channels.js';
import {createRouter, routeCore} from '../../source/model/routing/route.js';
import {sendVerdict} from '../../source/model/send-policy.js';
import {toSession} from '../../source/model/session.js';
import {vectors} from '../support/vectors.js';

const answerOf = ({agentId, sessionKey, matchedBy}) =>
	agentId ? {agentId, sessionKey, matchedBy} : {error: 'no-owner'};

test.each(vectors('routing'))('$release $name', ({release, config, message, expect: answer}) => {
	const rules = rulesFor(release);
	const router = createRouter(config, rules);
	expect(validate(config, rules)).toEqual([]);
	expect(answerOf(routeCore(router, message))).toEqual(answer);
	// No channel plugin was loaded for the vectors, and plugins treat threads in their own ways.
	if (!message.threadId) expect(answerOf(routeMessage(router, message))).toEqual(answer);
});

describe('channel plugins', () => {
	const topicAgent = {channels: {telegram: {groups: {'-100': {topics: {7: {agentId: 'ops'}}}}}}};
	const parentBinding = {bindings: [{agentId: 'ops', match: {channel: 'discord', peer: {kind: 'channel', id: '1'}}}]};
	const slackPrefix = {bindings: [{agentId: 'ops', match: {channel: 'slack', peer: {kind: 'direct', id: 'user:U1'}}}]};

	test.each([
		[{}, 'telegram', 'group:-100', {threadId: '7'}, 'agent:main:telegram:group:-100:topic:7'],
		[topicAgent, 'telegram', 'group:-100', {threadId: '7'}, 'agent:ops:telegram:group:-100:topic:7'],
		[{}, 'telegram', 'direct:5', {threadId: '7'}, 'agent:main:main:thread:5:7'],
		[{}, 'telegram', 'direct:5', {accountId: 'work'}, 'agent:main:telegram:work:direct:5'],
		[{channels: {telegram: {accounts: {work: {}}}}}, 'telegram', 'direct:5', {accountId: 'work'}, 'agent:main:main'],
		[
			{},
			'whatsapp',
			'group:1@g.us',
			{accountId: 'biz'},
			'agent:main:whatsapp:group:1@g.us:thread:whatsapp-account-biz',
		],
		[parentBinding, 'discord', 'channel:1', {threadId: '9'}, 'agent:ops:discord:channel:9'],
		[{}, 'slack', 'channel:C1', {threadId: '17.1'}, 'agent:main:slack:channel:c1:thread:17.1'],
		[slackPrefix, 'slack', 'direct:U1', {threadId: '17.1'}, 'agent:ops:main'],
		[{}, 'matrix', 'channel:!Room:x', {threadId: '$Ev'}, 'agent:main:matrix:channel:!Room:x:thread:$Ev'],
		[
			{channels: {matrix: {dm: {sessionScope: 'per-room'}}}},
			'matrix',
			'direct:@a:x',
			{parentPeer: {kind: 'channel', id: '!R:x'}},
			'agent:main:matrix:channel:!R:x',
		],
		[
			{channels: {feishu: {groupSessionScope: 'group_topic_sender'}}},
			'feishu',
			'group:oc',
			{threadId: 't'},
			'agent:main:feishu:group:oc:topic:t:sender:<sender>',
		],
		[{}, 'msteams', 'group:19', {threadId: '4'}, 'agent:main:msteams:group:19'],
	])('%j: %s %s %j lands in %s', (config, channel, peer, extra, key) => {
		const [, kind, id] = /^(\w+):(.+)$/.exec(peer);
		expect(routeMessage(createRouter(config, newestRules), {channel, peer: {kind, id}, ...extra}).sessionKey).toBe(key);
	});
});

test('every binding says why it won or lost', () => {
	const matches = [
		{channel: 'irc'},
		{channel: 'slack', accountId: 'work'},
		{channel: 'slack', accountId: '*'},
		{channel: 'slack', teamId: 'T1'},
		{channel: 'slack', teamId: 'T1', accountId: '*'},
		{channel: 'slack', peer: {kind: 'direct', id: 'u1'}},
	];
	const router = createRouter({bindings: matches.map(match => ({agentId: 'main', match}))}, newestRules);
	const {considered} = routeMessage(router, {channel: 'slack', teamId: 'T1', peer: {kind: 'direct', id: 'U1'}});
	expect(considered.map(item => item.mismatch ?? item.outcome)).toEqual([
		'channel',
		'account',
		'outranked',
		'won',
		'later',
		'peer',
	]);
});

test('send policy: the entry is final, a deny beats an earlier allow, and an ambiguous key is denied', () => {
	const rules = [{action: 'allow'}, {action: 'deny', match: {channel: 'IRC', chatType: 'group'}}];
	const verdict = (key, entry = {}) => sendVerdict({sendPolicy: {rules}}, toSession('main', key, entry));
	expect(verdict('agent:main:irc:group:#ops')).toMatchObject({action: 'deny', because: 'rule'});
	expect(verdict('agent:main:irc:channel:#ops')).toMatchObject({action: 'allow', because: 'rule'});
	expect(verdict('agent:main:irc:group:#ops', {sendPolicy: 'allow'})).toMatchObject({
		action: 'allow',
		because: 'entry',
	});
	expect(verdict('agent:main:slack:group:direct:x')).toMatchObject({action: 'deny', because: 'ambiguous-key'});
});
