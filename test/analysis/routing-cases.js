import {day, hour, minute} from '../../source/util/units.js';
import {now} from '../support/state.js';
import {agents, configured, dms, main, peer, room, session} from './installs.js';

const bound = (...matches) => configured({agents, bindings: matches.map(match => ({agentId: 'ops', match}))});
const explicit = {ownership: 'explicit', entries: {main: {}, ops: {}}};
const mainAndPeer = heartbeat =>
	dms(session({dmScope: 'per-channel-peer'}), ['telegram', 1, now - 10 * day])
		.put({[main]: heartbeat})
		.message(peer, 'telegram', 'direct:1');

/** The causes of the two routing findings, in the form of `cases`. */
export const routingCases = {
	'route-drift': {
		latest: [
			'warning',
			() => configured().message(peer, 'telegram', 'direct:1'),
			() => bound({channel: 'discord', guildId: 'G'}).message('agent:ops:discord:channel:1', 'discord', 'channel:1'),
		],
		'not-followed': [
			'warning',
			() =>
				configured()
					.configuredAt(now - hour)
					.message(peer, 'telegram', 'direct:1'),
			() =>
				configured()
					.configuredAt(now - hour)
					.message(peer, 'telegram', 'direct:1', {at: now - day}),
		],
		'not-modelled': [
			'info',
			() => configured().message('agent:main:wecom:group:7:user:1', 'wecom', 'group:7'),
			() => configured({agents}).message('agent:ops:wecom:group:7', 'wecom', 'group:7'),
		],
		'no-owner': [
			'warning',
			() =>
				configured({agents: explicit})
					.message(room, 'telegram', 'group:-100123')
					.message('agent:ops:telegram:group:-7', 'telegram', 'group:-7'),
			() =>
				configured({agents: {...explicit, defaults: {systemAgent: {agentId: 'main'}}}}).message(
					room,
					'telegram',
					'group:-100123',
				),
		],
		'main-delivers': ['warning', () => mainAndPeer({updatedAt: now - minute}), () => mainAndPeer({})],
		'two-rows': [
			'warning',
			() =>
				configured({agents})
					.message(room.replace('main', 'ops'), 'telegram', 'group:-100123', {at: now - hour})
					.message(room, 'telegram', 'group:-100123'),
			() =>
				configured({agents})
					.message(room.replace('main', 'ops'), 'telegram', 'group:-100123', {at: now - 9 * day})
					.message(room, 'telegram', 'group:-100123'),
		],
		leftovers: [
			'info',
			() => dms(configured().message(peer, 'telegram', 'direct:1', {at: now - hour}), ['telegram', 1]),
			() =>
				dms(configured({}, {[peer]: {archivedAt: 1}}).message(peer, 'telegram', 'direct:1', {at: now - hour}), [
					'telegram',
					1,
				]),
		],
	},
	'binding-dead': {
		'no-session': [
			'warning',
			() => configured().bind('slack', 'C1', 'agent:main:acp:1'),
			() => configured({}, {'agent:main:acp:1': {}}).bind('slack', 'C1', 'agent:main:acp:1'),
		],
		'omitted-account': [
			'warning',
			() =>
				bound({channel: 'telegram', peer: {kind: 'group', id: '-100123'}}).message(room, 'telegram', 'group:-100123', {
					accountId: 'work',
				}),
			() =>
				bound({channel: 'telegram', peer: {kind: 'group', id: '-100123'}}).message(room, 'telegram', 'group:-100123'),
		],
		'chat-as-account': [
			'warning',
			() => bound({channel: 'telegram', accountId: '-100123'}).message(room, 'telegram', 'group:-100123'),
			() => bound({channel: 'telegram', accountId: '7'}),
		],
		'unknown-account': [
			'warning',
			() =>
				bound({channel: 'telegram', accountId: 'wrok'}).message(room, 'telegram', 'group:-100123', {accountId: 'work'}),
			() =>
				configured({
					agents,
					bindings: [{agentId: 'ops', match: {channel: 'telegram', accountId: 'Work'}}],
					channels: {telegram: {accounts: {work: {}}}},
				}),
		],
		'peer-case': [
			'warning',
			() => dms(bound({channel: 'slack', peer: {kind: 'direct', id: 'u1'}}), ['slack', 'U1']),
			() => dms(bound({channel: 'slack', peer: {kind: 'direct', id: 'U1'}}), ['slack', 'U1']),
		],
		shadowed: [
			'warning',
			() =>
				bound(
					{channel: 'slack', teamId: 'T', accountId: '*'},
					{channel: 'slack', teamId: 'T', accountId: 'work'},
					{channel: 'irc'},
					{channel: 'irc'},
				),
			() => bound({channel: 'slack', accountId: '*'}, {channel: 'slack', accountId: 'work'}),
		],
		'never-matched': [
			'info',
			() => dms(bound({channel: 'irc'}), ['slack', 1]),
			() => dms(bound({channel: 'irc'}), ['irc', 1]),
		],
	},
};
