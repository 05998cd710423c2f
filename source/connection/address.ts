import {X509Certificate} from 'node:crypto';
import {readFileSync} from 'node:fs';
import path from 'node:path';
import {expandHome} from '../config/files/locate.js';
import {dockerRecipe, runItThere, sshRecipe, unknownGateway} from '../model/elsewhere.js';
import {quietly} from '../store/files/file-system.js';
import {listensOnLoopback} from '../store/install/processes.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {asRecord, asText, capitalised} from '../util/values.js';
import {holdsPortByLsof} from './lsof.js';

export type Address = {readonly url: string; readonly tlsFingerprint?: string};

/** Why there is no connection. */
export const obstacle = (code: string, message: string): Failure => new Failure(code, message, 1);

export const elsewhere = (): Failure =>
	obstacle('not-owner', `The gateway is in a container or on another host. ${runItThere(dockerRecipe, sshRecipe)}`);

/** The gateway's certificate is usually its own, so only that very one is trusted. */
function fingerprintOf({location}: Snapshot, certPath = 'gateway/tls/gateway-cert.pem'): string {
	const file = path.resolve(location.stateDir, expandHome(certPath, location.home));
	const fingerprint = quietly(() => new X509Certificate(readFileSync(file)).fingerprint256);
	if (!fingerprint) throw obstacle('no-answer', `The gateway uses TLS, and its certificate ${file} cannot be read.`);
	return fingerprint;
}

/** Where this very directory's gateway listens. A copy has the same port and secret, so only the lock counts. */
export function addressOf(snapshot: Snapshot): Address {
	const {state, pid = 0, port, stateDir = 'another'} = snapshot.gateway;
	if (state === 'copy') throw obstacle('not-owner', `This directory is a copy. The running gateway owns ${stateDir}.`);
	if (state === 'unseen') throw elsewhere();
	if (state === 'unknown') throw obstacle('not-owner', capitalised(unknownGateway));
	if (state === 'down') throw obstacle('gateway-down', 'No running gateway owns this directory.');
	if (!port) throw obstacle('not-owner', 'The gateway’s lock names no port.');
	// A gateway takes its lock before its port, which another may be holding.
	const isHolder = listensOnLoopback(pid, port) ?? holdsPortByLsof(pid, port);
	if (isHolder === undefined)
		throw obstacle(
			'not-owner',
			`Who holds port ${port} cannot be seen, so nothing is sent there. Run clawloupe as the gateway’s user, on Linux or with lsof installed.`,
		);
	if (!isHolder) throw obstacle('no-answer', `The gateway is not listening on 127.0.0.1:${port}. It may be starting.`);

	const tls = asRecord(asRecord(snapshot.savedConfig.loaded.gateway).tls);
	return tls.enabled === true
		? {url: `wss://127.0.0.1:${port}`, tlsFingerprint: fingerprintOf(snapshot, asText(tls.certPath))}
		: {url: `ws://127.0.0.1:${port}`};
}
