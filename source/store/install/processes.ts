import {readdirSync, readFileSync, readlinkSync, statfsSync} from 'node:fs';
import {codeOf} from '../../util/failure.js';
import {asText} from '../../util/values.js';
import {isMissing, quietly, statOf} from '../files/file-system.js';

// Only Linux shows any of this, and only for processes that are open to this user. Elsewhere the answer is unset.
const readProc = (name: string) => quietly(() => readFileSync(`/proc/${name}`, 'utf8'));

/** The start time tells a process from a later one with its pid. */
export function isAlive(pid: number, startTime: number | undefined): boolean {
	if (pid <= 0) return false;
	try {
		process.kill(pid, 0);
	} catch (error) {
		if (codeOf(error) !== 'EPERM') return false;
	}
	const fields = readProc(`${pid}/stat`)
		?.replace(/^.*\) /s, '')
		.split(' ');
	return !fields || (fields[0] !== 'Z' && (startTime === undefined || Number(fields[19]) === startTime));
}

export function variableOf(pid: number, name: string): string | undefined {
	const variable = readProc(`${pid}/environ`)
		?.split('\0')
		.find(item => item.startsWith(`${name}=`));
	return asText(variable?.slice(name.length + 1));
}

/** Whether the folder that a process knows by one path is the one we know by another, as a container's mount is. */
export function seesSameFolder(pid: number, theirs: string, ours: string): boolean | undefined {
	return quietly(() => {
		const [a, b] = [statOf(`/proc/${pid}/root${theirs}`), statOf(ours)];
		return statOf(`/proc/${pid}/root`) && a?.dev === b?.dev && a?.ino === b?.ino;
	});
}

/**
 * The other processes that have the database open, in any container. SQLite holds a lock for as long as one does.
 * A process that this one cannot see has the pid 0.
 */
export function holdersOf(file: string): number[] | undefined {
	const inode = quietly(() => statOf(file)?.ino);
	const locks = readProc('locks')?.matchAll(/ (-?\d+) \w+:\w+:(\d+) /g);
	return (
		locks &&
		[...locks].flatMap(([, pid, locked]) =>
			Number(locked) === inode && Number(pid) !== process.pid ? Number(pid) : [],
		)
	);
}

/** The kernel gives its first namespace of processes this number. */
const hostNamespace = 'pid:[4026531836]';
/** By the numbers that `statfs` gives: ext, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const localFileSystems = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** A container is not shown the locks of others, and no host is shown those that another holds on a shared disk. */
export const seesEveryHolder = (file: string): boolean =>
	quietly(
		() => readlinkSync('/proc/self/ns/pid') === hostNamespace && localFileSystems.includes(statfsSync(file).type),
	) ?? false;

export const isOpenclaw = (pid: number): boolean => readProc(`${pid}/cmdline`)?.includes('openclaw') ?? false;

export const showsVariables = (pid: number): boolean => readProc(`${pid}/environ`) !== undefined;

/** The zone of the system as that process sees it, which in a container is the image's. */
export function systemZoneOf(pid: number): string | undefined {
	const file = `/proc/${pid}/root/etc/localtime`;
	const linked = /zoneinfo\/(.+)/.exec(quietly(() => readlinkSync(file)) ?? '')?.[1];
	return linked ?? (isMissing(file) ? 'UTC' : asText(readProc(`${pid}/root/etc/timezone`)?.trim()));
}

const loopbackOrAny = /^(0100007F|0+|0{16}FFFF00000100007F):/;

/** Whether it is this process that a connection to the port on 127.0.0.1 would reach. */
export function listensOnLoopback(pid: number, port: number): boolean | undefined {
	const folder = `/proc/${pid}/fd`;
	const held = quietly(() => readdirSync(folder))?.map(name => quietly(() => readlinkSync(`${folder}/${name}`)));
	const sockets = readProc('self/net/tcp');
	if (!held || sockets === undefined) return undefined;
	const listening = (sockets + (readProc('self/net/tcp6') ?? ''))
		.split('\n')
		.map(line => line.trim().split(/\s+/))
		.filter(([, local = '', , state]) => state === '0A' && loopbackOrAny.test(local))
		.filter(([, local = '']) => Number.parseInt(local.split(':')[1] ?? '', 16) === port);
	return listening.length > 0 && listening.every(fields => held.includes(`socket:[${fields[9] ?? ''}]`));
}
