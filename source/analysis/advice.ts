import {fileConfigOf, isRejected} from '../config/last-good.js';
import type {Snapshot} from '../store/snapshot.js';

const startsGateway = /\b(re)?start the gateway|needs a restart/i;

/** A gateway that runs on its last good config may not come back from a restart. So any advice to start one waits for the config. */
export function guardedAdvice(snapshot: Snapshot, advice: string): string {
	const isInvalid = isRejected(fileConfigOf(snapshot)) || snapshot.connection.config?.state === 'rejected';
	return isInvalid && startsGateway.test(advice)
		? `First mend the config, which is invalid: a gateway may not start with it. Only once "openclaw config validate" passes: ${advice}`
		: advice;
}
