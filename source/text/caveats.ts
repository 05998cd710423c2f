import {needsZone} from '../analysis/freshness.js';
import {remoteGatewayOf} from '../analysis/remote.js';
import type {Snapshot} from '../store/snapshot.js';

/** What limits every answer about this directory. */
export function caveatsOf(snapshot: Snapshot): string[] {
	const remote = remoteGatewayOf(snapshot);
	return [
		snapshot.release.note,
		needsZone(snapshot) && 'Daily resets depend on the gateway’s time zone, which is unknown. Pass --tz.',
		remote && `gateway.mode is "remote". These are this host’s own sessions, and not those on ${remote}.`,
	].flatMap(caveat => caveat || []);
}
