import {refusal} from '../actions/context.js';
import type {Rpc} from '../actions/session/action.js';
import {parseAgentKey} from '../model/keys.js';
import {asList, asRecord, asText, type Json} from '../util/values.js';
import type {DemoGateway} from './gateway.js';
import {addressOf, type Address} from './sessions.js';

function addressIn({key, agentId}: Json): Address {
	const sessionKey = asText(key) ?? '';
	return {sessionKey, agentId: asText(agentId) ?? parseAgentKey(sessionKey)?.agentId ?? 'main'};
}

function patch({sessions, now}: DemoGateway, address: Address, {pinned, archived}: Json): void {
	const pinnedAt = pinned ? now : undefined;
	sessions.patch(
		address,
		archived === undefined ? {pinnedAt} : {pinnedAt, archivedAt: archived ? now : undefined, archiveReason: undefined},
	);
}

/** Stops the session's run, and those of all its descendants. */
function stopRuns(gateway: DemoGateway, address: Address): void {
	gateway.turns.finish(address, true);
	for (const child of gateway.sessions.all().filter(({spawnedBy}) => spawnedBy === address.sessionKey))
		stopRuns(gateway, addressOf(child));
}

/** The gateway's methods, as far as actions use them. */
export function serve(gateway: DemoGateway, {method, params}: Rpc): void {
	const address = addressIn(params);
	switch (method) {
		case 'sessions.patch':
			return patch(gateway, address, params);
		case 'sessions.patchMany':
			return asList(params.targets).forEach(target =>
				patch(gateway, addressIn(asRecord(target)), asRecord(params.patch)),
			);
		case 'sessions.reset':
			stopRuns(gateway, address);
			return gateway.reset(address);
		case 'sessions.delete':
			return gateway.sessions.remove(address);
		case 'sessions.abort':
			return stopRuns(gateway, address);
		case 'sessions.compact':
			return gateway.turns.compact(address);
		default:
			throw refusal('not-possible', `the demo has no method ${method}.`);
	}
}
