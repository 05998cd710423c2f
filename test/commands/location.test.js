import {cpSync, mkdirSync} from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {scratch} from '../support/folders.js';
import {ask, open, run} from '../support/program.js';
import {State} from '../support/state.js';

const install = () => new State({sessions: {'agent:main:main': {}}}).stop();

function homeWith(...folders) {
	const HOME = scratch();
	for (const folder of folders) cpSync(install().dir, path.join(HOME, folder), {recursive: true});
	return {HOME};
}

test.each(['agents', 'agents/main', 'agents/main/agent', 'agents/main/sessions', 'state', 'workspace'])(
	'%s inside a state directory is refused, and the directory is named',
	folder => {
		const {dir} = install();
		for (const made of ['agents/main/sessions', 'workspace']) mkdirSync(path.join(dir, made));
		for (const config of [[], ['--config', path.join(dir, 'openclaw.json')]]) {
			const {status, json} = ask(path.join(dir, folder), ['check', ...config]);
			expect([status, json.error.code]).toEqual([2, 'no-state-dir']);
			expect(json.error.message.endsWith(`--state-dir ${dir}`)).toBe(true);
		}
	},
);

test('the folder above a state directory is refused, and the directory is named', () => {
	const {HOME} = homeWith('.openclaw');
	expect(ask(HOME, ['check']).json.error.message).toContain(`--state-dir ${HOME}/.openclaw`);
});

test('a folder of other things is refused, even one with an agents folder of its own', () => {
	for (const files of [{'notes.txt': 'hi'}, {'agents/planner.py': ''}])
		expect(ask(scratch(files), ['sessions'])).toMatchObject({status: 2, json: {error: {code: 'no-state-dir'}}});
});

test('an empty folder lists no sessions, and does not pass check', () => {
	expect(ask(scratch(), ['sessions'])).toMatchObject({status: 0, json: {sessions: []}});
	expect(ask(scratch(), ['check'])).toMatchObject({status: 2, stderr: expect.stringContaining('nothing to check')});
});

test('with profiles and no default directory, commands and the UI name the profiles', async () => {
	const env = homeWith('.openclaw-work', '.openclaw-home');
	const named = expect.stringContaining('The profiles here are: home, work.');
	expect(run(['check'], {env})).toMatchObject({status: 2, stderr: named});
	expect(run(['--profile', 'wrok', 'check'], {env})).toMatchObject({status: 2, stderr: named});
	await (await open([], {env})).until(/home \(open\)[^]*work/);
	expect(run(['--profile', 'work', 'check'], {env}).status).toBe(0);
	mkdirSync(path.join(env.HOME, '.openclaw'));
	expect(run(['sessions'], {env})).toMatchObject({status: 2, stderr: named});
});

test('a client of a remote gateway is told where the sessions are, and never the secret in its URL', async () => {
	const gateway = {mode: 'remote', remote: {url: 'wss://me:hunter2@claw.example.net:18789/?token=hunter2'}};
	const dir = scratch({'openclaw.json': {gateway}});
	for (const command of ['check', 'sessions', 'cleanup']) {
		const {status, json, stdout, stderr} = ask(dir, [command]);
		expect([status, json.error.code]).toEqual([2, 'remote-gateway']);
		expect(stderr).toContain('the sessions are on the other host, claw.example.net');
		expect(stdout + stderr).not.toContain('hunter2');
	}
	expect(ask(dir, ['config']).status).toBe(0);
	expect((await open(['--state-dir', dir]).catch(error => error)).message).toContain('other host');
	const leftover = install().configure({gateway});
	expect(ask(leftover.dir, ['sessions']).stderr).toContain('These are this host’s own sessions');
});

test('a tilde is expanded in every flag that takes a path', () => {
	const env = homeWith('.openclaw');
	const HOME = scratch({'next.json': {session: {dmScope: 'per-peer'}}});
	const {json} = ask(`${env.HOME}/.openclaw`, ['simulate', '--with-config=~/next.json'], {env: {HOME}});
	expect(json.fragment).toContain('per-peer');
	expect(run(['--state-dir=~/.openclaw', '--config=~/.openclaw/openclaw.json', 'sessions'], {env}).status).toBe(0);
});
