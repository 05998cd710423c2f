import {expect, test} from 'vitest';
import {validate} from '../../source/config/validate.js';
import {newestRules, rulesFor} from '../../source/model/releases.js';
import {routeMessage} from '../../source/model/routing/inbound.js';
import {considerationsOf} from '../../source/model/routing/route.js';
import {routeCore} from '../../source/model/routing/route.js';
import {createRouter} from '../../source/model/routing/router.js';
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
	const isAcp = config.bindings?.some(({type}) => type === 'acp');
	// No channel plugin was loaded for the vectors, and it is the plugins that apply threads and ACP bindings.
	if (!message.threadId && !isAcp) expect(answerOf(routeMessage(router, message))).toEqual(answer);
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
	const considered = considerationsOf(
		routeMessage(router, {channel: 'slack', teamId: 'T1', peer: {kind: 'direct', id: 'U1'}}),
	);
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
