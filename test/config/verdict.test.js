import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {describeIssue, judgeConfig, objectionsTo, reviseConfig} from '../../source/config/config.js';
import {correctionOf} from '../../source/config/correct.js';
import {applyEdits, fragmentOf, parseAssignment} from '../../source/config/edits.js';
import {parseServiceFile} from '../../source/config/files/environment.js';
import {locate} from '../../source/config/files/locate.js';
import {readConfigSource} from '../../source/config/files/read.js';
import {rulesFor} from '../../source/model/releases.js';
import {scratch} from '../support/folders.js';

function load(config, release = '2026.9.6', files = {}) {
	const stateDir = scratch({'openclaw.json': config, ...files});
	const env = {HOME: stateDir};
	return judgeConfig(readConfigSource(locate({stateDir}, env), env), rulesFor(release));
}

const at = (path, value) => applyEdits({}, [{path: path.split('.'), value}]);
const said = config => config.issues.map(issue => describeIssue(config, issue)).join('\n');
const mended = config => reviseConfig(config, correctionOf(config).edits);
const installs = {a: {source: 'npm', spec: 'a@1.0.0'}};

describe('what start-up does', () => {
	test.each([
		['2026.9.6', 'meta.lastTouchedAt', 'then', 'migrates'],
		['2026.9.6', 'meta.lastTouched', 'then', 'refuses'],
		['2026.8.1', 'commands.ownerDisplay', 'raw', 'migrates'],
		['2026.9.6', 'env.KEY', 'x', 'migrates'],
		['2026.9.4', 'env.KEY', 'x', 'unknown'],
		['2026.9.6', 'memorySearch', {enabled: true}, 'migrates'],
		['2026.9.6', 'agents.defaults.memorySearch', {enabled: 'yes'}, 'unknown'],
		['2026.9.6', 'agents.defaults.imageGenerationModel', {primary: 'a/b'}, 'migrates'],
		['2026.9.6', 'agents.list', [{id: 'a', heartbeat: {ackMaxChars: 1}}], 'migrates'],
		['2026.9.6', 'cli', {banner: {taglineMode: 'off'}}, 'migrates'],
		['2026.9.6', 'cli', {nope: 1}, 'refuses'],
		['2026.9.6', 'gateway.reload.mode', 'hot', 'migrates'],
		['2026.9.6', 'gateway.reload.mode', 'warm', 'refuses'],
		['2026.8.1', 'channels.telegram.streaming', 'off', 'migrates'],
		['2026.9.6', 'channels.telegram.streaming', 'off', 'refuses'],
		['2026.9.6', 'channels.telegram.accounts.a.streaming', true, 'refuses'],
		['2026.9.6', 'channels.defaults.heartbeat', {showOk: true}, 'migrates'],
		['2026.9.6', 'channels.telegram.streaming', {mode: 'off'}, 'loads'],
		['2026.7.35', 'plugins.installs', installs, 'loads'],
		['2026.8.1', 'plugins.installs', installs, 'refuses'],
		['2026.9.6', 'plugins.installs', installs, 'migrates'],
		['2026.7.35', 'commands.modelsWrite', true, 'loads'],
		['2026.7.35', 'tools.modelsWrite', true, 'refuses'],
		['2026.9.6', 'tools.contextTokens', 1, 'refuses'],
		['2026.9.6', 'session.typingMode', 'never', 'migrates'],
		['2026.9.6', 'session.maintenance.pruneAfter', '0d', 'migrates'],
		['2026.9.6', 'session.maintenance.preserveRecent', 0, 'refuses'],
		['2026.9.6', 'session.idleMinutes', 'soon', 'refuses'],
		['2026.9.6', 'broadcast.chat', ['ghost'], 'refuses'],
		['2026.9.6', 'broadcast.chat', ['main'], 'loads'],
	])('%s with %s = %j %s', (release, path, value, startup) => {
		expect(load(at(path, value), release).startup).toBe(startup);
	});

	test.each([
		[{$include: 'a'}, {a: {}}],
		[{}, {'.env': 'OPENCLAW_NIX_MODE=1'}],
		[{}, {'.env': 'OPENCLAW_CONFIG_READONLY=1'}],
		[{meta: {lastTouchedVersion: '2027.1.1'}}, {}],
	])('nothing is migrated beside %j %j, and there are predictions all the same', (config, files) => {
		const judged = load({...config, commands: {ownerDisplay: 'raw'}}, '2026.9.6', files);
		expect(judged).toMatchObject({startup: 'refuses', settings: {}});
	});

	test('the ids of a list become slugs', () => {
		const {settings} = load({agents: {list: [{id: 'A'}, {id: 'a', default: true}]}});
		expect(settings.agents.list.map(agent => agent.id)).toEqual(['a', 'a-2']);
	});

	test('no fix deletes what start-up would move', () => {
		const config = load({session: {typingMode: 'never', threadBindings: {ttlHours: 2}, dmscope: 'main'}});
		expect(mended(config).written.session).toEqual({
			typingMode: 'never',
			threadBindings: {ttlHours: 2},
			dmScope: 'main',
		});
		expect(said(config)).toContain('agents.defaults.typingMode');
	});
});

describe('what there is to predict from', () => {
	const elsewhere = fc.constantFrom(
		...'zz tools tools.zz cron cron.sessionRetention broadcast channels gateway.port env meta agents.defaults.zz'.split(
			' ',
		),
	);
	const sound = {session: {dmScope: 'per-peer'}, bindings: [{agentId: 'main', match: {channel: 'irc'}}]};

	test('no value outside session, bindings and the roster changes it', () => {
		const {source} = load(sound);
		const releases = fc.constantFrom('2026.7.35', '2026.8.1', '2026.9.4', '2026.9.6');
		fc.assert(
			fc.property(fc.array(fc.tuple(elsewhere, fc.jsonValue({maxDepth: 2}))), releases, (faults, release) => {
				const tree = applyEdits(
					sound,
					faults.map(([path, value]) => ({path: path.split('.'), value})),
				);
				const config = judgeConfig({...source, tree}, rulesFor(release));
				expect(config.settings).toMatchObject(sound);
				expect(mended(config).settings).toMatchObject(sound);
			}),
		);
	});

	test.each([
		['session.zz', 1],
		['bindings', [{agentId: 'ghost', match: {channel: 'irc'}}]],
		['agents.lsit', []],
		['agents.entries.a', 5],
	])('a fault at %s leaves nothing', (path, value) => {
		expect(load(at(path, value)).settings).toBeUndefined();
	});

	test('a what-if may leave a fault, but not add or swap one', () => {
		const saved = load({zz: 1});
		const [fine, slip] = ['session.dmScope=per-peer', 'tools.zz=1'].map(text =>
			reviseConfig(saved, [parseAssignment(text)]),
		);
		expect([objectionsTo(fine, saved), fine.settings.session]).toEqual([[], {dmScope: 'per-peer'}]);
		expect([objectionsTo(slip, saved).length, slip.settings]).toEqual([1, undefined]);
		expect(objectionsTo(load({yy: 1}), saved)).toMatchObject([{unknownKey: 'yy'}]);
	});
});

describe('a setting in the wrong block', () => {
	test.each([
		['dmScope', 'per-peer', 'session.dmScope'],
		['session.pruneAfter', '7d', 'session.maintenance.pruneAfter'],
		['session.maintenance.atHour', 3, 'session.reset.atHour'],
		['session.mode', 'warn', 'session.maintenance.mode'],
		['session.mode', 'idle', 'session.reset.mode'],
		['gateway.sessions.maintenance.maxEntries', 9, 'session.maintenance.maxEntries'],
		['session.sessionRetention', '2h', 'cron.sessionRetention'],
	])('%s = %j moves to %s', (path, value, home) => {
		const config = load(at(path, value));
		expect(said(config)).toContain(`belongs at ${home}`);
		expect(mended(config)).toMatchObject({issues: [], written: at(home, value)});
	});

	test('the scope of a binding stays with that binding', () => {
		const binding = {agentId: 'main', match: {channel: 'irc'}};
		const {written} = mended(load({bindings: [{...binding, dmScope: 'per-peer'}]}));
		expect(written).toEqual({bindings: [{...binding, session: {dmScope: 'per-peer'}}]});
	});

	test.each([
		{session: {pruneAfter: '1d', maintenance: {pruneAfter: '9d'}}},
		{agents: {list: [{id: 'a', session: {dmScope: 'main'}, params: {key: 'secret'}}]}},
		{agents: {entries: {a: {default: true, pruneAfter: '1d'}, b: {}}}},
		{identityLinks: {token: 'secret'}},
	])('%j is told, and left to the operator', written => {
		const config = load(written);
		expect([said(config), correctionOf(config).edits]).toEqual([expect.stringContaining('belongs at'), []]);
	});

	test('a common word elsewhere is no session setting', () => {
		expect(said(load({tools: {maxEntries: 5}, mode: 'local'}))).not.toContain('belongs');
	});

	test('its neighbours are not copied', () => {
		const {edits} = correctionOf(load({sessions: {dmScope: 'main', token: 'secret', store: 'secret'}}));
		expect(fragmentOf(edits)).toMatch(/^\/\/ remove "sessions.dmScope"\n(?![^]*secret)/);
	});
});

describe('variables', () => {
	test.each([
		['session.maintenance.pruneAfter', '${X}', 'unknown', true],
		['bindings', [{agentId: '${X}', match: {channel: 'irc'}}], 'unknown', true],
		['session.dmScope', '${X}', 'unknown', false],
		['agents.list', [{id: '${X}'}], 'unknown', false],
		['session.reset.atHour', '${X}', 'refuses', false],
		['session.dmScope', '$${X}', 'refuses', false],
	])('%s = %j is %s', (path, value, startup, predicts) => {
		const config = load(at(path, value));
		expect([config.startup, config.settings !== undefined]).toEqual([startup, predicts]);
	});

	test('a service’s file is read as each release writes it', () => {
		const systemd = value => (/[\s\\'"`$]/.test(value) ? `"${value.replaceAll(/[\\"`$]/g, '\\$&')}"` : value);
		const launchd = value => `'${value.replaceAll("'", String.raw`'\''`)}'`;
		fc.assert(
			fc.property(fc.string({unit: fc.constantFrom(...'an #=\\\'"`$')}), value => {
				const text = `# B=no\nA=${systemd(value)}\nexport B=${launchd(value)}\nC=a b#c`;
				expect(parseServiceFile(text)).toEqual({A: value, B: value, C: 'a b#c'});
			}),
		);
	});
});
