import {readFileSync} from 'node:fs';
import {hostname, tmpdir} from 'node:os';
import path from 'node:path';
import type {Environment, Location} from '../config/locate.js';
import {codeOf} from '../model/failure.js';
import {asNumber, asText, parseRecord, unique} from '../model/values.js';
import {namesIn, realPath, statOf} from './files.js';
import type {SharedFacts} from './shared-store.js';

export type Gateway = {
	/**
	 * `up`: a live process on this host owns this very directory.
	 * `copy`: the lock came along with a copy, and its live gateway owns another directory.
	 * `unseen`: a gateway holds the directory's lease, but from a container or another host.
	 */
	readonly state: 'up' | 'down' | 'copy' | 'unseen';
	readonly pid?: number;
	readonly port?: number;
	readonly configPath?: string;
	/** The directory that the lock was written in. */
	readonly stateDir?: string;
	/** `TZ` in the gateway's own environment, where that can be read. */
	readonly zone?: string;
};

type Lock = Omit<Gateway, 'state'> & {readonly startTime?: number};

/** Lock files come and go, and other users' are closed to us. Either way there is nothing to learn from one. */
function quietly<T>(read: () => T): T | undefined {
	try {
		return read();
	} catch {
		return undefined;
	}
}

function locksUnder(root: string): Lock[] {
	const folders = (quietly(() => namesIn(root)) ?? []).filter(name => /^openclaw(-\d+)?$/.test(name));
	return folders.flatMap(name => locksIn(path.join(root, name)));
}

function locksIn(folder: string): Lock[] {
	const names = (quietly(() => namesIn(folder)) ?? []).filter(name => /^gateway\.\w+\.lock$/.test(name));
	return names.flatMap(name => {
		const lock = parseRecord(quietly(() => readFileSync(path.join(folder, name), 'utf8')));
		// Maintenance commands take the same lock.
		if (!asNumber(lock.pid) || (lock.role !== undefined && lock.role !== 'gateway')) return [];
		const [pid, port, startTime] = [lock.pid, lock.port, lock.startTime].map(asNumber);
		return {pid, port, startTime, configPath: asText(lock.configPath), stateDir: asText(lock.stateDir)};
	});
}

function isAlive({pid = 0, startTime}: Lock): boolean {
	if (pid <= 0) return false;
	try {
		process.kill(pid, 0);
	} catch (error) {
		if (codeOf(error) !== 'EPERM') return false;
	}
	// The start time tells the gateway from a later process with its pid. Only Linux shows it.
	const fields = quietly(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
		?.replace(/^.*\) /s, '')
		.split(' ');
	return !fields || (fields[0] !== 'Z' && (startTime === undefined || Number(fields[19]) === startTime));
}

function zoneOf({pid}: Lock): string | undefined {
	const variables = quietly(() => readFileSync(`/proc/${pid ?? 0}/environ`, 'utf8'))?.split('\0');
	return asText(variables?.find(variable => variable.startsWith('TZ='))?.slice(3));
}

/** Whether a gateway runs on this directory. A lock is copied with its directory, so finding one proves nothing. */
export function probeGateway(location: Location, env: Environment, lease: SharedFacts['lease']): Gateway {
	const here = realPath(location.stateDir);
	const isHere = (folder: string | undefined) => folder !== undefined && realPath(folder) === here;
	const inside = locksUnder(path.join(location.stateDir, 'tmp'));

	// 2026.7 keeps its lock in the system's temporary folder, and names only its config there.
	const owner = quietly(() => statOf(location.stateDir)?.uid) ?? 0;
	const systemFolders = unique([env.TMPDIR ?? tmpdir(), '/tmp']).map(root => path.join(root, `openclaw-${owner}`));
	const namesOurConfig = (lock: Lock) =>
		lock.configPath !== undefined && realPath(lock.configPath) === realPath(location.configPath);
	const outside = systemFolders.flatMap(locksIn).filter(namesOurConfig);

	const live = [...inside, ...outside].filter(isAlive);
	const own = live.find(lock => isHere(lock.stateDir ?? (lock.configPath && path.dirname(lock.configPath))));
	const [lock] = own ? [own] : [...live, ...inside];
	const facts = {pid: lock?.pid, port: lock?.port, configPath: lock?.configPath, stateDir: lock?.stateDir};
	if (own) return {...facts, state: 'up', zone: zoneOf(own)};

	const isForeignPath = lock?.stateDir !== undefined && !quietly(() => statOf(lock.stateDir ?? ''));
	if (live.length > 0) return {...facts, state: lock?.stateDir && !isForeignPath ? 'copy' : 'unseen'};
	const isLeased = lease !== undefined && lease.expiresAt > Date.now();
	return {...facts, state: isLeased && (isForeignPath || !lock || lease.host !== hostname()) ? 'unseen' : 'down'};
}
