import {readFile} from 'node:fs/promises';
import {expect, test} from 'vitest';
import {ada, ben, group, mainKey, ownKey, topic} from '../rig/chats.js';
import {answer, command, storedRows} from '../rig/clawloupe.js';
import {gateway, patience} from '../rig/gateway.js';

const chats = [ada, ben, group, topic];
const roomKeys = ['agent:main:telegram:group:-1001000000001', 'agent:main:telegram:group:-1001000000002:topic:42'];
const sharedKeys = [mainKey, mainKey, ...roomKeys];
const separateKeys = [ownKey(ada), ownKey(ben), ...roomKeys];

/** Predicts a key for each chat, writes in each, and checks that every message is in that session and no other. */
export async function landAsPredicted(senders) {
	const predicted = senders.map(chat => answer(['route', '--channel', 'telegram', ...chat.route]).sessionKey);
	const notes = [];
	for (const chat of senders) notes.push(await gateway.hear(chat));

	const keys = Object.keys(await gateway.list());
	const histories = await Promise.all(keys.map(key => gateway.history(key)));
	const landed = notes.map(note => keys.filter((_, index) => histories[index].includes(`seen ${note}`)));
	expect(landed).toEqual(predicted.map(key => [key]));
	return predicted;
}

const sharing = () =>
	command(['check']).json.findings.find(({id, severity}) => id === 'dm-shared' && severity === 'critical');

export function routing() {
	test('under dmScope main, messages land where route said', async () => {
		expect(await landAsPredicted(chats)).toEqual(sharedKeys);
		expect(Object.keys(storedRows()).sort()).toEqual(Object.keys(await gateway.list()).sort());
	});

	test('check finds the two people who share the main session', () => {
		expect(command(['check']).status).toBe(1);
		expect(sharing()).toMatchObject({title: '2 people share one DM context', basis: 'observed', keys: [mainKey]});
	});

	test('simulate finds the conversations, and where per-channel-peer would put them', () => {
		const {conversations, shared} = answer(['simulate', '--dm-scope', 'per-channel-peer']);
		const moves = conversations.map(({storedIn, current, proposed}) => ({storedIn, current, proposed}));
		const expected = sharedKeys.map((key, index) => ({storedIn: [key], current: key, proposed: separateKeys[index]}));
		expect(moves).toHaveLength(chats.length);
		expect(moves).toEqual(expect.arrayContaining(expected));
		expect(shared).toEqual([]);
	});

	test('after a change to per-channel-peer, messages land where route said', async () => {
		await gateway.restartWith({dmScope: 'per-channel-peer'});
		expect(await landAsPredicted(chats)).toEqual(separateKeys);
	});

	test('under an edit that it rejects, messages still land where route said', async () => {
		// 2026.9.6 keeps a copy on a reload, and not always at start-up.
		gateway.editConfig(({session}) => Object.assign(session, {resetTriggers: ['/new', '/reset']}));
		const copy = () => readFile(`${gateway.stateDir}/openclaw.json.last-good`, 'utf8');
		await expect.poll(copy, {timeout: patience}).toContain('resetTriggers');
		const said = gateway.output.length;
		gateway.editConfig(({session}) => Object.assign(session, {dmScope: 'main', stray: true}));
		await expect.poll(() => gateway.output.slice(said), {timeout: patience}).toMatch(/invalid config/i);
		expect(command(['config']).json).toMatchObject({valid: false, lastGood: expect.stringMatching(/last-good$/)});
		expect(await landAsPredicted([ada])).toEqual([ownKey(ada)]);
		gateway.editConfig(({session}) => Object.assign(session, {dmScope: 'per-channel-peer', stray: undefined}));
	});

	test('simulate says what going back to main would share and strand', () => {
		const {conversations, shared, stranded} = answer(['simulate', '--dm-scope', 'main']);
		expect(conversations).toHaveLength(chats.length);
		expect(conversations.find(({peer}) => peer.id === ada.id).storedIn.sort()).toEqual([mainKey, ownKey(ada)]);
		expect(shared).toMatchObject([{key: mainKey, people: 2}]);
		expect(stranded.sort()).toEqual([ownKey(ada), ownKey(ben)]);
	});
}
