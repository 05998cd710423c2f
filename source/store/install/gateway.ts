import {readFileSync} from 'node:fs';
import {hostname, tmpdir} from 'node:os';
import path from 'node:path';
import type {Config} from '../../config/config.js';
import type {Environment, Location} from '../../config/files/locate.js';
import type {GatewayState} from '../../model/connection.js';
import {asNumber, asRecord, asText, parseRecord, unique} from '../../util/values.js';
import {namesIn, quietly, realPath, statOf} from '../files/file-system.js';
import type {SharedStore} from '../shared/shared-store.js';
import {holdersOf, isAlive, seesEveryHolder, seesSameFolder, variableOf} from './processes.js';
import {isVersion, rulesFor} from '../../model/releases.js';
import {minute} from '../../util/units.js';

export type Gateway = {
	/**
	 * `up`: a live process on this host owns this very directory.
	 * `copy`: the lock came along with a copy, and its live gateway owns another directory.
	 * `unseen`: a gateway holds the directory's lease or its database, but from a container or another host.
	 * `unknown`: a gateway recorded no stop, and from here a crash looks the same as one that runs out of sight.
	 */
	readonly state: GatewayState;
	readonly pid?: number;
	readonly port?: number;
	readonly configPath?: string;
	/** The directory that the lock was written in. */
	readonly stateDir?: string;
	/** Whether `pid` is its live process on this host. */
	readonly isVisible?: boolean;
};

const defaultPort = 18_789;
/** A start takes its lock, and records itself, within this time. */
const longestStart = 5 * minute;

type Lock = Omit<Gateway, 'state'> & {readonly pid: number; readonly startTime?: number; readonly createdAt?: number};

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
		const [pid = 0, port, startTime] = [lock.pid, lock.port, lock.startTime].map(asNumber);
		const configPath = asText(lock.configPath);
		// The lock of 2026.7 names only its config.
		const stateDir =
			asText(lock.stateDir) ?? (configPath && (variableOf(pid, 'OPENCLAW_STATE_DIR') ?? path.dirname(configPath)));
		return {pid, port, startTime, configPath, stateDir, createdAt: Date.parse(String(lock.createdAt))};
	});
}

/** 2026.7 keeps its lock in its own temporary folder, which is inside the state directory only under launchd. */
function systemLocks(location: Location, env: Environment, {install: {bootPid, lastBootAt = 0}}: SharedStore): Lock[] {
	const owner = quietly(() => statOf(location.stateDir)?.uid) ?? 0;
	// The lock of a copy's original names another config, and is told by the start that both recorded.
	const isOfLastStart = ({pid, createdAt = 0}: Lock) =>
		pid === bootPid && Math.abs(createdAt - lastBootAt) < longestStart;
	return unique([env.TMPDIR ?? tmpdir(), '/tmp'])
		.flatMap(root => locksIn(path.join(root, `openclaw-${owner}`)))
		.filter(
			lock =>
				lock.configPath !== undefined &&
				(realPath(lock.configPath) === realPath(location.configPath) || isOfLastStart(lock)),
		);
}

/** With no live process behind a lock here, there may still be one in a container or on another host. */
function stateWithNoProcess(locks: readonly Lock[], {path: database, install, lease}: SharedStore): GatewayState {
	const {lastBootAt, bootPid, startedBy = '', isMigratedSince} = install;
	const [lock] = locks;
	const isForeign = lock?.stateDir !== undefined && !quietly(() => statOf(lock.stateDir ?? ''));
	if (lease)
		return lease.expiresAt > Date.now() && (isForeign || !lock || lease.host !== hostname()) ? 'unseen' : 'down';
	// A container of 2026.7 keeps its lock to itself, so its only trace is a start with no stop.
	const lacksLock =
		isVersion(startedBy) &&
		rulesFor(startedBy).store === 'json' &&
		!isMigratedSince &&
		!locks.some(({pid}) => pid === (bootPid ?? pid));
	if (!isForeign && !(lacksLock && lastBootAt !== undefined)) return 'down';
	const holders = holdersOf(database);
	if (holders?.length) return 'unseen';
	return holders && seesEveryHolder(database) ? 'down' : 'unknown';
}

/** Whether a gateway runs on this directory. A lock is copied with its directory, so finding one proves nothing. */
export function probeGateway(location: Location, env: Environment, shared: SharedStore): Gateway {
	const here = realPath(location.stateDir);
	const inside = locksUnder(path.join(location.stateDir, 'tmp'));
	const locks = [...inside, ...systemLocks(location, env, shared)];
	const live = locks.filter(lock => isAlive(lock.pid, lock.startTime));
	const own = live.find(lock => lock.stateDir !== undefined && realPath(lock.stateDir) === here);
	const [lock] = own ? [own] : [...live, ...inside];
	const facts = {pid: lock?.pid, port: lock?.port, configPath: lock?.configPath, stateDir: lock?.stateDir};
	if (own) return {...facts, state: 'up', isVisible: true};
	if (!lock || live.length === 0) return {...facts, state: stateWithNoProcess(locks, shared)};

	const theirs = lock.stateDir ?? here;
	const isMountedThere = seesSameFolder(lock.pid, theirs, here) ?? !quietly(() => statOf(theirs));
	return {...facts, state: isMountedThere ? 'unseen' : 'copy', isVisible: true};
}

export const runsOtherConfig = ({configPath}: Gateway, location: Location): boolean =>
	configPath !== undefined && realPath(configPath) !== realPath(location.configPath);

/** The port that `openclaw` calls. A named profile's default is its own, and is not known here. */
export function configuredPort(config: Pick<Config, 'loaded' | 'variables'>, {profile}: Location): number | undefined {
	const variable = config.variables.OPENCLAW_GATEWAY_PORT?.trim();
	if (variable) return Number(variable.replace(/^.*:/, ''));
	return asNumber(asRecord(config.loaded.gateway).port) ?? (profile && profile !== 'default' ? undefined : defaultPort);
}
