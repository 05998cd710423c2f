import {closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Environment} from '../config/files/locate.js';
import {ifPresent, realPath, statOf} from '../store/files/file-system.js';
import {codeOf, Failure} from '../util/failure.js';
import {mebibyte, second} from '../util/units.js';
import {asNumber, asText, isRecord, parseRecord, type Json} from '../util/values.js';

/** clawloupe as one gateway knows it. */
export type Device = {
	/** With its links resolved. */
	readonly stateDir: string;
	/** Ed25519, as PEM. */
	readonly privateKey: string;
	/** Unset until the gateway has approved the device. */
	readonly token?: string;
	/** The gateway's code for a login that it refused. Such a device does not try again. */
	readonly refused?: string;
};

const formatVersion = 1;
const largestFile = mebibyte;
/** A write takes milliseconds, so an older lock was left by a process that died. */
const longestLock = 5 * second;

export function devicesPath(env: Environment): string {
	const chosen = env.XDG_CONFIG_HOME ?? '';
	const folder = path.isAbsolute(chosen) ? chosen : path.join(asText(env.HOME) ?? homedir(), '.config');
	return path.join(folder, 'clawloupe', 'devices.json');
}

const isDevice = (value: unknown): value is Device =>
	isRecord(value) &&
	[value.stateDir, value.privateKey].every(asText) &&
	[value.token, value.refused].every(field => field === undefined || asText(field));

/** The file holds keys, so no message quotes from it. */
const unusable = (file: string, why: string) => new Failure('devices-unusable', `${file} ${why}`);

function textOf(file: string): string | undefined {
	try {
		const isTooLarge = (statOf(file)?.size ?? 0) > largestFile;
		return isTooLarge ? '' : ifPresent(file, () => new TextDecoder().decode(readFileSync(file)));
	} catch (error) {
		throw unusable(file, `cannot be read (${codeOf((error as Error).cause) ?? 'unknown error'}).`);
	}
}

function read(file: string): Json & {readonly devices: readonly Device[]} {
	const text = textOf(file);
	if (text === undefined) return {version: formatVersion, devices: []};
	const stored = parseRecord(text);
	const {version, devices} = stored;
	if ((asNumber(version) ?? 0) > formatVersion)
		throw unusable(file, 'was written by a newer clawloupe. Upgrade this one.');
	if (version !== formatVersion || !Array.isArray(devices) || !devices.every(isDevice))
		throw unusable(file, 'is damaged. Move it away, and connect again.');
	return {...stored, devices};
}

export const findDevice = (env: Environment, stateDir: string): Device | undefined =>
	read(devicesPath(env)).devices.find(device => device.stateDir === stateDir);

/** The next text of the file is written beside it. Only one process can create that, so it is the lock too. */
async function openDraft(draft: string): Promise<number> {
	for (;;) {
		try {
			return openSync(draft, 'wx', 0o600);
		} catch (error) {
			if (codeOf(error) !== 'EEXIST') throw error;
			if (Math.abs(Date.now() - (statOf(draft)?.mtimeMs ?? 0)) > longestLock) rmSync(draft, {force: true});
			await sleep(20);
		}
	}
}

type Change = (device: Device | undefined) => Device | undefined;

async function rewrite(file: string, stateDir: string, change: Change): Promise<void> {
	mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
	const draft = `${file}.new`;
	const descriptor = await openDraft(draft);
	try {
		const stored = read(file);
		const changed = change(stored.devices.find(device => device.stateDir === stateDir));
		const devices = [...stored.devices.filter(device => device.stateDir !== stateDir), ...(changed ? [changed] : [])];
		writeFileSync(descriptor, `${JSON.stringify({...stored, devices}, undefined, '\t')}\n`);
		fsyncSync(descriptor);
		renameSync(draft, file);
		if (devices.length === 0) rmSync(file);
	} catch (error) {
		rmSync(draft, {force: true});
		throw error;
	} finally {
		closeSync(descriptor);
	}
}

/** Replaces or removes one directory's device, and keeps all else. The file goes with its last device. */
export async function changeDevice(env: Environment, stateDir: string, change: Change): Promise<void> {
	const file = realPath(devicesPath(env));
	try {
		await rewrite(file, stateDir, change);
	} catch (error) {
		const code = error instanceof Failure ? undefined : codeOf(error);
		throw code ? unusable(file, `cannot be written (${code}). XDG_CONFIG_HOME chooses another folder.`) : error;
	}
}
