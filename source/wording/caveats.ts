import path from 'node:path';
import {needsZone} from '../analysis/freshness.js';
import {remoteGatewayOf} from '../analysis/remote.js';
import {describeIssue} from '../config/config.js';
import {unsetAt} from '../config/doubts.js';
import {fileConfigOf, lastGoodPath} from '../config/last-good.js';
import {isGatewayRunning} from '../model/connection.js';
import type {Snapshot} from '../store/snapshot.js';

function basisOf(snapshot: Snapshot): string {
	const {config, rejectedConfig, location, gateway} = snapshot;
	if (rejectedConfig)
		return `judging by ${path.basename(lastGoodPath(location))}, which the running gateway still uses`;
	if (!config.settings) return 'answers that rest on it are unknown';
	const isRunning = isGatewayRunning(gateway.state);
	const basis =
		config.startup === 'migrates'
			? 'judging by what start-up rewrites it to'
			: 'judging by its session, bindings and agents';
	return isRunning ? `${basis}, though the running gateway may have an earlier config` : basis;
}

/** The worst issue of an invalid config, and what the answers rest on meanwhile. */
export function configFaultOf(snapshot: Snapshot): {readonly fault: string; readonly basis: string} | undefined {
	const config = fileConfigOf(snapshot);
	const faults = [...config.blockers, ...config.issues.filter(({retired}) => !retired), ...config.issues];
	const issue = config.source.isUnreadable ? undefined : faults.find(({variable}) => !variable);
	return issue && {fault: describeIssue(config, issue), basis: basisOf(snapshot)};
}

function unsetCaveat({config}: Snapshot): string | undefined {
	const blocker = config.blockers.find(({variable}) => variable);
	const unset = blocker
		? describeIssue(config, blocker)
		: (unsetAt(config, ['session']) ?? unsetAt(config, ['bindings']) ?? unsetAt(config, ['cron', 'sessionRetention']));
	return unset && `${unset}. What depends on it is unknown.`;
}

/** While the gateway rejects a file in a way that clawloupe sees too, its last good config is judged, and that is said. */
function notInForceCaveat({connection, rejectedConfig}: Snapshot): string | false {
	const state = connection.config?.state;
	if (state === 'unused') return 'Predictions follow a config file that the running gateway does not use.';
	if (state === 'waiting') return 'Predictions follow a config edit that the gateway says is not in force yet.';
	const rejection = 'Predictions follow an edit that is not in force: the gateway rejected it.';
	return state === 'rejected' && !rejectedConfig && rejection;
}

/** What limits every answer about this directory. */
export function caveatsOf(snapshot: Snapshot): string[] {
	const remote = remoteGatewayOf(snapshot);
	return [
		snapshot.release.note,
		notInForceCaveat(snapshot),
		unsetCaveat(snapshot),
		needsZone(snapshot) && 'Daily resets depend on the gateway’s time zone, which is unknown. Pass --tz.',
		remote && `gateway.mode is "remote". These are this host’s own sessions, and not those on ${remote}.`,
	].flatMap(caveat => caveat || []);
}

/** Why there are no signals or cursors to show, if the reason is not simply that there are none. */
export function whyNoLog({release, shared, live, problems}: Snapshot): string | undefined {
	if (live.signals) return undefined;
	if (problems.some(({path}) => path === shared.path)) return 'The signal log cannot be read.';
	return release.rules.signalLog
		? 'There is no signal log here yet.'
		: `OpenClaw ${release.version} has no signal log or watchers.`;
}
