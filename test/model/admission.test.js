import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {admit} from '../../source/model/admission/index.js';
import {newestRules} from '../../source/model/releases.js';
import {routeMessage} from '../../source/model/routing/inbound.js';
import {parsePeer} from '../../source/model/routing/message.js';
import {createRouter} from '../../source/model/routing/router.js';

function judge(channel, block, peer, {senderId, mentioned, approved = [], activation, config, ...facts} = {}) {
	const router = createRouter({channels: {[channel]: block}, ...config}, newestRules);
	const route = routeMessage(router, {channel, peer: parsePeer(peer), ...facts});
	return admit(router, route, {senderId, mentioned, approved, activation});
}

/** Each case is the verdict with the setting that decides it, the channel's block, the peer and what else is known. */
const cases = (channel, table) =>
	describe(channel, () =>
		test.each(table)('%s: %j', (expected, block, peer, known) => {
			const {verdict, source} = judge(channel, block, peer, known);
			expect(`${verdict} ${source.join('.').replace(`channels.${channel}.`, '')}`).toBe(expected);
		}),
	);

const named = {senderId: '1', mentioned: true};
const friends = {accessGroups: {friends: {type: 'message.senders', members: {telegram: ['1']}}}};
const second = {accountId: 'second'};

cases('telegram', [
	['pairing dmPolicy', {}, 'direct:1'],
	['admitted dmPolicy', {}, 'direct:1', {approved: ['1']}],
	['admitted allowFrom', {allowFrom: ['tg:1']}, 'direct:1'],
	['admitted allowFrom', {allowFrom: ['accessGroup:friends']}, 'direct:1', {config: friends}],
	['dropped allowFrom', {dmPolicy: 'allowlist', allowFrom: [2]}, 'direct:1', {approved: ['1']}],
	['dropped allowFrom', {dmPolicy: 'open', allowFrom: ['@ada']}, 'direct:1'],
	['unchecked allowFrom', {dmPolicy: 'allowlist', allowFrom: ['${OWNER}']}, 'direct:1'],
	['dropped dmPolicy', {dmPolicy: 'disabled', allowFrom: [1]}, 'direct:1'],
	['dropped direct.1.enabled', {allowFrom: [1], direct: {1: {enabled: false}}}, 'direct:1'],
	['dropped enabled', {enabled: false, allowFrom: [1]}, 'direct:1'],
	['dropped allowFrom', {allowFrom: [2], accounts: {second: {dmPolicy: 'open', allowFrom: ['*']}}}, 'direct:1', second],
	['dropped groups', {}, 'group:-5', named],
	['dropped groups', {groupPolicy: 'open', groups: {'-6': {}}}, 'group:-5', named],
	['admitted groups.-5.requireMention', {groupPolicy: 'open'}, 'group:-5', named],
	['needs-mention groups.-5.requireMention', {groups: {'-5': {}}}, 'group:-5'],
	['admitted /activation', {groups: {'-5': {}}}, 'group:-5', {activation: 'always'}],
	['admitted groups.*.requireMention', {groups: {'-5': {}, '*': {requireMention: false}}}, 'group:-5'],
	['dropped groupAllowFrom', {groups: {'*': {}}}, 'group:-5', named],
	['dropped allowFrom', {allowFrom: [2], groups: {'-5': {}}}, 'group:-5', {...named, approved: ['1']}],
	['unchecked groupAllowFrom', {groupAllowFrom: [2], groups: {'-5': {}}}, 'group:-5', {mentioned: true}],
	['dropped groups.-5.allowFrom', {groupPolicy: 'open', groups: {'-5': {allowFrom: [2]}}}, 'group:-5', named],
	[
		'dropped groups.-5.topics.7.enabled',
		{groups: {'-5': {topics: {7: {enabled: false}}}}},
		'group:-5',
		{threadId: '7'},
	],
	['dropped bindings', {groupPolicy: 'open', accounts: {default: {}, second: {}}}, 'group:-5', {...named, ...second}],
	[
		'dropped accounts.default.groups',
		{groups: {'-5': {}}, accounts: {default: {groups: {'-6': {}}}}},
		'group:-5',
		named,
	],
]);

const inGuild = {...named, guildId: '9'};

cases('discord', [
	['pairing dmPolicy', {}, 'direct:1'],
	['admitted allowFrom', {allowFrom: ['user:1']}, 'direct:1'],
	['dropped dm.enabled', {allowFrom: ['1'], dm: {enabled: false}}, 'direct:1'],
	['dropped dm.groupEnabled', {}, 'group:5'],
	['dropped guilds', {guilds: {8: {}}}, 'channel:5', inGuild],
	['unchecked guilds', {guilds: {8: {}}}, 'channel:5', named],
	['unchecked guilds', {guilds: {'my-server': {}}}, 'channel:5', inGuild],
	['dropped guilds.9.channels', {guilds: {9: {channels: {6: {}}}}}, 'channel:5', inGuild],
	[
		'admitted guilds.9.channels.6.requireMention',
		{guilds: {9: {channels: {6: {requireMention: false}}}}},
		'channel:5',
		{guildId: '9', parentPeer: {kind: 'channel', id: '6'}},
	],
	['needs-mention guilds.9.requireMention', {guilds: {9: {}}}, 'channel:5', {guildId: '9'}],
	['dropped guilds.9.users', {guilds: {9: {users: ['2']}}}, 'channel:5', inGuild],
	['dropped guilds.9.roles', {guilds: {9: {roles: ['7']}}}, 'channel:5', {...inGuild, memberRoleIds: ['8']}],
	[
		'admitted guilds.9.requireMention',
		{guilds: {9: {users: ['2'], roles: ['7']}}},
		'channel:5',
		{...inGuild, memberRoleIds: ['7']},
	],
]);

cases('slack', [
	['admitted allowFrom', {allowFrom: ['u01']}, 'direct:U01'],
	['unchecked allowFrom', {dmPolicy: 'allowlist', allowFrom: ['ada']}, 'direct:U01'],
	['dropped channels', {channels: {'#general': {}}}, 'channel:C01', named],
	['unchecked channels', {dangerouslyAllowNameMatching: true, channels: {'#general': {}}}, 'channel:C01', named],
	['needs-mention requireMention', {groupPolicy: 'open'}, 'channel:C01'],
	['admitted channels.c01.requireMention', {channels: {c01: {requireMention: false}}}, 'channel:C01'],
	['dropped channels.C01.users', {channels: {C01: {users: ['U02']}}}, 'channel:C01', {senderId: 'U01'}],
	['dropped groupPolicy', {groupPolicy: 'disabled', channels: {C01: {}}}, 'channel:C01', named],
]);

cases('whatsapp', [
	['admitted allowFrom', {allowFrom: ['+1 555 0100']}, 'direct:+15550100'],
	['pairing dmPolicy', {allowFrom: ['+15550101']}, 'direct:+15550100'],
	['dropped groupAllowFrom', {}, 'group:12@g.us', named],
	['dropped groups', {groupPolicy: 'open', groups: {'13@g.us': {}}}, 'group:12@g.us', named],
	['needs-mention groups.12@g.us.requireMention', {allowFrom: ['+1']}, 'group:12@g.us', {senderId: '+1'}],
]);

const list = fc.option(fc.subarray(['1', '2', '*']), {nil: undefined});
const flag = fc.constantFrom(true, false, undefined);
const rooms = fc.dictionary(
	fc.constantFrom('5', '6', '*'),
	fc.record({enabled: flag, requireMention: flag, allowFrom: list, users: list}),
);
const block = fc.record({
	dmPolicy: fc.constantFrom('pairing', 'allowlist', 'open', 'disabled', undefined),
	groupPolicy: fc.constantFrom('allowlist', 'open', 'disabled', undefined),
	allowFrom: list,
	groupAllowFrom: list,
	groups: rooms,
	channels: rooms,
	guilds: rooms,
});
const peer = fc.constantFrom('direct:1', 'group:5', 'channel:5');
const modelled = fc.constantFrom('telegram', 'discord', 'slack', 'whatsapp');

test('a mention changes nothing but needs-mention, and an approval nothing but pairing', () => {
	fc.assert(
		fc.property(modelled, block, peer, (channel, settings, chat) => {
			const verdict = known => judge(channel, settings, chat, {senderId: '1', guildId: '5', ...known}).verdict;
			const plain = verdict({});
			expect(verdict({mentioned: true})).toBe(plain === 'needs-mention' ? 'admitted' : plain);
			if (plain !== 'unchecked') expect(verdict({approved: ['1']})).toBe(plain === 'pairing' ? 'admitted' : plain);
		}),
		{numRuns: 1000},
	);
});

test('a verdict given without the sender holds for every sender', () => {
	fc.assert(
		fc.property(modelled, block, peer, fc.constantFrom('1', '3'), (channel, settings, chat, senderId) => {
			const verdict = known => judge(channel, settings, chat, {guildId: '5', ...known}).verdict;
			fc.pre(verdict({}) !== 'unchecked');
			expect(verdict({senderId})).toBe(verdict({}));
		}),
		{numRuns: 1000},
	);
});

test('a channel that is not modelled is unchecked, whatever its policies say', () => {
	fc.assert(
		fc.property(fc.constantFrom('irc', 'signal', 'matrix', 'feishu'), block, peer, (channel, settings, chat) => {
			expect(judge(channel, settings, chat, named).verdict).toBe('unchecked');
		}),
	);
});
