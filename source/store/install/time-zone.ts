import {hostname} from 'node:os';
import type {Config} from '../../config/config.js';
import {isInside, type Location} from '../../config/files/locate.js';
import {Failure, optional} from '../../util/failure.js';
import {offsetAt, systemZone} from '../../util/zone.js';
import {isMissing, quietly, realPath} from '../files/file-system.js';
import type {AgentStore} from '../sessions/agent-store.js';
import type {SharedStore} from '../shared/shared-store.js';
import type {Gateway} from './gateway.js';
import {holdersOf, isOpenclaw, showsVariables, systemZoneOf, variableOf} from './processes.js';

/**
 * `process` and `files` are the gateway's own. `host` is this machine's, for a gateway that runs here.
 * `offset` is only how far the running gateway's clock is from UTC now.
 * `unknown`: it runs somewhere else, and left no sign of its zone.
 */
export type ZoneSource = 'flag' | 'process' | 'files' | 'host' | 'offset' | 'unknown';
export type Zone = {readonly zone: string; readonly zoneSource: ZoneSource};

type Install = {
	readonly location: Location;
	readonly gateway: Gateway;
	readonly config: Config;
	readonly shared: SharedStore;
	readonly stores: readonly AgentStore[];
};

const unknownZone: Zone = {zone: systemZone, zoneSource: 'unknown'};

const isZone = (name: string) => quietly(() => offsetAt(name, 0)) !== undefined;

export function checkedZone(name: string): string {
	if (isZone(name)) return name;
	throw new Failure('bad-time-zone', `--tz names the unknown time zone "${name}". Pass one such as Europe/Berlin.`);
}

/** A rule such as `JST-9` has no name to look up, and is usable only when this process has it too. */
function named(variable: string, zoneSource: ZoneSource): Zone {
	if (variable === process.env.TZ) return {zone: systemZone, zoneSource};
	const zone = variable.replace(/^:/, '').replace(/^.*\/zoneinfo\//, '');
	// In a `TZ`, the sign after `UTC` is the other way round.
	return isZone(zone) && !/^UTC./.test(zone) ? {zone, zoneSource} : unknownZone;
}

/** A gateway in a container has another pid out here, and is found by its hold on the database. */
function processOf({gateway, shared}: Install): number | undefined {
	// The kernel is slow to list its locks, and only a database with a log is held between writes.
	const isHeld = () => !isMissing(`${realPath(shared.path)}-wal`);
	const pid = gateway.isVisible ? gateway.pid : isHeld() && holdersOf(shared.path)?.find(isOpenclaw);
	return pid && showsVariables(pid) ? pid : undefined;
}

/** A stopped store is taken for this host's, unless what it recorded names another place. */
function isFromElsewhere({location, gateway, shared, stores}: Install): boolean {
	if (gateway.state !== 'down' && gateway.state !== 'unknown') return gateway.state === 'unseen';
	const here = realPath(location.stateDir);
	const {lease} = shared;
	const cursors = optional(shared.facts.read('cursors')) ?? [];
	const watched = cursors.reduce(
		(newest, cursor) => (newest && newest.updatedAt >= cursor.updatedAt ? newest : cursor),
		cursors[0],
	)?.storePath;
	const isOwnStore = (file: string) =>
		isInside(here, file) || stores.some(({place}) => realPath(place.sqlitePath) === file);
	return (
		(lease?.host ?? hostname()) !== hostname() ||
		realPath(gateway.stateDir ?? here) !== here ||
		(typeof watched === 'string' && !isOwnStore(watched)) ||
		stores.some(({backend}) => quietly(() => backend?.wasWrittenElsewhere()))
	);
}

/** The zone in which the gateway's daily resets fall. The operator's own `TZ` counts only when nothing else does. */
export function gatewayZone(install: Install): Zone {
	const pid = processOf(install);
	const inProcess = pid && variableOf(pid, 'TZ');
	if (inProcess) return named(inProcess, 'process');
	const inFiles = install.config.ownVariables.TZ;
	if (inFiles) return named(inFiles, 'files');
	if (pid && install.gateway.state === 'up' && process.env.TZ === undefined)
		return {zone: systemZone, zoneSource: 'process'};
	const inSystem = pid && systemZoneOf(pid);
	if (inSystem) return named(inSystem.replace(/^Etc\/UTC$/, 'UTC'), 'process');
	return isFromElsewhere(install) ? unknownZone : {zone: systemZone, zoneSource: 'host'};
}

/** A host's zone that agrees with the gateway's offset is kept, since it also knows of daylight saving time. */
export function withOffset(found: Zone, utcOffset: string | undefined): Zone {
	if (!utcOffset || (found.zoneSource !== 'unknown' && found.zoneSource !== 'host')) return found;
	const zone = `UTC${utcOffset}`;
	const agrees = offsetAt(zone, 0) === offsetAt(found.zone, Date.now());
	return agrees && found.zoneSource === 'host' ? found : {zone, zoneSource: 'offset'};
}
