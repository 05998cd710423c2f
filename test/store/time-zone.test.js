import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fc from 'fast-check';
import {describe, expect, onTestFinished, test} from 'vitest';
import {rulesFor} from '../../source/model/releases.js';
import {judgeFreshness} from '../../source/model/reset.js';
import {day, hour} from '../../source/util/units.js';
import {copyOf, scratch, writeFiles} from '../support/folders.js';
import {ask, run} from '../support/program.js';
import {watch} from '../support/signals.js';
import {jsonState, now, State} from '../support/state.js';
import {projectDir} from '../support/toolchain.js';

const main = 'agent:main:main';
const zoneOf = (dir, TZ = 'America/Los_Angeles') => {
	const {tz, tzSource} = ask(dir, ['config'], {env: {TZ}}).json;
	return [tz, tzSource];
};

async function processWith(env, script = '') {
	const child = spawn(process.execPath, ['-e', `${script}; console.log(); setInterval(() => {}, 1e6)`], {
		env,
		cwd: projectDir,
	});
	onTestFinished(() => void child.kill());
	await once(child.stdout, 'data');
	return child.pid;
}

test.each([
	['.env', '\uFEFFTZ=Asia/Tokyo\r\n'],
	['gateway.systemd.env', 'TZ=Asia/Tokyo\n'],
	['service-env/ai.openclaw.gateway.env', "# Generated\nexport TZ='Asia/Tokyo'\n"],
	['openclaw.json', {env: {vars: {TZ: 'Asia/Tokyo'}}}],
])('the zone in %s outranks the operator’s own', (name, content) => {
	expect(zoneOf(scratch({'openclaw.json': {}, [name]: content}))).toEqual(['Asia/Tokyo', 'files']);
});

describe.runIf(process.platform === 'linux')('a running gateway', () => {
	test('gives its zone to its directory and to a copy of it', async () => {
		const {dir} = new State().lock({pid: await processWith({TZ: 'Asia/Tokyo'})});
		for (const folder of [dir, copyOf(dir)]) expect(zoneOf(folder)).toEqual(['Asia/Tokyo', 'process']);
	});

	test('with no TZ is in the system’s zone, whatever the operator’s shell says', async () => {
		const {dir} = new State().lock({pid: await processWith({})});
		expect(zoneOf(dir, 'Pacific/Chatham')).toEqual([expect.not.stringContaining('Chatham'), 'process']);
	});

	test('in a container is found by its hold on the database', async () => {
		const state = new State().stop().lock({pid: 2 ** 22 + 1, stateDir: '/home/node/.openclaw'});
		const holds = `(globalThis.db = require('better-sqlite3')('${state.sharedPath}')).pragma('user_version')`;
		await processWith({TZ: 'Asia/Tokyo'}, holds);
		expect(zoneOf(state.dir)).toEqual(['Asia/Tokyo', 'process']);
	});
});

test.each([
	[
		'a transcript’s path',
		() => jsonState({[main]: {sessionFile: '/home/node/.openclaw/agents/main/sessions/a.jsonl'}}),
	],
	[
		'a workspace',
		() => new State({sessions: {[main]: {systemPromptReport: {workspaceDir: '/nowhere/workspace'}}}}).dir,
	],
	['a cursor’s store', () => copyOf(new State().signal(watch(main, 'agent:main:b')).stop().dir)],
	['a lock', () => new State().lock({pid: 2 ** 22 + 1, stateDir: '/home/node/.openclaw'}).dir],
])('the zone is unknown when %s shows that the store was written elsewhere', (_, build) => {
	expect(zoneOf(build())).toEqual([null, 'unknown']);
});

test('a stopped store that was written here is in this host’s zone', () => {
	const state = new State({sessions: {[main]: {systemPromptReport: {workspaceDir: projectDir}}}});
	expect(zoneOf(state.signal(watch(main, 'agent:main:b')).dir)).toEqual(['America/Los_Angeles', 'host']);
	const dir = jsonState({});
	writeFiles(dir, {
		'agents/main/sessions/sessions.json': {[main]: {sessionFile: `${dir}/agents/main/sessions/a.jsonl`}},
	});
	expect(zoneOf(dir)).toEqual(['America/Los_Angeles', 'host']);
});

test('with the zone unknown, verdicts do not follow the operator’s zone, and say what they lack', () => {
	const row = startedAt => ({sessionStartedAt: startedAt, updatedAt: startedAt, sessionFile: '/srv/sessions/a.jsonl'});
	const dir = jsonState({[main]: row(now - 8 * hour), 'agent:main:old': row(now - 3 * day)});
	const resets = (TZ, ...flags) =>
		ask(dir, ['sessions', '--now', String(now), ...flags], {env: {TZ}}).json.sessions.map(({reset}) => reset);
	expect(resets('UTC')).toEqual(resets('America/Los_Angeles'));
	expect(resets('UTC')).toMatchObject([
		{fresh: null, nextResetAt: null, unknown: 'time-zone'},
		{fresh: false, staleReason: 'daily'},
	]);
	expect(resets('UTC', '--tz', 'Asia/Tokyo')[0]).toMatchObject({fresh: expect.any(Boolean), unknown: null});
	const {stdout, stderr} = run(['--state-dir', dir, 'show', main]);
	expect(stdout).toContain('unknown: it depends on the gateway’s time zone');
	expect(stderr).toContain('Pass --tz');
});

test('whatever is said with no zone holds in every zone', () => {
	const zones = [
		'UTC',
		'America/Los_Angeles',
		'Asia/Kathmandu',
		'Pacific/Chatham',
		'Australia/Lord_Howe',
		'Antarctica/Troll',
	];
	const ago = fc.oneof(fc.nat(hour), fc.nat(2 * day));
	const policy = fc.record({
		atHour: fc.nat(23),
		idleMinutes: fc.option(fc.integer({min: 1, max: 2000}), {nil: undefined}),
	});
	const instant = fc.integer({min: Date.UTC(2026, 0), max: Date.UTC(2027, 0)});
	fc.assert(
		fc.property(instant, ago, ago, policy, (at, started, idle, limits) => {
			const session = {sessionStartedAt: at - started, lastInteractionAt: at - Math.min(started, idle), updatedAt: at};
			const judge = zone => judgeFreshness(session, {mode: 'daily', ...limits}, {now: at, zone}, rulesFor('2026.9.6'));
			const {fresh, staleReason} = judge(undefined);
			for (const zone of zones) expect(judge(zone)).toMatchObject(JSON.parse(JSON.stringify({fresh, staleReason})));
		}),
		{numRuns: 1000},
	);
});
