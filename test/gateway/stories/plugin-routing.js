import {randomUUID} from 'node:crypto';
import {expect, test} from 'vitest';
import {answer, command} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {
	bench,
	choir,
	garden,
	groupDm,
	helpdesk,
	hiddenDm,
	hikers,
	kitchen,
	lab,
	library,
	signalDm,
	slackDm,
	threadOf,
} from '../rig/plugin-chats.js';

const keyOf = (agent, kind, {channel, id}) =>
	`agent:${agent}:${channel}:${kind}:${channel === 'slack' ? id.toLowerCase() : id}`;

const bindPeer = (agentId, channel, kind, id) => ({agentId, match: {channel, peer: {kind, id}}});

const warnings = () => command(['check']).json.findings.filter(({severity}) => severity !== 'info');

async function sessionsWith(text) {
	const keys = Object.keys(await gateway.list());
	const histories = await Promise.all(keys.map(key => gateway.history(key)));
	return keys.filter((_, index) => histories[index].includes(text));
}

/**
 * Asks route, writes in the chat, and holds both to the key. Gives the message's ts, which `<root>` in a key stands for.
 * A wrong prediction does not stop the test, since later tests count on its traffic.
 */
async function land(chat, key) {
	const predicted = answer(['route', '--channel', chat.channel, ...chat.route]).sessionKey;
	const {text, event} = await gateway.hearIn(chat);
	expect(await sessionsWith(`seen ${text}`), 'where it landed').toEqual([key.replace('<root>', event.ts)]);
	expect.soft(predicted, 'what route said').toBe(key);
	return event.ts;
}

/** The chats that write both before and after the reload. */
function regulars({slackDmKey, signalDmKey}) {
	test('a Slack DM and a reply in its thread share a session', async () => {
		const ts = await land(slackDm, slackDmKey);
		await land(threadOf(slackDm, ts), slackDmKey);
	});

	test('a Slack channel has a session, and a thread in it another', async () => {
		const key = keyOf('main', 'channel', garden);
		const ts = await land(garden, key);
		await land(threadOf(garden, ts), `${key}:thread:${ts}`);
	});

	test('a Slack group DM is a group', () => land(groupDm, keyOf('main', 'group', groupDm)));

	test('with replyToMode all, each top-level message starts a session that its replies join', async () => {
		const key = keyOf('main', 'channel', helpdesk);
		const first = await land(helpdesk, `${key}:thread:<root>`);
		await land(helpdesk, `${key}:thread:<root>`);
		await land(threadOf(helpdesk, first), `${key}:thread:${first}`);
	});

	test('a Signal DM goes to the agent of its channel', () => land(signalDm, signalDmKey));

	test('a Signal group keeps the case of its id', () => land(choir, keyOf('second', 'group', choir)));
}

export function beforeReload() {
	regulars({slackDmKey: 'agent:main:main', signalDmKey: 'agent:second:main'});

	test('check has no warning', () => {
		expect(warnings()).toEqual([]);
	});

	test.each([
		{channel: 'slack', to: 'user:U0STRANGER1', agentId: 'main'},
		{channel: 'signal', to: '+15555550199', agentId: 'second'},
	])('a stranger who is only written to on $channel does not share the main session', async target => {
		const key = `agent:${target.agentId}:main`;
		const message = `greetings to ${target.to}`;
		await gateway.call('send', {...target, message, idempotencyKey: randomUUID()});
		expect(gateway.mocks[target.channel].replies.at(-1)).toContain(message);
		expect(await sessionsWith(message)).toEqual([key]);
		expect(warnings().filter(({keys}) => keys.includes(key))).toEqual([]);
	});
}

export function afterReload() {
	test('a new binding, written #C…, applies with no restart', async () => {
		const {connections} = gateway.mocks.signal;
		await gateway.reloadWith(config => {
			config.session.dmScope = 'per-channel-peer';
			config.bindings.push(
				bindPeer('second', 'slack', 'channel', `#${kitchen.id}`),
				bindPeer('second', 'slack', 'channel', `channel:${library.id}`),
				bindPeer('main', 'signal', 'group', hikers.id),
				{agentId: 'second', match: {channel: 'slack', accountId: '*', teamId: lab.team}},
			);
		});
		await land(kitchen, keyOf('second', 'channel', kitchen));
		expect(gateway.mocks.signal.connections).toBe(connections);
	});

	test('a binding written channel:C… catches its channel', () => land(library, keyOf('second', 'channel', library)));

	test('a binding by team catches that workspace', () => land(bench, keyOf('second', 'channel', bench)));

	test('a binding catches a Signal group', () => land(hikers, keyOf('main', 'group', hikers)));

	regulars({slackDmKey: keyOf('main', 'direct', slackDm), signalDmKey: keyOf('second', 'direct', signalDm)});

	test('a Signal sender with a hidden number is known by uuid', async () => {
		// Letting the sender in restarts the channel, which is why it was no part of the first reload.
		const {signal} = gateway.mocks;
		const {connections} = signal;
		await gateway.reloadWith(config => config.channels.signal.allowFrom.push(hiddenDm.id));
		await expect.poll(() => signal.connections, {timeout: 60_000}).toBeGreaterThan(connections);
		await land(hiddenDm, keyOf('second', 'direct', hiddenDm));
	});

	test('check has no warning once every chat has written', () => {
		expect(warnings()).toEqual([]);
	});

	test('check warns of a chat that wrote to one agent and then to the other', async () => {
		await gateway.reloadWith(config => config.bindings.push(bindPeer('second', 'slack', 'group', groupDm.id)));
		await land(groupDm, keyOf('second', 'group', groupDm));
		const keys = expect.arrayContaining([keyOf('main', 'group', groupDm)]);
		expect(warnings()).toMatchObject([{id: 'route-drift', cause: 'two-rows', keys}]);
	});
}
