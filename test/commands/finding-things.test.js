import {execFileSync} from 'node:child_process';
import {describe, expect, test} from 'vitest';
import {catalog} from '../../source/commands/catalog.js';
import {hour} from '../../source/util/units.js';
import {keys, office} from '../support/office.js';
import {ask, run} from '../support/program.js';
import {now} from '../support/state.js';

const {ada, adaOnSlack, bram, garden, child, job} = keys;
const listed = (...args) => ask(office().dir, ['sessions', ...args]).json.sessions.map(({key}) => key);

test('every session has a name, which is never its key', () => {
	const {sessions} = ask(office().dir, ['sessions', '!kind:hook']).json;
	expect(sessions.map(({name}) => name)).toEqual([
		'Bram',
		'Ada Quill',
		'Garden',
		'Ada Quill',
		'Nightly report',
		'mirror check',
	]);
});

test.each([
	[['ada'], [ada, garden, adaOnSlack]],
	[['cleo'], [garden]],
	[
		['from:quill', 'kind:direct'],
		[ada, adaOnSlack],
	],
	[['from:43'], [garden]],
	[['from:garden'], []],
	[['is:failed'], [job, child]],
	[['ctx>80%'], [ada]],
	[['tokens>50k'], [ada, garden]],
	[['cost>$1'], [garden]],
	[['cost<1'], [ada]],
	[
		['tokens>0', '--sort', 'cost'],
		[garden, ada, adaOnSlack],
	],
	[
		['!kind:hook', 'kind:direct', '--sort', 'name'],
		[ada, adaOnSlack, bram],
	],
])('sessions %j', (args, expected) => {
	expect(listed(...args)).toEqual(expected);
});

test.each([
	[['sessions', 'chanel:slack'], 'Did you mean channel?'],
	[['sessions', 'form:ada'], 'Did you mean from?'],
	[['sessions', 'size>5'], 'The fields are:'],
	[['sessions', 'cost>much'], 'dollars'],
	[['sessions', '--sort', 'size'], '--sort takes one of'],
	[['messages', 'fat:pairing'], 'Did you mean fate?'],
	[['runs', 'knid:cron'], 'Did you mean kind?'],
])('%j is refused', (args, cause) => {
	expect(ask(office().dir, args)).toMatchObject({status: 2, stderr: expect.stringContaining(cause)});
});

test('a name that is also hexadecimal matches no id', () => {
	const {dir} = office().put({[bram]: {sessionId: '0000ada0-1111-4222-8333-444455556666'}});
	expect(ask(dir, ['sessions', 'ada']).stdout).not.toContain(bram);
	expect(ask(dir, ['sessions', '0ada0']).json.sessions).toMatchObject([{key: bram}]);
});

test('a piece of a key is no mistyped field', () => {
	expect([listed('slack:direct'), listed('irc:direct')]).toEqual([[adaOnSlack], []]);
});

test('a session costs the sum of its turns, and a model with no price is not free', () => {
	const {dir} = office();
	expect(ask(dir, ['show', garden]).json.usage).toMatchObject({
		tokens: 52_000,
		inContext: 2000,
		contextTokens: 100_000,
		costUsd: 1.75,
	});
	expect(ask(dir, ['show', adaOnSlack]).json.usage).toMatchObject({tokens: 9000, costUsd: null, unpricedReplies: 1});
	expect(run(['--state-dir', dir, 'sessions', '--sort', 'cost']).stdout).toMatch(
		/COST[^]*\$1\.75[^]*\$0\.50[^]*no price/,
	);
});

describe('a command that only looks takes a name, a peer id or a fragment', () => {
	test.each([
		[['show', 'garden'], garden],
		[['show', 'Bram'], bram],
		[['show', '41'], ada],
		[['show', 'cleo'], garden],
		[['show', 'nightly', 'report'], job],
		[['timeline', '0b9e7c'], child],
	])('%j', (args, key) => {
		expect(ask(office().dir, args)).toMatchObject({json: {key}, stderr: expect.stringContaining(key)});
	});

	test('it lists the choices when there are several', () => {
		for (const args of [
			['show', 'ada'],
			['changes', 'ada', '--since', '0'],
			['events', '--key', 'ada'],
		]) {
			const {status, json} = ask(office().dir, args);
			expect([status, json.error.code]).toEqual([2, 'ambiguous']);
			expect(json.error.message.match(/agent:\S+/g)).toEqual([ada, adaOnSlack]);
		}
	});

	test('a whole key never means another session, and an action takes nothing less', () => {
		const {dir} = office().remove(ada).lock();
		for (const args of [
			['show', ada],
			['archive', 'Bram', '--yes'],
		])
			expect(ask(dir, args)).toMatchObject({status: 1, json: {error: {code: 'no-such-session'}}});
	});
});

test('show links the session that a chat had before, and leads with the session’s findings', () => {
	const main = 'agent:main:main';
	const {dir} = office()
		.message(main, 'telegram', 'direct:41', {at: now - hour})
		.message(main, 'telegram', 'direct:410', {at: now - hour});
	expect(ask(dir, ['show', ada]).json.related).toEqual([{relation: 'came-from', key: main}]);
	expect(ask(dir, ['show', main]).json.related).toContainEqual({relation: 'moved-to', key: bram});
	expect(run(['--state-dir', dir, 'show', main]).stdout).toMatch(
		/^main +main\nagent:main:main\n(critical|warning|info) [^]*sessionStartedAt/,
	);
});

test('runs gives children under their parents, and jobs with their runs', () => {
	const {dir} = office();
	const {runs, jobs} = ask(dir, ['runs', 'is:failed']).json;
	expect(runs).toEqual(
		expect.arrayContaining([
			expect.objectContaining({
				kind: 'child',
				key: child,
				parent: ada,
				label: 'mirror check',
				error: 'no route to host',
			}),
			expect.objectContaining({
				kind: 'cron',
				key: null,
				parent: job,
				status: 'failed',
				startedAt: now - hour,
				endedAt: now - hour + 5000,
			}),
		]),
	);
	expect(runs).toHaveLength(2);
	expect(jobs).toMatchObject([
		{
			id: 'job1',
			name: 'Nightly report',
			enabled: true,
			lastStatus: 'error',
			lastError: 'disk is full',
			nextRunAt: now + hour,
		},
	]);
	expect(run(['--state-dir', dir, 'runs']).stdout).toMatch(
		/^Ada Quill .*\n└ mirror check .*delivered +no route to host/m,
	);
});

test('children that are each other’s parents are still listed', () => {
	const [a, b] = ['agent:main:subagent:a', 'agent:main:subagent:b'];
	const {dir} = office().put({[a]: {spawnedBy: b}, [b]: {spawnedBy: a}});
	expect(run(['--state-dir', dir, 'runs', 'subagent']).stdout.match(/^(└ )?subagent:[ab] /gm)).toHaveLength(2);
});

test('a child took the time of its runs, without the waits between them, and is found by its error', () => {
	const times = {startedAt: now - 600_000, endedAt: now, runtimeMs: 3000};
	const {dir} = office().put({'agent:main:subagent:a': {...times, status: 'failed', lastRunError: '418 teapot'}});
	expect(run(['--state-dir', dir, 'runs', 'teapot']).stdout).toMatch(/subagent:a .* failed .* 3s /);
});

test('cleanup --sizes gives each session’s size and what fills the database', () => {
	const state = office().reply(bram, 'x'.repeat(500_000));
	const [{rows, tables}] = ask(state.dir, ['cleanup', '--sizes']).json.stores;
	const sizes = Object.fromEntries(rows.map(({key, bytes}) => [key, Math.floor(bytes / 10_000)]));
	expect([sizes[bram], sizes[ada], tables[0].name]).toEqual([50, 0, 'transcript_events']);
	expect(ask(state.dir, ['cleanup']).json.stores[0].rows[0]).not.toHaveProperty('bytes');
});

test('every command has help of its own, with all its flags', () => {
	for (const [name, {flags = []}] of Object.entries(catalog)) {
		const {status, stdout} = run([name, '--help']);
		expect([status, stdout.includes(`clawloupe ${name}`), stdout.includes('Commands\n')]).toEqual([0, true, false]);
		expect(stdout.match(/^ {2}--[a-z-]+ /gm) ?? []).toHaveLength(flags.length);
	}
	expect(run(['help', 'nope']).status).toBe(2);
});

test.each([
	['se', 'sessions search'],
	['--state-dir sessions ru', 'runs'],
	['sessions --so', '--sort'],
	['sessions --sort c', 'cost ctx'],
	['show --so', ''],
	['completion z', 'zsh'],
])('bash completes "%s"', (line, offered) => {
	const script = `${run(['completion', 'bash']).stdout}
		COMP_WORDS=(clawloupe ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _clawloupe; echo "\${COMPREPLY[*]}"`;
	expect(execFileSync('bash', ['-c', script], {encoding: 'utf8'}).trim()).toBe(offered);
});
