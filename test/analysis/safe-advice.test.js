import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {findConversations} from '../../source/analysis/conversations.js';
import {diagnose} from '../../source/analysis/findings/index.js';
import {fragmentOf} from '../../source/config/edits.js';
import {routeMessage} from '../../source/model/routing/inbound.js';
import {finish} from '../../source/util/task.js';
import {day, minute} from '../../source/util/units.js';
import {writeFiles} from '../support/folders.js';
import {withFragment} from '../support/fragments.js';
import {ask, run} from '../support/program.js';
import {jsonState, now, read, State} from '../support/state.js';
import {Traffic} from '../support/traffic.js';
import {cases} from './finding-cases.js';
import {configured, dms, main} from './installs.js';

const findingsIn = ({dir}) => finish(diagnose(read(dir), now)).findings;
const findingIn = (install, id) => findingsIn(install).find(finding => finding.id === id);
const fixed = (install, {fix}) => withFragment(read(install.dir).config.written, fragmentOf(fix.edits));

/** Where each stored chat's next message goes. Under a config that does not load, that is where it last went. */
function destinations({dir}) {
	const snapshot = read(dir);
	const keyOf = ({message, stays}) =>
		snapshot.config.settings ? routeMessage(snapshot.config.router(), message).sessionKey : stays[0].session.key;
	return finish(findConversations(snapshot)).map(chat => ({key: keyOf(chat), stored: chat.stays[0].session.key}));
}

/** Applies each fragment by itself, and holds what moved to what its finding said. Gives how many it applied. */
function expectNoSilentHarm(install) {
	const original = read(install.dir).config.written;
	const before = destinations(install);
	const offers = findingsIn(install).filter(finding => finding.fix.edits?.length > 0);
	for (const finding of offers) {
		writeFiles(install.dir, {'openclaw.json': fixed(install, finding)});
		const changed = destinations(install).filter(
			({key}, index) => key !== (before[index].key ?? before[index].stored) && key !== before[index].key,
		);
		const said = verb => Number(new RegExp(`(\\d+) conversations? would ${verb}`).exec(finding.fix.summary)?.[1] ?? 0);
		expect([said('have no owner'), said('move to')], finding.fix.summary).toEqual([
			changed.filter(({key}) => !key).length,
			changed.filter(({key}) => key).length,
		]);
		writeFiles(install.dir, {'openclaw.json': original});
	}
	return offers.length;
}

test.each(
	Object.entries(cases).flatMap(([id, causes]) =>
		Object.entries(causes).map(([cause, [, firing]]) => [id, cause, firing]),
	),
)(
	'%s, %s: no fix moves a chat or takes its owner without saying so',
	(id, cause, firing) => void expectNoSilentHarm(firing()),
);

test('nor does any fix for a mix of mistakes', () => {
	const match = fc.constantFrom(
		{channel: 'telegram'},
		{channel: 'telegram', accountId: 'wrok'},
		{channel: 'telegram', peer: {kind: 'group', id: '-100'}},
		{channel: 'telegram', acountId: 'work'},
		{channel: 'irc', peer: {kind: 'dm', id: 'Ann'}},
		{channel: 'irc', accountId: '*'},
	);
	const config = fc.record({
		agents: fc.constantFrom(
			{list: [{id: 'ops'}, {id: 'main'}]},
			{entries: {main: {}, ops: {}}},
			{entries: {main: {default: true}, ops: {default: true}}},
			{ownership: 'explicit', entries: {main: {}, ops: {}}},
		),
		bindings: fc.array(fc.record({agentId: fc.constantFrom('ops', 'main', 'mian'), match}), {maxLength: 3}),
		session: fc.constantFrom(
			{},
			{dmscope: 'per-peer'},
			{dmScope: 'per-channel-peer', identityLinks: {ann: ['irc:ann', 'telegram:1']}},
		),
		channels: fc.constant({irc: {}, telegram: {accounts: {default: {}, work: {}}}}),
	});
	let applied = 0;
	fc.assert(
		fc.property(config, fc.constantFrom('2026.8.1', '2026.9.6'), (settings, release) => {
			const install = dms(new State({config: settings, release}), ['irc', 'ann'], ['telegram', 1], ['telegram', 2]);
			applied += expectNoSilentHarm(
				install.message('agent:ops:telegram:group:-100', 'telegram', 'group:-100', {accountId: 'work'}).stop(),
			);
		}),
		{numRuns: 40},
	);
	expect(applied).toBeGreaterThan(40);
});

describe('a roster with no default', () => {
	const channels = {telegram: {accounts: {default: {botToken: 'x'}, bot2: {botToken: 'y'}, off: {enabled: false}}}};
	const bindings = [{agentId: 'work', match: {channel: 'telegram', accountId: 'bot2'}}];

	test.each(['2026.8.1', '2026.9.6'])('keeps its accounts with the first listed agent on %s', release => {
		const install = new State({
			release,
			config: {agents: {list: [{id: 'home'}, {id: 'main'}, {id: 'work'}]}, bindings, channels},
		});
		const finding = findingIn(install, 'config-invalid');
		expect(finding.fix.summary).toContain('give the agent home a "workspace"');
		expect(fixed(install, finding)).toMatchObject({
			agents: {ownership: 'explicit', defaults: {systemAgent: {agentId: 'main'}}},
			bindings: [...bindings, {agentId: 'home', match: {channel: 'telegram', accountId: 'default'}}],
		});
	});

	test('binds them to main where start-up would not mend it, and no agent came first', () => {
		const install = new State({
			release: '2026.8.1',
			config: {agents: {entries: {work: {}, main: {}}}, bindings, channels},
		});
		expect(fixed(install, findingIn(install, 'config-invalid')).bindings).toEqual([
			...bindings,
			{agentId: 'main', match: {channel: 'telegram', accountId: 'default'}},
		]);
	});
});

describe('advice on shared DMs claims no more than is known', () => {
	const open = {channels: {irc: {dmPolicy: 'open', allowFrom: ['*']}}};
	const agents = {entries: {main: {default: true}, support: {}}};
	const sharing = config => dms(configured(config), ['irc', 'ann'], ['irc', 'bo']);

	test('no reset is offered while the config does not load', () => {
		const {fix} = findingIn(sharing({session: {dmScope: 'per-user'}}), 'dm-shared');
		expect(fix).toEqual({summary: expect.stringMatching(/^Mend the config first/)});
	});

	test('a binding whose agent is an unset variable predicts nothing', () => {
		const bound = agentId => configured({...open, agents, bindings: [{agentId, match: {channel: 'irc'}}]});
		expect([bound('support'), bound('${WHO}')].map(install => findingIn(install, 'dm-shared')?.keys)).toEqual([
			['agent:support:main'],
			undefined,
		]);
	});

	test('with --agent, the other agents’ sessions are left out, and a fix says that they may move too', () => {
		const {dir} = sharing({...open, agents});
		const found = agent => ask(dir, ['check', '--agent', agent]).json.findings.filter(({id}) => id === 'dm-shared');
		expect([found('support'), found('main')[0].fix.summary]).toEqual([[], expect.stringContaining('may move too')]);
		expect(run(['--state-dir', dir, 'simulate', '--agent', 'main']).stderr).toContain('may move too');
	});
});

describe('a mistyped binding', () => {
	const fixFor = (binding, agents = {entries: {main: {default: true}, support: {}, agent1: {}}}) =>
		findingIn(
			configured({agents, bindings: [{agentId: 'support', match: {channel: 'irc'}, ...binding}]}),
			'config-invalid',
		).fix;

	test('is given the agent or key that was meant', () => {
		const corrected = [{path: ['bindings'], value: [{agentId: 'support', match: {channel: 'irc'}}]}];
		for (const agentId of ['suport', 'supprot', 'supports']) expect(fixFor({agentId}).edits).toEqual(corrected);
		expect(fixFor({agentId: 'suport'}, {list: [{id: 'support'}]}).edits).toEqual(corrected);
		expect(fixFor({match: {channel: 'irc', acountId: 'a'}}).edits[0].value[0].match).toEqual({
			channel: 'irc',
			accountId: 'a',
		});
	});

	test.each([{agentId: 'sales'}, {agentId: 'agent2'}, {match: {channel: 'irc', room: '#ops'}}, {room: '#ops'}])(
		'%j is left to the operator, and gains no new agent and loses no condition',
		binding => {
			expect(fixFor(binding)).toMatchObject({
				edits: undefined,
				summary: expect.stringContaining('Still to do by hand'),
			});
		},
	);
});

describe('route-drift', () => {
	const room = agent => `agent:${agent}:irc:group:#a`;
	const agents = {entries: {main: {default: true}, ops: {}}};
	const movedAt = at =>
		configured({agents}).message(room('ops'), 'irc', 'group:#a', {at}).message(room('main'), 'irc', 'group:#a');

	test.each([minute, 30 * day])('never retires the session that a chat last wrote into, %d ms ago', ago => {
		const {fix} = findingIn(
			configured({agents}).message(room('ops'), 'irc', 'group:#a', {at: now - ago}),
			'route-drift',
		);
		expect(fix).toEqual({summary: expect.stringMatching(/reload.*plugin/)});
	});

	test('offers to archive a row only when the chat has moved on and the row has been quiet', () => {
		expect(findingIn(movedAt(now - minute), 'route-drift').fix.command).toBeUndefined();
		expect(findingIn(movedAt(now - 2 * day), 'route-drift').fix.command).toContain(`archive -- '${room('ops')}'`);
	});
});

describe('store-heavy', () => {
	const free = 'CREATE TABLE bulk AS SELECT zeroblob(500000); DROP TABLE bulk; PRAGMA wal_checkpoint';
	const commandFor = install => findingIn(install, 'store-heavy').fix.command?.replaceAll(/env \S+ \S+ /g, '');

	test('gives the command that reaches each database, and none on a release without one', () => {
		const install = configured({}, {'agent:ops:main': {}});
		const ofAgents = 'openclaw doctor --session-sqlite compact --session-sqlite-all-agents';
		expect(commandFor(install.sql(free, install.writer.agentPath('ops')))).toBe(ofAgents);
		expect(commandFor(install.sql(free, install.sharedPath))).toBe(
			`${ofAgents} && openclaw doctor --state-sqlite compact`,
		);
		const july = new State({release: '2026.7.35'});
		expect(commandFor(july.sql(free, july.sharedPath))).toBeUndefined();
	});

	test('names the table that fills a large database, and does not advise compacting it', () => {
		const {evidence, fix} = findingIn(cases['store-heavy'].large[1](), 'store-heavy');
		expect(evidence[1]).toContain('trajectory_runtime_events');
		expect(fix).toEqual({summary: expect.stringContaining('Compacting frees nothing')});
	});
});

describe('memory recall', () => {
	const notesOn = ({dir}, scope) => ask(dir, ['simulate', '--dm-scope', scope]).json.notes;
	const shared = config => dms(configured(config), ['irc', 1], ['irc', 2]);

	test('is said to go off by simulate and by the fix for shared DMs', () => {
		const install = shared();
		expect(findingIn(install, 'dm-shared').fix.summary).toContain('turns off memory recall');
		expect(notesOn(install, 'per-peer')).toEqual([expect.stringContaining('turns off memory recall')]);
		for (const scope of [[], ['--dm-scope', 'per-peer']])
			expect(run(['--state-dir', install.dir, 'simulate', ...scope]).stdout).toContain('turns off memory recall');
		expect(notesOn(shared({session: {dmScope: 'per-peer'}}), 'main')).toEqual([expect.stringContaining('turns on')]);
	});

	test('is not mentioned where it is set, or the release has none', () => {
		expect(notesOn(shared({memory: {search: {rememberAcrossConversations: true}}}), 'per-peer')).toEqual([]);
		expect(notesOn({dir: jsonState({})}, 'per-peer')).toEqual([]);
	});
});

test('a row’s reason is the rule that takes it first', () => {
	const sessions = {
		'agent:main:cron:job:run:1': {updatedAt: now - 60 * minute},
		'agent:main:cron:job:run:2': {updatedAt: now - 2 * day, pinnedAt: 1},
		[main]: {},
	};
	const reasons = cron =>
		ask(configured({cron}, sessions).dir, ['cleanup', '--now', String(now)])
			.json.stores[0].rows.filter(row => row.key !== main)
			.map(row => `${row.action}: ${row.reason}`);
	expect(reasons({})).toEqual([
		'keep: the cron reaper deletes it in 23 hours',
		'keep: pinned; the cron reaper deletes it at its next run',
	]);
	for (const cron of [{sessionRetention: '60d'}, {sessionRetention: false}, {enabled: false}])
		expect(reasons(cron)[0]).toBe('keep: 30 days short of pruneAfter');
});

describe('advice that could do harm', () => {
	const findingIn = (state, id, ...flags) =>
		ask(state.dir, ['check', ...flags]).json.findings.find(finding => finding.id === id);

	test('a retired key is left to the doctor, and nothing advises a start before the config validates', () => {
		const state = new Traffic({}, {session: {idleMinutes: 30}});
		state.arrive(41, {status: 'pending', attempts: 9, last_error: 'dispatch failed'});
		const {fix} = findingIn(state, 'config-invalid');
		expect([fix.summary, fix.command]).toEqual([
			expect.not.stringMatching(/restart/i),
			expect.stringMatching(/doctor --fix && .*config validate$/),
		]);
		expect(findingIn(state, 'queue-blocked').fix.summary).toMatch(/^First mend the config/);
		expect(ask(state.dir, ['messages']).json.messages[0].advice).toMatch(/^First mend the config/);
		expect(findingIn(state.configure({}), 'queue-blocked').fix.summary).not.toContain('First mend');
	});

	test('an older release offers no deletion from a newer one’s config', () => {
		const state = new State({config: {meta: {lastTouchedVersion: '2026.9.6'}, agents: {entries: {main: {}}}}});
		const {fix} = findingIn(state, 'config-invalid', '--release', '2026.7.35');
		expect(fix).toMatchObject({fragment: null, summary: expect.stringContaining('2026.9.6 wrote this file')});
	});

	test('twins are merged only where that drops no pin or label, and an old spelling is archived', () => {
		const fixFor = (odd, fields) =>
			findingIn(
				new State({sessions: {[odd]: {updatedAt: now - 9, ...fields}, 'agent:main:irc:direct:ann': {}}}),
				'key-twins',
			).fix;
		expect(fixFor('agent:main:irc:direct:Ann', {}).command).toContain('doctor --fix');
		expect(fixFor('agent:main:irc:direct:Ann', {pinnedAt: 1, label: 'Ann'})).toMatchObject({
			command: null,
			summary: expect.stringContaining('the pin and label "Ann"'),
		});
		expect(fixFor('agent:main:irc:dm:ann', {}).command).toMatch(/archive -- agent:main:irc:dm:ann$/);
	});

	test('route does not cite a binding that only a migration would add', () => {
		const config = {agents: {list: [{id: 'main'}, {id: 'work'}]}, channels: {telegram: {botToken: 'x'}}, bindings: []};
		const {steps} = ask(new State({config}).dir, ['route', '--channel', 'telegram', '--peer', 'direct:1']).json;
		expect(steps.filter(({step}) => step === 'binding')).toMatchObject([
			{outcome: 'won', source: expect.stringContaining('not in the file')},
		]);
	});
});
