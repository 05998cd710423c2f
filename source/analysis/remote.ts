import {isGatewayRunning} from '../model/connection.js';
import {runItThere, sshRecipe} from '../model/elsewhere.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {asRecord, asText} from '../util/values.js';

/** Where the gateway is, if the config says that it is not here. Only the host is named, since a URL can hold a secret. */
export function remoteGatewayOf({savedConfig, gateway}: Snapshot): string | undefined {
	const {mode, remote} = asRecord(savedConfig.loaded.gateway);
	if (mode !== 'remote' || isGatewayRunning(gateway.state)) return undefined;
	const url = asText(asRecord(remote).url) ?? '';
	const host = URL.canParse(url) ? new URL(url).hostname : '';
	// A loopback address is this end of a tunnel.
	return /^(|localhost|127\..*|\[::1])$/.test(host) ? 'the other host' : `the other host, ${host}`;
}

/** An empty list would pass for a healthy gateway. */
export function requireLocalSessions(snapshot: Snapshot): void {
	const remote = remoteGatewayOf(snapshot);
	if (!remote || snapshot.sessions.length > 0 || snapshot.problems.length > 0) return;
	throw new Failure(
		'remote-gateway',
		`gateway.mode is "remote", so the sessions are on ${remote}. ${runItThere(sshRecipe)}`,
	);
}
