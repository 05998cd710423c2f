import {spawn, spawnSync} from 'node:child_process';
import {existsSync, readFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, onTestFinished, test} from 'vitest';
import {scratch, writeFiles} from '../support/folders.js';
import {standIn} from '../support/stand-in.js';
import {Terminal} from '../support/terminal.js';
import {deviceToken, MockGateway, secret} from './mock-gateway.js';

const withAuth = (auth, rest) => MockGateway.start({config: {gateway: {auth}, ...rest}});
const connect = (gateway, env) => gateway.ask(['connect', '--yes'], env);
const refusing = (code, details) => ({code: 'INVALID_REQUEST', message: 'no', details: {code, ...details}});

test('connect shows what it will do, and sends nothing until it is told yes', async () => {
	const gateway = await MockGateway.start();
	const answerWith = async reply => {
		const terminal = new Terminal(['--state-dir', gateway.state.dir, 'connect'], {env: {HOME: gateway.home}});
		await terminal.until(/operator\.read[^]*devices\.json[^]*Pair\? \[y\/N]/);
		expect(gateway.logins).toEqual([]);
		terminal.press(reply, 'enter');
		const status = await terminal.exited;
		expect(terminal.output).not.toMatch(/example-|PRIVATE/);
		return status;
	};
	expect([await answerWith('n'), existsSync(gateway.file)]).toEqual([1, false]);
	expect(await answerWith('y')).toBe(0);
	expect(gateway.logins).toMatchObject([{role: 'operator', scopes: ['operator.read'], auth: {token: secret}}]);
});

test('the shared secret is sent once and never stored', async () => {
	const gateway = await MockGateway.paired();
	expect(await gateway.ask(['status'])).toMatchObject({connected: true, reason: null});
	expect(gateway.logins).toMatchObject([{auth: {deviceToken}}]);
	expect(JSON.stringify(gateway.logins) + readFileSync(gateway.file, 'utf8')).not.toContain(secret);
});

const vault = (mode, content) => ({
	secrets: {providers: {vault: {source: 'file', mode, path: `${scratch({file: content})}/file`}}},
});
const inVault = id => ({token: {source: 'file', provider: 'vault', id}});

test.each([
	['a password', () => [{mode: 'password', password: secret}]],
	['a variable', () => [{token: '${KEY}'}, {}, {KEY: secret}]],
	['a variable without braces', () => [{token: '$KEY'}, {}, {KEY: secret}]],
	['a reference to a variable', () => [{token: {source: 'env', provider: 'default', id: 'KEY'}}, {}, {KEY: secret}]],
	['a file of one value', () => [inVault('value'), vault('singleValue', `\uFEFF${secret}\r\n`)]],
	['a JSON file', () => [inVault('/a~1b/0'), vault('json', {'a/b': [secret]})]],
	['the environment', () => [{token: {source: 'exec', provider: 'x', id: 'y'}}, {}, {OPENCLAW_GATEWAY_TOKEN: secret}]],
	['the config before the environment', () => [{token: secret}, {}, {OPENCLAW_GATEWAY_TOKEN: 'of-another'}]],
])('the secret is found in %s', async (_, make) => {
	const [auth, rest, env] = make();
	expect(await connect(await withAuth(auth, rest), env)).toMatchObject({ok: true});
});

test.each([
	[{token: '${UNSET}'}],
	[{token: {source: 'exec', provider: 'x', id: 'y'}}],
	[{mode: 'password', token: secret}],
])('with %j there is no secret, and nothing is sent', async auth => {
	const gateway = await withAuth(auth);
	expect([(await connect(gateway)).error.code, gateway.logins]).toEqual(['no-secret', []]);
});

test('a wrong secret is tried once, and not shown even if the gateway quotes it', async () => {
	const gateway = await withAuth({token: 'example-wrong'});
	const {status, stdout, stderr} = await gateway.run(['connect', '--yes']);
	expect([status, gateway.logins.length, existsSync(gateway.file)]).toEqual([1, 1, false]);
	expect(stderr).toContain('rejected the secret in gateway.auth.token');
	expect(stdout + stderr).not.toContain('example-wrong');
});

test('a device that needs approval keeps its key for the second try', async () => {
	const gateway = await MockGateway.start();
	gateway.refusal = refusing('PAIRING_REQUIRED', {requestId: 'r-1'});
	expect((await connect(gateway)).error.message).toContain('openclaw devices approve r-1');
	expect(await gateway.ask(['status'])).toMatchObject({reason: 'not-paired'});
	gateway.refusal = undefined;
	const {deviceId} = await connect(gateway);
	expect(gateway.logins.map(({device}) => device.id)).toEqual([deviceId, deviceId]);
});

test.each([
	[['--read-only'], 'read-only'],
	[['--set', 'gateway.auth.token=x'], 'what-if'],
])('%j refuses it', async (flags, code) => {
	const gateway = await MockGateway.start();
	expect([(await gateway.ask(['connect', '--yes', ...flags])).error.code, gateway.logins]).toEqual([code, []]);
});

test.each(['AUTH_DEVICE_TOKEN_MISMATCH', 'AUTH_RATE_LIMITED', 'PAIRING_REQUIRED', 'PROTOCOL_MISMATCH'])(
	'after %s no later run tries again',
	async code => {
		const gateway = await MockGateway.paired();
		gateway.refusal = refusing(code);
		for (let run = 0; run < 2; run++) expect(await gateway.ask(['status'])).toMatchObject({reason: 'refused'});
		expect((await gateway.run(['check'])).stderr).toContain(`clawloupe --state-dir ${gateway.state.dir} connect`);
		expect(gateway.logins).toHaveLength(1);
	},
);

test('a gateway that is still starting has refused nothing', async () => {
	const gateway = await MockGateway.paired();
	gateway.refusal = {code: 'UNAVAILABLE', message: 'starting', retryable: true, retryAfterMs: 500};
	expect(await gateway.ask(['status'])).toMatchObject({reason: 'no-answer'});
	gateway.refusal = undefined;
	expect(await gateway.ask(['status'])).toMatchObject({connected: true});
});

test.runIf(process.platform === 'linux')('a port that another process holds is sent nothing', async () => {
	const gateway = await MockGateway.paired();
	const owner = spawn('sleep', ['60']);
	onTestFinished(() => void owner.kill());
	gateway.state.lock({pid: owner.pid, port: gateway.server.address().port});
	expect(await gateway.ask(['status'])).toMatchObject({
		connected: false,
		message: expect.stringContaining('not listening'),
	});
	expect([(await connect(gateway)).error.code, gateway.logins]).toEqual(['no-answer', []]);
});

test.each([[{diskPath: '/elsewhere'}], [{pid: 1}]])(
	'a gateway that says %j is not believed, nor tried again',
	async info => {
		const gateway = await MockGateway.paired();
		Object.assign(gateway.replies['system.info'], info);
		const ui = await gateway.open();
		await ui.until('is not this directory’s');
		await sleep(3000);
		expect([gateway.logins.length, gateway.calls]).toEqual([1, ['system.info']]);
	},
);

test('disconnect has openclaw remove the device, with no credential in its arguments', async () => {
	const gateway = await MockGateway.paired();
	const openclaw = standIn();
	const {deviceId, removed} = await gateway.ask(['disconnect'], openclaw.env);
	expect([removed, existsSync(gateway.file)]).toEqual([true, false]);
	const [{words}] = openclaw.changingCalls();
	expect(words.slice(0, 5)).toEqual(['gateway', 'call', 'device.pair.remove', '--params', JSON.stringify({deviceId})]);
	expect(await gateway.ask(['disconnect'])).toMatchObject({ok: true, wasPaired: false});
});

test('without openclaw the key still goes, and the rest is said', async () => {
	const gateway = await MockGateway.paired();
	const {status, stdout} = await gateway.run(['disconnect'], {PATH: scratch()});
	expect([status, existsSync(gateway.file)]).toEqual([0, false]);
	expect(stdout).toMatch(/still lists the device[^]*openclaw devices remove [\da-f]{64}/);
});

test('the secret of a config that the gateway does not run with is not sent', async () => {
	const gateway = await MockGateway.start();
	const OPENCLAW_CONFIG_PATH = `${scratch({'other.json': {gateway: {auth: {token: 'of-another'}}}})}/other.json`;
	expect([(await connect(gateway, {OPENCLAW_CONFIG_PATH})).error.code, gateway.logins]).toEqual(['redirected', []]);
	await connect(gateway);
	expect((await gateway.ask(['status'], {OPENCLAW_CONFIG_PATH})).config).toMatchObject({
		applied: false,
		state: 'unused',
	});
});

test('an open UI connects again after a new pairing, even with the same token', async () => {
	const gateway = await MockGateway.paired();
	gateway.refusal = refusing('AUTH_RATE_LIMITED');
	const ui = await gateway.open();
	await ui.until('too many wrong logins');
	gateway.refusal = undefined;
	expect((await gateway.run(['connect', '--yes'])).stdout).toContain(
		`clawloupe --state-dir ${gateway.state.dir} disconnect`,
	);
	await ui.until('◆ config applied');
});

test('several connects at once pair one device', async () => {
	const gateway = await MockGateway.start();
	const results = await Promise.all([1, 2, 3].map(() => connect(gateway)));
	const ids = [...results.map(({deviceId}) => deviceId), ...gateway.logins.map(({device}) => device.id)];
	expect([new Set(ids).size, results.map(({ok}) => ok)]).toEqual([1, [true, true, true]]);
});

/** Hides /proc, as on macOS. */
const withoutProc = () => {
	const script = `const fs = require('node:fs');
		for (const name of ['readFileSync', 'readdirSync', 'readlinkSync']) {
			const real = fs[name];
			fs[name] = (file, ...rest) => real(String(file).startsWith('/proc') ? '/nonexistent' : file, ...rest);
		}`;
	return {NODE_OPTIONS: `--require ${scratch({'hide.cjs': script})}/hide.cjs`};
};

test.skipIf(spawnSync('lsof', ['-v']).error)(
	'with no /proc, the secret is sent only to the process that lsof shows on the port',
	async () => {
		const gateway = await MockGateway.start();
		const {port} = gateway.server.address();
		gateway.state.lock({port, pid: process.ppid});
		expect([(await connect(gateway, withoutProc())).error.code, gateway.logins]).toEqual(['no-answer', []]);
		gateway.state.lock({port});
		expect(await connect(gateway, withoutProc())).toMatchObject({ok: true});
	},
);

test('where nothing shows who holds the port, nothing is sent', async () => {
	const gateway = await MockGateway.start();
	const folder = scratch();
	const {NODE_OPTIONS} = withoutProc();
	writeFiles(folder, {
		'no-lsof.cjs': `require('node:child_process').spawnSync = () => ({error: new Error('ENOENT')});`,
	});
	const {error} = await connect(gateway, {NODE_OPTIONS: `${NODE_OPTIONS} --require ${folder}/no-lsof.cjs`});
	expect([error.message, gateway.logins]).toEqual([expect.stringContaining('cannot be seen'), []]);
});
