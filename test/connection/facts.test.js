import {rmSync, symlinkSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {quotable} from '../../source/connection/secret.js';
import {topicsOf} from '../../source/connection/topics/index.js';
import {newestRules} from '../../source/model/releases.js';
import {hour, minute} from '../../source/util/units.js';
import {copyOf, writeFiles} from '../support/folders.js';
import {open} from '../support/program.js';
import {many, now, State} from '../support/state.js';
import {Terminal} from '../support/terminal.js';
import {deviceToken, MockGateway, secret} from './mock-gateway.js';

const ada = 'agent:main:telegram:direct:1';
const ben = 'agent:main:telegram:direct:2';
const running = {status: 'running', startedAt: now - hour};
const route = ['route', '--channel', 'telegram', '--peer', 'direct:1'];
const withAccount = (gateway, account) =>
	(gateway.replies['channels.status'] = {channelAccounts: {telegram: [{accountId: 'default', ...account}]}});
const listing = (gateway, rows) =>
	(gateway.replies['sessions.list'] = ({activeOnly, search = ''}) => ({
		sessions: rows.filter(row => (!activeOnly || row.hasActiveRun) && row.key.includes(search)),
	}));

/** The topics of a login whose every call gets the same reply. */
function topicsWith(reply, snapshot = new State().read()) {
	const quote = text => quotable(text, snapshot, []);
	return topicsOf({call: async () => reply, rules: newestRules, snapshot: () => snapshot, quote}, () => true);
}

test.each([
	['connected', {running: true, connected: true, lastError: 'an old one'}],
	['running', {running: true}],
	['connecting', {running: true, connected: false, lastStartAt: now}],
	['connecting', {running: true, connected: false, lastStartAt: now - hour, lastDisconnect: {at: now}}],
	['down', {running: true, connected: false, lastStartAt: now - 3 * minute}],
	['down', {running: true, connected: false, lastStartAt: now, lastError: '401'}],
	['down', {running: false, connected: true, lastStartAt: now, lastStopAt: now}],
	['off', {enabled: false, running: false, lastError: 'disabled'}],
	['off', {configured: false, running: false}],
])('a channel is %s with %j', async (state, account) => {
	const {channels} = await topicsWith({channelAccounts: {irc: [account]}}).ask('channels');
	expect(channels).toMatchObject([{channel: 'irc', accountId: 'default', state}]);
});

test('a reply of any shape gives a fact or none, and never an error', async () => {
	const snapshot = new State({sessions: {[ada]: running}}).read();
	const names = ['sessions', 'channelAccounts', 'lines', 'issues', 'valid', 'key', 'hasActiveRun', 'lastError'];
	const {value} = fc.letrec(tie => ({
		value: fc.oneof({maxDepth: 4}, fc.jsonValue({maxDepth: 0}), fc.array(tie('value'), {maxLength: 3}), tie('record')),
		record: fc.dictionary(fc.constantFrom(...names), tie('value'), {maxKeys: 4}),
	}));
	await fc.assert(
		fc.asyncProperty(fc.dictionary(fc.constantFrom(...names), value), async reply => {
			const {ask} = topicsWith(reply, snapshot);
			for (const topic of ['channels', 'runs', 'config', 'incognito']) expect((await ask(topic))[topic]).toBeDefined();
		}),
	);
});

test('a channel that is down is a finding and an answer, and its error holds no credential', async () => {
	const botToken = 'example bot/token';
	const gateway = await MockGateway.paired({config: {channels: {telegram: {botToken}}}});
	const quoted = `${encodeURIComponent(botToken)} ${secret} ${deviceToken} https://me:example-pass@proxy/?token=example-1`;
	withAccount(gateway, {running: false, lastError: `401 \u001B[2J ${quoted}`});
	expect(await gateway.ask(['status'])).toMatchObject({
		channels: [{channel: 'telegram', accountId: 'default', connected: false}],
	});
	for (const words of [['status'], ['check'], ['why', 'Ada']]) {
		const {stdout} = await gateway.run(words);
		expect(stdout).toMatch(/◆[^]*401/);
		expect(stdout).not.toContain('example');
		expect(stdout).not.toContain('\u001B');
	}
	expect((await gateway.run(['report'])).stdout).not.toContain('401');
});

test('runs are running, queued or stuck, and a row that the gateway does not list is left alone', async () => {
	const [stuck, fresh, unlisted, cron] = ['stuck', 'fresh', 'unlisted', 'cron:j:run:1'].map(
		name => `agent:main:${name}`,
	);
	const old = Object.fromEntries([ada, ben, stuck, unlisted, cron].map(key => [key, running]));
	const gateway = await MockGateway.paired({sessions: {...old, [fresh]: {...running, startedAt: Date.now()}}});
	listing(gateway, [
		{key: ada, status: 'running', hasActiveRun: true},
		{key: ben, status: 'queued', hasActiveRun: true},
		...[stuck, fresh, cron].map(key => ({key, status: 'running', hasActiveRun: false})),
	]);
	expect((await gateway.ask(['status'])).active).toMatchObject([
		{key: stuck, state: 'stuck'},
		{key: ada, state: 'running'},
		{key: ben, state: 'queued'},
	]);
	const [{rows}] = (await gateway.ask(['cleanup'])).stores;
	expect(rows.flatMap(({key, busy}) => (busy ? key : [])).sort()).toEqual([ada, ben]);
	expect(rows.find(({key}) => key === cron).busy).toBeNull();
	expect((await gateway.run(['runs'])).stdout).toMatch(/◆queued[^]*◆stuck[^]*◆ from the gateway/);
});

test('a row that is written just after its run ends is not stuck', async () => {
	const gateway = await MockGateway.paired({sessions: {[ada]: running}});
	gateway.replies['sessions.list'] = ({search}) => {
		if (search === ada) gateway.state.put({[ada]: {status: 'killed', updatedAt: now + 1}});
		return {sessions: search === ada ? [{key: ada, hasActiveRun: false}] : []};
	};
	expect((await gateway.ask(['status'])).active).toEqual([]);
});

test('a run that the gateway has resumed is not stuck, though it began before the start', async () => {
	const gateway = await MockGateway.paired({sessions: {[ada]: running}});
	const ids = async () => (await gateway.ask(['check', '--now', '+10m'])).findings.map(({id}) => id);
	expect(await ids()).toContain('stuck-running');
	listing(gateway, [{key: ada, hasActiveRun: true}]);
	expect(await ids()).not.toContain('stuck-running');
});

test('2026.8 answers from a cache, so an answer about another file is no sign that this one is in force', async () => {
	const gateway = await MockGateway.paired({release: '2026.8.1'});
	const written = gateway.state.read().config.written;
	const parsed = {gateway: {...written.gateway, auth: {mode: 'token', token: '__OPENCLAW_REDACTED__'}}};
	Object.assign(gateway.replies['config.get'], {parsed});
	expect((await gateway.ask(['status'])).config.applied).toBe(true);
	gateway.state.configure({...written, channels: {telegram: {textChunkLimit: 'many'}}});
	expect((await gateway.ask(['status'])).config.applied).toBe(false);
});

test('a command that does not need the gateway does not call it', async () => {
	const gateway = await MockGateway.paired({sessions: {[ada]: {}}});
	for (const words of [['sessions'], ['show', ada], ['messages'], ['report'], ['events']]) await gateway.run(words);
	gateway.state.row('gateway_boot_lifecycle', {started_at_ms: Date.now() + 1});
	expect([(await gateway.run(route)).status, gateway.logins]).toEqual([0, []]);
});

test.each(['connect', 'system.info', 'config.get'])(
	'a gateway that is silent on %s leaves the answer to the disk',
	async method => {
		const gateway = await MockGateway.paired();
		gateway.silentOn = [method];
		expect(await gateway.run(route)).toMatchObject({
			status: 0,
			stdout: expect.stringContaining('agent:main:main'),
			stderr: expect.stringContaining('not answering'),
		});
		gateway.silentOn = [];
		expect(await gateway.ask(['status'])).toMatchObject({connected: true});
	},
);

test('status gives what has come, and null for what has not', async () => {
	const gateway = await MockGateway.paired();
	gateway.silentOn = ['sessions.list'];
	expect(await gateway.ask(['status', '--timeout', '2'])).toMatchObject({
		channels: [],
		active: null,
		config: {applied: true},
	});
});

test('unpaired, each place that would gain says so in a line', async () => {
	const gateway = await MockGateway.start();
	for (const words of [['check'], ['runs'], ['cleanup'], ['why', 'Ada'], ['status']])
		expect((await gateway.run(words)).stdout.match(/^.*clawloupe .* connect$/gm), words[0]).toHaveLength(1);
	const ui = await gateway.open({columns: 200});
	for (const key of ['5', '7', '8', '9']) {
		ui.press('1');
		await ui.until(() => !ui.screen.includes(' connect'));
		ui.press(key);
		await ui.until(/\bconnect\b/);
	}
	expect(gateway.logins).toEqual([]);
});

test('on screen each fact is marked, goes with the connection, and comes back with it', async () => {
	const gateway = await MockGateway.paired({sessions: {[ada]: running}});
	listing(gateway, [{key: ada, status: 'queued', hasActiveRun: true}]);
	withAccount(gateway, {running: false, lastError: '401 Unauthorized'});
	gateway.replies['config.get'].appliedConfigHash = 'earlier';
	const ui = await gateway.open({columns: 80, rows: 24});
	await ui.until(/◆ config waiting[^]*not in force yet[^]*◆queued/);
	ui.press('5');
	await ui.until('◆busy now');
	ui.press('7');
	await ui.until('◆ The gateway says: telegram down: 401');

	gateway.silentOn = ['connect'];
	gateway.hangUp();
	await ui.until(() => ui.screen.includes('gateway up') && !/◆|not in force/.test(ui.screen));
	ui.press('1');
	await ui.until(/Sessions 1[^]*running/);
	gateway.silentOn = [];
	gateway.hangUp();
	await ui.until('◆queued');
});

test('a call that is not answered is not made again, and holds up no other', async () => {
	const gateway = await MockGateway.paired();
	gateway.silentOn = ['sessions.list'];
	const ui = await gateway.open();
	ui.press('9');
	await ui.until(/Runs +No answer yet[^]*applied/);
	await expect.poll(() => gateway.calls.filter(name => name === 'channels.status').length, {timeout: 20_000}).toBe(2);
	expect([gateway.logins.length, gateway.calls.filter(name => name === 'sessions.list').length]).toEqual([1, 1]);
});

test('incognito sessions are watched for only when asked, and only their keys show', async () => {
	const gateway = await MockGateway.paired();
	const sessionKey = 'agent:main:dashboard:incognito-1';
	const ui = await gateway.open();
	ui.press('9');
	await ui.until('Press i to watch');
	expect(gateway.calls).not.toContain('sessions.subscribe');
	ui.press('i');
	await ui.until('None seen since');
	gateway.emit('session.message', {sessionKey: ada, message: {content: 'a private matter'}});
	gateway.emit('session.message', {sessionKey, message: {content: 'a private matter'}});
	await ui.until(new RegExp(`1 seen since[^]*${sessionKey}`));
	gateway.emit('sessions.changed', {sessionKey, reason: 'delete'});
	await ui.until('None seen since');
	ui.press('i');
	await expect.poll(() => gateway.logins.length, {timeout: 20_000}).toBe(2);
	await ui.until('Press i to watch');
	expect(ui.output).not.toMatch(/private matter|not answering/);
});

test('a check that the gateway did not answer for is skipped, and is no clean bill of health', async () => {
	const gateway = await MockGateway.paired();
	gateway.silentOn = ['channels.status'];
	expect((await gateway.ask(['check'])).skipped).toMatchObject([{id: 'channel-down', code: 'no-connection'}]);
	expect(await gateway.run(['check'])).toMatchObject({
		status: 0,
		stdout: expect.stringContaining('Not checked: channel-down'),
	});
});

test('many stuck rows are all found', async () => {
	const sessions = many(30, index => [`agent:main:job-${index}`, running]);
	const gateway = await MockGateway.paired({sessions});
	listing(
		gateway,
		Object.keys(sessions).map(key => ({key, hasActiveRun: false})),
	);
	expect((await gateway.ask(['status'])).active).toHaveLength(30);
});

test('the list of profiles counts a channel that is down in one that is not open', async () => {
	const gateway = await MockGateway.paired();
	withAccount(gateway, {running: false, lastError: '401'});
	symlinkSync(gateway.state.dir, `${gateway.home}/.openclaw-work`);
	symlinkSync(new State().dir, `${gateway.home}/.openclaw`);
	const env = {HOME: gateway.home};
	const ui = await open([], {env});
	ui.press('9');
	await ui.until(/work .* up .*1 warning/);
	const printed = new Terminal(['profiles'], {env});
	await printed.until(/work .* up .*1 warning/);
});

test.each(['with', 'without'])('on a copy %s the lock, the list of profiles does not ask the original', async lock => {
	const gateway = await MockGateway.paired();
	symlinkSync(gateway.state.dir, `${gateway.home}/.openclaw`);
	const copy = copyOf(gateway.state.dir);
	if (lock === 'with') writeFiles(copy, {'openclaw.json': {}});
	else rmSync(`${copy}/tmp`, {recursive: true});
	const ui = await open(['--state-dir', copy], {env: {HOME: gateway.home}});
	ui.press('9');
	await ui.until(/default .* up /);
	await sleep(1000);
	expect(gateway.logins).toEqual([]);
});

test('config is not valid while the gateway rejects the file', async () => {
	const gateway = await MockGateway.paired();
	gateway.replies['config.get'] = {
		valid: false,
		issues: [{path: 'channels.telegram.dmPolicy', message: 'Invalid option'}],
	};
	const {status, stdout} = await gateway.run(['config']);
	expect([status, stdout]).toEqual([1, expect.stringMatching(/is invalid for[^]*dmPolicy/)]);
	expect(await gateway.ask(['config'])).toMatchObject({
		valid: false,
		startup: 'unknown',
		issues: [{message: expect.stringContaining('dmPolicy')}],
	});
});
