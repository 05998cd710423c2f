import {describe, expect, test} from 'vitest';
import {writeFiles} from '../support/folders.js';
import {ask, open} from '../support/program.js';
import {openReader, read, reread, State} from '../support/state.js';

const main = 'agent:main:main';
const route = ['route', '--channel', 'irc', '--peer', 'direct:1'];
const install = config => new State({config, sessions: {[main]: {}, 'agent:main:cron:a:run:1': {updatedAt: 1}}});

test('a fault elsewhere stops actions and bad what-ifs, and no prediction', () => {
	const {dir} = install({tools: {zz: 1}});
	for (const words of [route, ['simulate', '--dm-scope', 'per-peer'], ['cleanup']])
		expect(ask(dir, words)).toMatchObject({status: 0, stderr: expect.stringContaining('config is invalid')});
	expect(ask(dir, ['check'])).toMatchObject({status: 1, json: {skipped: []}});
	expect(ask(dir, ['pin', main, '--yes']).json.error.code).toBe('config-invalid');
	expect(ask(dir, [...route, '--set', 'tools.yy=1']).status).toBe(2);
});

test.each(['soon', '${KEEP}', {}])('a cron retention of %j makes only the reaper unknown', sessionRetention => {
	const {dir} = install({cron: {sessionRetention}});
	expect(ask(dir, ['cleanup']).json.stores[0].automatic.cronRunsExpired).toBeNull();
	expect(ask(dir, ['check']).json.findings.map(finding => finding.id)).not.toContain('automation-pileup');
});

test('an unset limit is named, and makes only cleanup unknown', () => {
	const {dir} = install({session: {maintenance: {pruneAfter: '${KEEP}'}}}).lock();
	expect(ask(dir, ['cleanup']).json.error).toEqual({code: 'variable-unset', message: expect.stringContaining('KEEP')});
	expect([ask(dir, route).status, ask(dir, ['show', main]).json.cleanup]).toEqual([0, null]);
	const {status, json} = ask(dir, ['check']);
	expect([status, json.findings, json.skipped.length]).toMatchObject([0, [{cause: 'unset-variable'}], 3]);
});

describe('the last good config', () => {
	function broken(lastGood = {session: {dmScope: 'per-peer'}}) {
		const state = new State({config: {session: {dmScope: 'nope'}}, sessions: {[main]: {}}});
		writeFiles(state.dir, {'openclaw.json.last-good': lastGood});
		return state;
	}

	test('answers for a running gateway, while the file is still called invalid', () => {
		const {dir} = broken().lock();
		expect(ask(dir, route)).toMatchObject({
			json: {sessionKey: 'agent:main:direct:1'},
			stderr: expect.stringContaining('openclaw.json.last-good'),
		});
		expect(ask(dir, ['config'])).toMatchObject({status: 1, json: {lastGood: `${dir}/openclaw.json.last-good`}});
		expect(ask(dir, ['check']).json.findings[0]).toMatchObject({id: 'config-invalid', severity: 'critical'});
		expect(ask(dir, ['pin', main, '--yes']).json.error.code).toBe('config-invalid');
		expect(ask(dir, [...route, '--set', 'session.dmScope=main']).json.sessionKey).toBe(main);
	});

	test('does not count when it is older than the gateway’s start', () => {
		const startedAt = at => {
			const state = broken().lock();
			return read(state.sql(`INSERT INTO gateway_boot_lifecycle VALUES (${at})`, state.sharedPath).dir);
		};
		expect(startedAt(Date.now() - 60_000).rejectedConfig).toBeDefined();
		expect(startedAt(Date.now() + 60_000).rejectedConfig).toBeUndefined();
	});

	test('does not count when the gateway is down, or when it is invalid itself', () => {
		expect(read(broken().dir).config.settings).toBeUndefined();
		expect(read(broken({$include: 'gone'}).lock().dir).rejectedConfig).toBeUndefined();
	});

	test('is followed as the gateway starts and the files change', () => {
		const state = broken();
		const reader = openReader(state.dir);
		const scope = () => reread(reader).config.settings?.session.dmScope;
		expect(scope()).toBeUndefined();
		state.lock();
		expect(scope()).toBe('per-peer');
		writeFiles(state.dir, {'openclaw.json.last-good': {session: {dmScope: 'per-channel-peer'}}});
		expect(scope()).toBe('per-channel-peer');
		state.configure('{broken');
		expect(scope()).toBe('per-channel-peer');
		state.configure({session: {dmScope: 'main'}});
		expect([scope(), reader.snapshot().rejectedConfig]).toEqual(['main', undefined]);
	});

	test('is named on the screen', async () => {
		const terminal = await open(['--state-dir', broken().lock().dir]);
		await terminal.until(/Invalid config: session.dmScope[^]*last-good/);
	});
});
