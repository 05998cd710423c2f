import {linkSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {cite, judgeConfig, loadedSessionBlock, reviseConfig} from '../../source/config/config.js';
import {correctionOf} from '../../source/config/correct.js';
import {fragmentOf, parseAssignment} from '../../source/config/edits.js';
import {locate} from '../../source/config/files/locate.js';
import {readConfigSource} from '../../source/config/files/read.js';
import {reportedPath} from '../../source/config/validate.js';
import {rulesFor} from '../../source/model/releases.js';
import {scratch} from '../support/folders.js';
import {vectors} from '../support/vectors.js';

function loadFrom(stateDir, release = '2026.9.6', variables = {}) {
	const env = {HOME: path.join(stateDir, 'home'), ...variables};
	return judgeConfig(readConfigSource(locate({stateDir}, env), env), rulesFor(release));
}

const load = (config, release) => loadFrom(scratch({'openclaw.json': config}), release);

test.each(vectors('config'))('$release $name', ({release, files, env, expect: answer}) => {
	const config = loadFrom(scratch(files), release, env);
	const [issue] = config.issues;
	expect(
		issue ? {valid: false, path: reportedPath(issue)} : {valid: true, session: loadedSessionBlock(config)},
	).toEqual(answer);
});

describe('finding the files', () => {
	const found = (flags, variables, files = {}) => {
		const home = scratch(files);
		const {stateDir, configPath} = locate(flags, {HOME: home, ...variables});
		return [stateDir, configPath].map(file => file.replace(home, '~'));
	};

	test.each([
		[{}, {}, ['~/.openclaw', '~/.openclaw/openclaw.json']],
		[{}, {OPENCLAW_HOME: '~/h'}, ['~/h/.openclaw', '~/h/.openclaw/openclaw.json']],
		[{}, {OPENCLAW_STATE_DIR: ' ~/s '}, ['~/s', '~/s/openclaw.json']],
		[{}, {OPENCLAW_CONFIG_PATH: '/etc/c.json'}, ['~/.openclaw', '/etc/c.json']],
		[{}, {OPENCLAW_PROFILE: 'work'}, ['~/.openclaw', '~/.openclaw/openclaw.json']],
		[{dev: true}, {}, ['~/.openclaw-dev', '~/.openclaw-dev/openclaw.json']],
		[{profile: 'work'}, {OPENCLAW_STATE_DIR: '/s'}, ['/s', '/s/openclaw.json']],
		[
			{profile: 'work'},
			{OPENCLAW_PROFILE: 'a', OPENCLAW_STATE_DIR: '~/.openclaw-a'},
			['~/.openclaw-work', '~/.openclaw-work/openclaw.json'],
		],
		[{stateDir: '/flag'}, {OPENCLAW_STATE_DIR: '/s'}, ['/flag', '/flag/openclaw.json']],
	])('flags %j with %j', (flags, variables, expected) => {
		expect(found(flags, variables)).toEqual(expected);
	});

	test('the legacy names are used when only they exist', () => {
		expect(found({}, {}, {'.clawdbot/clawdbot.json': {}})).toEqual(['~/.clawdbot', '~/.clawdbot/clawdbot.json']);
	});
});

describe('naming the line', () => {
	test('follows includes, with concatenated lists', () => {
		const config = loadFrom(
			scratch({
				'openclaw.json':
					'\uFEFF{\r\n$include: "parts/a.json5",\r\n// note\r\nbindings: [\r\n{agentId: "main", match: {channel: "irc"}},\r\n]}',
				'parts/a.json5':
					'{\nbindings: [{agentId: "main", match: {channel: "slack"}}],\nsession: {\nreset: {atHour: 0x5}}}',
			}),
		);
		expect(cite(config, ['bindings', '0'])).toBe('bindings.0 (parts/a.json5:2)');
		expect(cite(config, ['bindings', '1'])).toBe('bindings.1 (openclaw.json:5)');
		expect(cite(config, ['session', 'reset'])).toBe('session.reset (parts/a.json5:4)');
		expect(cite(reviseConfig(config, [parseAssignment('session.reset.atHour=6')]), ['session', 'reset'])).toBe(
			'session.reset (what-if)',
		);
	});

	test('a syntax error gives its line', () => {
		expect(load('{\n\n session: {dmScope "main"}}').issues[0].message).toMatch(
			/openclaw.json: invalid character .* at line 3/,
		);
	});
});

describe('limits', () => {
	const errorOf = files => loadFrom(scratch(files)).issues[0].message;

	test('size, nesting and the number of includes are bounded', () => {
		expect(errorOf({'openclaw.json': `{}${' '.repeat(9 * 1024 ** 2)}`})).toMatch(/limit of 8 MiB/);
		expect(errorOf({'openclaw.json': `{a: ${'['.repeat(5000)}${']'.repeat(5000)}}`})).toMatch(/limit of 100 levels/);
		const fanOut = name => ({$include: Array.from({length: 50}, () => name)});
		expect(errorOf({'openclaw.json': fanOut('a'), a: fanOut('b'), b: fanOut('c'), c: {}})).toMatch(
			/limit of 1000 includes/,
		);
	});

	test('an include may not leave the folder, even by a link, unless its root is allowed', () => {
		const outside = scratch({'s.json5': {dmScope: 'per-peer'}, 'h.json5': {}});
		const direct = scratch({'openclaw.json': {session: {$include: `${outside}/s.json5`}}});
		expect(loadFrom(direct).issues[0].message).toMatch(/lies outside/);
		expect(loadFrom(direct, '2026.9.6', {OPENCLAW_INCLUDE_ROOTS: outside}).issues).toEqual([]);
		for (const [link, source, cause] of [
			[symlinkSync, 's.json5', /lies outside/],
			[linkSync, 'h.json5', /hard-linked/],
		]) {
			const folder = scratch({'openclaw.json': {session: {$include: 'link'}}});
			link(path.join(outside, source), path.join(folder, 'link'));
			expect(loadFrom(folder).issues[0].message).toMatch(cause);
		}
	});
});

describe('retired spellings', () => {
	test('are invalid as written, and predictions use what start-up rewrites them to', () => {
		const config = load({session: {idleMinutes: 60, resetByType: {dm: {atHour: 2}}, maintenance: {pruneDays: 7}}});
		expect(config.issues).toHaveLength(3);
		expect(config.settings.session).toEqual({
			reset: {mode: 'idle', idleMinutes: 60},
			resetByType: {direct: {atHour: 2}},
			maintenance: {pruneAfter: 7},
		});
	});

	test('are not migrated in a config that uses $include', () => {
		expect(
			loadFrom(scratch({'openclaw.json': {$include: 'a'}, a: {session: {idleMinutes: 60}}})).settings,
		).toBeUndefined();
	});

	test('an unmarked roster is migrated by 2026.9.6 and refused by 2026.8.1', () => {
		const config = {agents: {list: [{id: 'a'}, {id: 'b'}]}};
		expect(load(config, '2026.9.6').settings.agents.ownership).toBe('explicit');
		expect(load(config, '2026.8.1').settings).toBeUndefined();
	});
});

test('a release newer than the table may have keys that clawloupe has not met', () => {
	const config = {future: {}, session: {future: true}};
	expect([load(config, '2026.9.6').issues.length, load(config, '2027.1.1').issues.length]).toEqual([2, 0]);
});

test.each([
	['2026.9.6', {identityLinks: [{identities: ['irc:a']}]}, {identityLinks: {'person-1': ['irc:a']}}],
	['2026.9.6', {reset: {mode: 'off'}}, {reset: {mode: 'none'}}],
	['2026.7.35', {reset: {mode: 'off', idleMinutes: 5}}, {reset: {mode: 'idle'}}],
	['2026.9.6', {dmscope: 'Per_Peer'}, {dmScope: 'per-peer'}],
	['2026.9.6', {maintenance: {pruneAfter: '2w', maxEntries: '20'}}, {maintenance: {pruneAfter: '14d', maxEntries: 20}}],
	['2026.7.35', {groupScope: 'main'}, {}],
])('%s corrects %j', (release, session, expected) => {
	const config = load({session}, release);
	const corrected = reviseConfig(config, correctionOf(config).edits);
	expect(corrected.issues).toEqual([]);
	expect(corrected.loaded.session).toEqual(expected);
});

test('a corrected fragment keeps ${VAR} as written and copies no other block', () => {
	const files = {
		'openclaw.json': {
			Gateway: {token: 'secret'},
			cron: {webhook_token: 'secret'},
			session: {identityLinks: [{identities: ['irc:${NICK}']}]},
		},
	};
	const {edits, remaining} = correctionOf(loadFrom(scratch(files), '2026.9.6', {NICK: 'secret'}));
	expect(fragmentOf(edits)).toContain('irc:${NICK}');
	expect(fragmentOf(edits)).not.toContain('secret');
	expect(remaining).toMatchObject([{unknownKey: 'webhook_token'}, {unknownKey: 'Gateway'}]);
});

test.each([
	['2026.9.6', {tools: {nope: 1}}, 'tools'],
	['2026.9.6', {gateway: {mode: 'nearby'}}, 'gateway.mode'],
	['2026.9.6', {gateway: {mode: '${SET_ONLY_IN_THE_GATEWAY}'}}, undefined],
	['2026.9.6', {agents: {list: [{id: 'a', nope: 1}]}}, 'agents.entries.a'],
	['2026.9.6', {bindings: [{agentId: 'main', match: {channel: 'irc', peer: {kind: 'direct', id: 1}}}]}, 'bindings.0'],
	['2026.8.1', {meta: {lastTouchedAt: 'then'}}, 'meta'],
	['2026.7.35', {meta: {lastTouchedAt: '2026-01-01T00:00:00Z'}}, undefined],
	['2026.7.35', {agents: {defaults: {systemAgent: {}}}}, 'agents.defaults'],
	['2026.9.6', {agents: {defaults: {contextTokens: 9000}}}, undefined],
	['2026.9.4', {tools: {perhapsNew: 1}}, undefined],
])('%s places the trouble with %j at %s', (release, config, place) => {
	expect(load(config, release).issues.map(reportedPath)[0]).toBe(place);
});
