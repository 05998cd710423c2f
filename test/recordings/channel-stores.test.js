import {describe, expect, test} from 'vitest';
import {buildInstall, openCase} from '../support/cases.js';
import {writeFiles} from '../support/folders.js';
import {ask} from '../support/program.js';
import {vectors} from '../support/vectors.js';

const routingIds = ['dm-shared', 'route-drift', 'binding-dead', 'key-twins'];

const warningsIn = findings => findings.filter(({id, severity}) => severity !== 'info' && routingIds.includes(id));
const idsOf = findings => [...new Set(warningsIn(findings).map(({id}) => id))].sort();
const inOrder = chats => chats.map(({channel, peer, key}) => `${channel} ${peer.kind}:${peer.id} ${key}`).sort();

test.each(vectors('channels').map(store => [store.release, store.name, store]))('%s %s', (_release, _name, store) => {
	const dir = buildInstall(store);
	const answer = (...words) => ask(dir, [...words, '--now', String(store.now), '--tz', 'UTC']).json;
	const {conversations} = answer('simulate').scopes[store.config.session?.dmScope ?? 'main'];
	expect(inOrder(conversations.map(chat => ({...chat, key: chat.current})))).toEqual(inOrder(store.expect.chats));

	const {findings} = answer('check');
	expect(idsOf(findings)).toEqual(store.expect.warns);
	expect(findings.map(({cause}) => cause)).not.toContain('not-modelled');
	const dms = store.expect.chats.filter(({peer, key}) => peer.kind === 'direct' && key === 'agent:main:main');
	if (dms.length > 0) expect(answer('show', 'agent:main:main').senders).toHaveLength(store.expect.people ?? dms.length);

	if (!store.then) return;
	writeFiles(dir, {'openclaw.json': store.then.config});
	const later = answer('check').findings;
	expect(idsOf(later)).toEqual(store.then.warns);
	// No chat is lost from the alarm.
	expect(warningsIn(later).flatMap(({keys}) => keys).length).toBeGreaterThanOrEqual(store.expect.chats.length);
});

describe('cases', () => {
	const routeOf = ({answer, args}) => answer(...args.find(([name]) => name === 'route')).json;

	test('an ACP binding decides the route, and traffic that lands elsewhere is reported', () => {
		const install = openCase('acp-binding-ignored');
		expect(routeOf(install)).toMatchObject({
			agentId: 'coder',
			override: 'acp',
			sessionKey: expect.stringMatching(/^agent:coder:acp:binding:feishu:default:[\da-f]{16}$/),
		});
		expect(warningsIn(install.findings())).toMatchObject([
			{id: 'route-drift', keys: ['agent:main:feishu:direct:ou_a']},
		]);
	});

	test('a run-time binding decides the route, and one to no session is reported', () => {
		const install = openCase('runtime-binding-to-dead-session');
		expect(routeOf(install)).toMatchObject({sessionKey: 'agent:work:acp:gone', override: 'runtime', exists: false});
		expect(warningsIn(install.findings())).toMatchObject([
			{id: 'binding-dead', cause: 'no-session', keys: ['agent:work:acp:gone']},
		]);
	});

	test('a broadcast group has a session under each agent, and is healthy', () => {
		const install = openCase('whatsapp-broadcast-group');
		expect(routeOf(install).sessionKeys).toEqual(Object.keys(install.entries));
		expect(install.findings()).toEqual([]);
	});

	test('a Feishu group has its own scope', () => {
		const install = openCase('feishu-per-group-scope');
		expect(routeOf(install)).toMatchObject({sessionKey: 'agent:main:feishu:group:oc_room1:topic:om_t1', exists: true});
		expect(install.findings()).toEqual([]);
	});

	test('a top-level Slack message opens a thread', () => {
		const install = openCase('slack-root-seeds-thread');
		expect(routeOf(install)).toMatchObject({
			sessionKey: 'agent:main:slack:channel:c0room1:thread:<root>',
			exists: false,
		});
		expect(warningsIn(install.findings())).toEqual([]);
	});

	test('with no account given, the only one is used', () => {
		expect(routeOf(openCase('route-assumes-unconfigured-account'))).toMatchObject({
			sessionKey: 'agent:work:main',
			accountId: 'bot1',
			matchedBy: 'binding.account',
		});
	});
});
