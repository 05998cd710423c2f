import fc from 'fast-check';
import {expect, test} from 'vitest';
import {publicReport} from '../../source/analysis/report/report.js';
import {dmScopes} from '../../source/model/settings.js';
import {finish} from '../../source/util/task.js';
import {writeFiles} from '../support/folders.js';
import {event, watch} from '../support/signals.js';
import {now, State} from '../support/state.js';

const reportOn = state => finish(publicReport(state.read().with({now}), '1.0.0'));

/** An install with the marker in every id, name, label, path and text, and a mistake or two to draw findings. */
function marked(marker, {dmScope, breakage}) {
	const m = name => `${marker}${name}`;
	const [agent, account, channel] = ['agent', 'account', 'channel'].map(name => m(name).toLowerCase());
	const match = {
		channel,
		accountId: m('other'),
		peer: {kind: 'group', id: m('Room')},
		guildId: m('guild'),
		teamId: m('team'),
		roles: [m('role')],
	};
	const config = {
		$schema: m('schema'),
		env: {vars: {NAME: m('variable')}},
		gateway: {auth: {token: m('token')}},
		agents: {
			entries: {[agent]: {default: true, name: m('name'), workspace: `/${m('path')}`}, main: {}},
			defaults: {systemAgent: {agentId: agent}},
		},
		channels: {
			[channel]: {
				botToken: m('bot'),
				allowFrom: [m('a'), m('b')],
				defaultAccount: account,
				accounts: {[account]: {token: m('bot')}},
			},
		},
		bindings: [
			{agentId: agent, comment: m('comment'), match},
			{agentId: agent, match: {channel: 'telegram', accountId: `-${m('chat')}`}},
		],
		session: {
			dmScope,
			mainKey: m('main'),
			identityLinks: {
				[m('link')]: [
					`${channel}:${m('a')}`,
					`telegram:${m('b')}`,
					m('bare'),
					'${NAME}',
					`\${${marker.toUpperCase()}}`,
				],
			},
			resetTriggers: [m('trigger')],
			resetByChannel: {[m('Channel')]: {idleMinutes: 5}},
			sendPolicy: {
				rules: [{action: 'deny', match: {channel, keyPrefix: m('prefix'), rawKeyPrefix: `agent:${agent}:${m('raw')}`}}],
			},
			maintenance: {maxEntries: 1},
		},
	};
	const broken = {
		none: config,
		values: {
			...config,
			session: {
				...config.session,
				dmScope: m('scope'),
				scope: m('x'),
				store: 7,
				reset: {mode: m('mode'), atHour: m('hour')},
				maintenance: {pruneAfter: m('age'), maxEntries: m('n'), maxDiskBytes: m('size')},
			},
		},
		keys: {
			...config,
			[m('root')]: 1,
			session: {[m('key')]: m('value'), identityLinks: [{identities: [m('id')]}], resetByType: {[m('type')]: {}}},
		},
		syntax: `{${m('syntax')} ${m('error')}`,
		include: {$include: m('file')},
	};

	const state = new State({release: `2026.9.6-${m('build')}`});
	writeFiles(state.dir, {
		'openclaw.json': broken[breakage],
		[`agents/${agent}/sessions/sessions.json`]: {[m('legacy')]: {}},
	});
	const key = rest => `agent:${agent}:${rest}`;
	const fields = {
		label: m('label'),
		displayName: m('display'),
		subject: m('subject'),
		model: m('model'),
		status: m('status'),
		sessionFile: m('file'),
		goal: {status: m('goal')},
	};
	const rests = [
		`cron:${m('job')}:run:${m('run')}`,
		`hook:${m('hook')}`,
		`subagent:${m('child')}`,
		`irc:dm:${m('twin')}`,
		`irc:direct:${m('twin')}`,
		m('odd'),
	];
	state.put(
		Object.fromEntries(
			[...rests.map(key), m('bare')].map(name => [
				name,
				{...fields, updatedAt: 1, sessionId: m(name), spawnedBy: m('parent')},
			]),
		),
	);
	state.put({[key(m('running'))]: {status: 'running'}});
	const facts = {accountId: account, name: m('Name'), text: m('text'), guildId: m('guild')};
	const room = key(`${channel}:group:${m('room')}:thread:${m('thread')}`);
	state
		.message(key('main'), channel, `direct:${m('a')}`, facts)
		.message(key('main'), channel, `direct:${m('b')}`, facts);
	state
		.message(key(`${channel}:${account}:direct:${m('c')}`), channel, `direct:${m('c')}`, facts)
		.message(room, channel, `group:${m('Room')}`, {...facts, sender: m('sender')});
	state.sql(
		`INSERT INTO session_nodes (session_key, entry_json) VALUES ('${m('damaged')}', '${m('json')}')`,
		state.writer.agentPath(agent),
	);
	return state.signal(
		watch(key(m('watcher')), key(m('gone'))),
		event(key(m('gone')), 'goal_changed', {summary: m('summary'), actorId: m('actor'), payload: {a: m('payload')}}),
	);
}

test('no marker planted in the config or the stores reaches the report', () => {
	const marker = fc.oneof(fc.stringMatching(/^[qxz]{3}[a-z]{5}$/), fc.stringMatching(/^1555[0-9]{7}$/));
	const shape = fc.record({
		dmScope: fc.constantFrom(...dmScopes),
		breakage: fc.constantFrom('none', 'none', 'values', 'keys', 'syntax', 'include'),
	});
	fc.assert(
		fc.property(marker, shape, (text, options) => {
			const state = marked(text, options);
			const report = reportOn(state);
			expect(report).toContain('| critical | dm-shared |');
			expect(report.toLowerCase()).not.toContain(text);
			expect(report).not.toContain(state.dir);
		}),
		{numRuns: 30},
	);
});

test('the report is the same whatever the ids are, so no guess can be checked against it', () => {
	const shape = {dmScope: 'main', breakage: 'none'};
	expect(reportOn(marked('x15550100', shape))).toBe(reportOn(marked('x15550999', shape)));
});

test('a maintainer can follow a binding to its key', () => {
	const config = {
		agents: {entries: {main: {default: true}, family: {}}},
		bindings: [{agentId: 'family', match: {channel: 'whatsapp', peer: {kind: 'group', id: '1203@g.us'}}}],
	};
	const report = reportOn(
		new State({config}).message('agent:family:whatsapp:group:1203@g.us', 'whatsapp', 'group:1203@g.us'),
	);
	expect(report).toContain('{"agentId":"agent-1","match":{"channel":"whatsapp","peer":{"kind":"group","id":"id-1"}}}');
	expect(report).toMatch(
		/`group:id-1` \| `agent:agent-1:whatsapp:group:id-1` \| `agent:agent-1:whatsapp:group:id-1` \| binding.peer \(bindings.0\)/,
	);
});
