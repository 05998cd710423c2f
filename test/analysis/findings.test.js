import {describe, expect, test} from 'vitest';
import {diagnose, findingIds} from '../../source/analysis/findings/index.js';
import {fragmentOf} from '../../source/config/edits.js';
import {unasked} from '../../source/model/connection.js';
import {finish} from '../../source/util/task.js';
import {writeFiles} from '../support/folders.js';
import {withFragment} from '../support/fragments.js';
import {ask} from '../support/program.js';
import {jsonState, now, read} from '../support/state.js';
import {cases, recordedFor, telegram} from './finding-cases.js';
import {configured, dms, main, session} from './installs.js';

const findingsIn = ({dir, connection = unasked}) => finish(diagnose(read(dir).with({connection}), now)).findings;

test('every finding has cases', () => {
	expect(Object.keys(cases)).toEqual(findingIds);
});

describe.each(findingIds)('%s', id => {
	describe.each(Object.entries(cases[id]))('%s', (cause, [severity, firing, nearMiss]) => {
		const find = install => findingsIn(install).find(finding => finding.id === id && finding.cause === cause);

		test('fires, and any fragment it offers works', () => {
			const install = firing();
			const finding = find(install);
			expect(finding).toMatchObject({severity, evidence: expect.arrayContaining([expect.any(String)])});
			if (!finding.fix.edits) return;
			writeFiles(install.dir, {
				'openclaw.json': withFragment(read(install.dir).config.written, fragmentOf(finding.fix.edits)),
			});
			expect(read(install.dir).config.issues).toEqual([]);
			const after = find(install);
			// What is left after the fix is history, which no config can change.
			if (after)
				expect([after.fix.edits, after.fix.summary]).toEqual([
					undefined,
					expect.stringMatching(/Still to do|transcript still|reset the session/),
				]);
		});

		test('stays quiet on a near miss', () => {
			expect(find(nearMiss())).toBeUndefined();
		});
	});
});

test.each([
	['a running row while the gateway is down', 'stuck-running', () => configured({}, {[main]: {status: 'running'}})],
	[
		'keys that differ by case',
		'key-twins',
		() => configured({}, {'agent:main:irc:direct:Ann': {}, 'agent:main:irc:direct:ann': {}}),
	],
	['a repeated :heartbeat', 'key-twins', () => configured({}, {'agent:main:main:heartbeat:heartbeat': {}})],
	['an open channel', 'dm-shared', () => telegram({dmPolicy: 'open', allowFrom: ['*']})],
	['a cursor recorded for another store', 'watch-stalled', () => recordedFor(`'/data/main.sqlite'`)],
])('%s is a warning', (_, id, install) => {
	expect(findingsIn(install())).toContainEqual(expect.objectContaining({id, severity: 'warning'}));
});

test('on 2026.7, idle with no minutes is only information', () => {
	const dir = jsonState({}, {'openclaw.json': {session: {reset: {mode: 'idle'}}}});
	expect(findingsIn({dir})).toMatchObject([{id: 'reset-trap', severity: 'info'}]);
});

test('one owner who writes from two channels gets nothing above info, and check exits 0', () => {
	const channels = {telegram: {allowFrom: ['1']}, whatsapp: {allowFrom: ['+15550100']}};
	const {status, json} = ask(dms(configured({channels}), ['telegram', 1], ['whatsapp', '+15550100']).dir, ['check']);
	expect([status, json.findings.map(finding => finding.severity)]).toEqual([0, ['info']]);
});

test('check exits 1 with the worst first, and still sees shared DMs under an invalid config', () => {
	const {status, json} = ask(dms(session({mainKey: 'x', dmScope: 'nope'}), ['telegram', 1], ['telegram', 2]).dir, [
		'check',
	]);
	expect(status).toBe(1);
	expect(json.findings.map(({id, severity}) => `${severity} ${id}`)).toEqual([
		'critical dm-shared',
		'critical config-invalid',
		'info config-invalid',
	]);
	expect(json.skipped.map(check => check.id)).toContain('route-drift');
});

const discordThread = {chatType: 'channel', lastChannel: 'discord', lastTo: 'channel:777', lastThreadId: '777'};
const parentBinding = {
	agents: {entries: {main: {default: true}, ops: {}}},
	bindings: [{agentId: 'ops', match: {channel: 'discord', peer: {kind: 'channel', id: '100'}}}],
};

test.each([
	[
		'slash and ACP sessions',
		() =>
			configured()
				.message('agent:main:slack:slash:u1', 'slack', 'direct:U1')
				.message('agent:main:acp:0b9e', 'irc', 'group:#a'),
	],
	[
		'a thread whose parent was not stored',
		() => configured(parentBinding, {'agent:ops:discord:channel:777': discordThread}),
	],
	[
		'Matrix DMs that are keyed by room',
		() => configured({channels: {matrix: {dm: {sessionScope: 'per-room', allowFrom: ['*']}}}}),
	],
])('%s raise no alarm', (_, install) => {
	expect(findingsIn(install())).toEqual([]);
});

test('linked ids stay one person when something else in the config is wrong', () => {
	const state = dms(
		configured({session: {nope: 1, identityLinks: {ann: ['irc:a', 'irc:b']}}}),
		['irc', 'a'],
		['irc', 'b'],
	);
	expect(findingsIn(state).map(finding => finding.id)).toEqual(['config-invalid']);
});

test('a bare id shadows a qualified one under a later name', () => {
	const findings = findingsIn(session({dmScope: 'per-peer', identityLinks: {ada: ['123'], bob: ['telegram:123']}}));
	expect(findings[0]).toMatchObject({cause: 'two-names', evidence: [expect.stringContaining('"ada" gets it first')]});
});
