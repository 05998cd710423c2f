import {execFileSync} from 'node:child_process';
import {existsSync, writeFileSync} from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {writeFiles} from '../../support/folders.js';
import {ask} from '../../support/program.js';
import {nodeOf} from '../../support/toolchain.js';
import {cleo} from '../rig/chats.js';
import {answer, command, commandMeanwhile, storedRows} from '../rig/clawloupe.js';
import {gateway} from '../rig/gateway.js';
import {hasSqliteStore} from '../rig/release.js';

const act = (name, key) => commandMeanwhile([name, key, '--yes']);
const refusalOf = (name, key) => command([name, key, '--yes']).json.error;
const refused = text => ({code: 'not-possible', message: expect.stringContaining(text)});
const soon = read => expect.poll(read, {timeout: 60_000});
const isChild = messages => JSON.stringify(messages).includes('[Subagent Context]');

function holdModel(isHeld) {
	const release = gateway.mocks.model.hold(isHeld);
	onTestFinished(release);
	return release;
}

/** Has a session start a child that the model keeps waiting, and gives the child's key. */
async function spawnFrom(key, label) {
	await gateway.startTurn(key, {message: `spawn ${label}`});
	const childOf = async () => Object.values(await gateway.list()).find(row => row.label === label && row.hasActiveRun);
	await soon(childOf).toBeDefined();
	return (await childOf()).key;
}

const isActive = async key => (await gateway.list())[key].hasActiveRun;

async function addJob(key, name) {
	const schedule = {kind: 'cron', expr: '0 7 1 6 *'};
	const payload = {kind: 'agentTurn', message: 'Water the ferns.'};
	const job = {name, schedule, sessionTarget: `session:${key}`, wakeMode: 'now', payload, delivery: {mode: 'none'}};
	return (await gateway.call('cron.add', job)).id;
}

/** Makes a session with a worktree of a new repository, and puts a file there that git ignores. */
async function withWorktree(name, prefix = 'agent:main') {
	const repository = `${gateway.root}/${name}`;
	writeFiles(repository, {'.gitignore': '.env\n'});
	const git = (...words) =>
		execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...words], {
			cwd: repository,
			env: gateway.env,
		});
	git('init', '-q', '-b', 'main');
	git('add', '.');
	git('commit', '-q', '-m', 'Start');
	const {key, worktree} = await gateway.call('sessions.create', {
		key: `${prefix}:${name}`,
		worktree: true,
		cwd: repository,
	});
	writeFileSync(`${worktree.path}/.env`, 'NOTE=kept nowhere else');
	return {key, folder: worktree.path};
}

/** Binds a conversation with OpenClaw's own code, as its commands do. */
function bind(targetSessionKey) {
	const conversation = {channel: 'webchat', accountId: 'default', conversationId: 'lobby'};
	const script = `const {getSessionBindingService} = await import('./dist/plugin-sdk/conversation-runtime.js');
		await getSessionBindingService().bind(${JSON.stringify({targetSessionKey, targetKind: 'session', conversation, placement: 'current'})});
		process.exit();`;
	execFileSync(nodeOf(24), ['--input-type=module', '-e', script], {cwd: gateway.packageDir, env: gateway.env});
}

export function ties() {
	test('a session with a run in progress is not archived, and its run ends with a reply', async () => {
		const key = 'agent:main:busy';
		const release = holdModel();
		const {text} = await gateway.startTurn(key);
		await soon(() => gateway.mocks.model.promptFor(text)).toBeDefined();
		expect(refusalOf('archive', key)).toEqual(refused('the session is running'));
		release();
		await soon(() => gateway.history(key)).toContain(`seen ${text}`);
		await soon(() => isActive(key)).toBe(false);
	});

	test('a reset names the run that it interrupts, and afterwards nothing is running', async () => {
		const key = 'agent:main:busy';
		holdModel();
		const {text} = await gateway.startTurn(key);
		await soon(() => gateway.mocks.model.promptFor(text)).toBeDefined();
		const {ok, effects} = await act('reset', key);
		expect([ok, effects]).toEqual([true, expect.arrayContaining(['Its run is interrupted.'])]);
		expect(answer(['runs', 'is:running']).runs).toEqual([]);
	});

	test('a running child keeps its parent from being deleted or archived, and a reset names it and stops it', async () => {
		const key = 'agent:main:parent';
		holdModel(isChild);
		const child = await spawnFrom(key, 'child-one');
		await soon(() => isActive(key)).toBe(false);
		await soon(() => refusalOf('delete', key)).toEqual(refused(`"child-one" (${child})`));
		expect(refusalOf('archive', key)).toEqual(refused(child));
		expect(await isActive(child)).toBe(true);

		const result = await act('reset', key);
		expect(result.effects).toContain(`Its running child "child-one" (${child}) is stopped, and gives no result.`);
		expect(result).toMatchObject({ok: true, ties: [{kind: 'child', id: child, planned: 'ended', actual: 'ended'}]});
		await soon(() => isActive(child)).toBe(false);
	});

	test.runIf(hasSqliteStore)('an abort names the child that it stops', async () => {
		const key = `agent:main:telegram:direct:${cleo.id}`;
		const release = holdModel(messages => isChild(messages) || messages.some(({role}) => role === 'tool'));
		gateway.mocks.telegram.deliver({...cleo.message, text: 'spawn child-two'});
		const childOf = async () =>
			Object.values(await gateway.list()).find(row => row.label === 'child-two' && row.hasActiveRun);
		await soon(childOf).toBeDefined();
		const child = (await childOf()).key;
		const result = await act('abort', key);
		expect(result.effects).toContain(`Its running child "child-two" (${child}) is stopped too.`);
		expect(result).toMatchObject({ok: true, ties: [{id: child, actual: 'ended'}]});
		release();
		await soon(() => isActive(child)).toBe(false);
	});

	test('a tied job keeps a session from being archived, and after a delete it runs in an empty one', async () => {
		const key = 'agent:main:garden';
		await gateway.runTurn(key);
		const id = await addJob(key, 'Watering');
		expect(refusalOf('archive', key)).toEqual(refused(`"Watering" (${id})`));

		const result = await act('delete', key);
		expect(result.effects).toContainEqual(
			expect.stringContaining(`"Watering" (${id}) is tied to it and stays enabled`),
		);
		expect(result).toMatchObject({ok: true, ties: [{kind: 'job', id, actual: 'kept'}]});
		await gateway.call('cron.run', {id, mode: 'force'});
		await soon(() => answer(['runs']).jobs.find(job => job.id === id).lastStatus).toBe('ok');
		expect(await gateway.history(key)).not.toContain('note-0');

		await gateway.call('cron.update', {id, patch: {enabled: false}});
		expect(await act('archive', key)).toMatchObject({ok: true});
	});

	test.runIf(hasSqliteStore)(
		'a session with a worktree is not archived, and a delete names the worktree that it removes',
		async () => {
			const {key, folder} = await withWorktree('shed');
			expect(refusalOf('archive', key)).toEqual(refused('would remove its worktree'));
			expect(existsSync(`${folder}/.env`)).toBe(true);

			const result = await act('delete', key);
			expect(result.effects).toContainEqual(expect.stringContaining(`Its worktree ${folder} (branch `));
			expect(result).toMatchObject({ok: true, ties: [{kind: 'worktree', planned: 'ended', actual: 'ended'}]});
			expect(existsSync(folder)).toBe(false);
		},
	);

	test.runIf(hasSqliteStore)('a reset names the run-time binding that it releases', async () => {
		const key = 'agent:main:parent';
		await gateway.stop();
		bind(key);
		await gateway.restartWith({});
		const result = await act('reset', key);
		expect(result.effects).toContainEqual(expect.stringContaining('binding of webchat/default lobby is released'));
		expect(result).toMatchObject({ok: true, ties: [{kind: 'binding', planned: 'ended', actual: 'ended'}]});
	});

	test.runIf(hasSqliteStore)('a cleanup names the worktree and the job of a session that it archives', async () => {
		const {key, folder} = await withWorktree('barn', 'agent:main:dashboard');
		const id = await addJob(key, 'Sweeping');
		await gateway.restartWith({maintenance: {mode: 'warn', archiveDashboardAfter: '1s'}});
		const result = await commandMeanwhile(['cleanup', '--enforce', '--yes']);
		expect(result.effects).toContainEqual(expect.stringContaining(`Archiving ${key} removes its worktree ${folder}`));
		expect(result).toMatchObject({
			ok: true,
			ties: [
				{kind: 'worktree', actual: 'ended'},
				{id, actual: 'kept'},
			],
		});
		expect(existsSync(folder)).toBe(false);
		await gateway.call('cron.run', {id, mode: 'force'});
		await soon(() => answer(['runs']).jobs.find(job => job.id === id).lastError).toContain('is archived');
	});

	test('the advice for a twin with ":dm:" archives it', async () => {
		const twin = `agent:main:telegram:dm:${cleo.id}`;
		await gateway.hear(cleo);
		await gateway.runTurn(twin);
		const twins = () => command(['check']).json.findings.find(({id}) => id === 'key-twins');
		expect(twins().fix.command).toContain(`archive -- ${twin}`);
		expect([(await act('archive', twin)).ok, twins()]).toEqual([true, undefined]);
	});

	test.runIf(!hasSqliteStore)(
		'a gateway whose lock is out of sight, as in a container, is not taken for down',
		async () => {
			holdModel();
			const {text} = await gateway.startTurn('agent:main:busy');
			await soon(() => gateway.mocks.model.promptFor(text)).toBeDefined();
			const outside = words => ask(gateway.stateDir, words, {env: {...gateway.env, TMPDIR: gateway.root}}).json;
			const {gateway: state, findings} = outside(['check']);
			expect([state, findings.filter(({id}) => id === 'stuck-running')]).toEqual(['unseen', []]);
			expect(outside(['cleanup', '--enforce', '--yes']).error.code).toBe('not-owner');
		},
	);

	test('a delete says that Telegram’s cache keeps the chat’s text, and it does', async () => {
		const text = await gateway.hear(cleo);
		const key = `agent:main:telegram:direct:${cleo.id}`;
		const result = await act('delete', key);
		expect(result.effects).toContainEqual(expect.stringContaining('remains in Telegram’s message cache'));
		expect(storedRows()).not.toHaveProperty([key]);
		expect(answer(['messages', '--content']).messages.map(message => message.text)).toContain(text);
	});
}
