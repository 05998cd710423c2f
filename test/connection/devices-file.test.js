import {existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync} from 'node:fs';
import {expect, test} from 'vitest';
import {changeDevice, devicesPath, findDevice} from '../../source/connection/devices-file.js';
import {identityOf} from '../../source/connection/identity.js';
import {scratch, writeFiles} from '../support/folders.js';

// A file as the first release with this format wrote it. Every later release must open it, so it is never edited.
const firstFormat = readFileSync(new URL('formats/devices-1.json', import.meta.url), 'utf8');

const homeWith = text => ({HOME: scratch(text === undefined ? {} : {'.config/clawloupe/devices.json': text})});
const add = (env, stateDir) => changeDevice(env, stateDir, () => ({stateDir, privateKey: 'key'}));
const stored = env => JSON.parse(readFileSync(devicesPath(env), 'utf8'));

test.each([
	['as it was written', firstFormat],
	['with a BOM and CRLF', `\uFEFF${firstFormat.replaceAll('\n', '\r\n')}`],
])('format 1 opens whole, %s', (_, text) => {
	const env = homeWith(text);
	const [paired, revoked, waiting] = ['', '-work', '-new'].map(end =>
		findDevice(env, `/home/operator/.openclaw${end}`),
	);
	expect([paired.token, identityOf(paired.privateKey).deviceId]).toEqual([
		'example-device-token',
		'0200a51b61f5daea13adb6722c1a3b74eafdcd35035df6ec5018edeb44c198c7',
	]);
	expect(revoked.refused).toBe('AUTH_DEVICE_TOKEN_MISMATCH');
	expect(waiting).toEqual({stateDir: expect.any(String), privateKey: expect.stringContaining('PRIVATE KEY')});
});

test('a change keeps the other devices and any field it does not know, for this user alone', async () => {
	const before = {...JSON.parse(firstFormat), note: 'kept'};
	const env = homeWith(before);
	await add(env, '/other');
	expect(stored(env)).toEqual({...before, devices: [...before.devices, {stateDir: '/other', privateKey: 'key'}]});
	expect(statSync(devicesPath(env)).mode & 0o777).toBe(0o600);
	expect(readdirSync(`${env.HOME}/.config/clawloupe`)).toEqual(['devices.json']);
});

test('changes at the same time are all kept, and one that died holds up no other', async () => {
	const env = homeWith();
	writeFiles(env.HOME, {'.config/clawloupe/devices.json.new': '{"vers'});
	utimesSync(`${devicesPath(env)}.new`, 1, 1);
	await Promise.all(['/a', '/b', '/c'].map(stateDir => add(env, stateDir)));
	expect(
		stored(env)
			.devices.map(({stateDir}) => stateDir)
			.sort(),
	).toEqual(['/a', '/b', '/c']);
});

test('the file goes with its last device, and a link to it stays a link', async () => {
	const env = homeWith();
	await add(env, '/a');
	await changeDevice(env, '/a', () => undefined);
	expect(existsSync(devicesPath(env))).toBe(false);
	symlinkSync(`${scratch({'kept.json': firstFormat})}/kept.json`, devicesPath(env));
	await add(env, '/a');
	expect([lstatSync(devicesPath(env)).isSymbolicLink(), stored(env).devices.length]).toEqual([true, 4]);
});

test.each([
	['a newer format', firstFormat.replace('"version": 1', '"version": 2'), 'newer clawloupe'],
	['half a file', firstFormat.slice(0, 200), 'is damaged'],
	['a device with no key', '{"version": 1, "devices": [{"stateDir": "/a"}]}', 'is damaged'],
])('%s is refused, not quoted, and not written over', async (_, text, cause) => {
	const env = homeWith(text);
	const {message} = await add(env, '/b').catch(error => error);
	expect(message).toContain(cause);
	expect(message).not.toMatch(/PRIVATE|example/);
	expect(readFileSync(devicesPath(env), 'utf8')).toBe(text);
});

test('XDG_CONFIG_HOME counts only as an absolute path', () => {
	expect(devicesPath({HOME: '/h', XDG_CONFIG_HOME: '/x'})).toBe('/x/clawloupe/devices.json');
	expect(devicesPath({HOME: '/h', XDG_CONFIG_HOME: 'x'})).toBe('/h/.config/clawloupe/devices.json');
});
