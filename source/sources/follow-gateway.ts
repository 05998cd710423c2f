import {GatewayFollower} from '../connection/follower.js';
import type {Connection} from '../model/connection.js';
import type {LiveState} from '../store/live.js';
import type {Setup} from './setup.js';

export const demoConnection: Connection = {state: 'gateway-down', message: 'The demo has no gateway to ask.'};

/** Adds a paired gateway's facts to the live snapshots, until the signal ends it. */
export function followGateway(
	live: LiveState,
	{reader: {env}, demo}: Setup,
	{signal, onError}: {readonly signal: AbortSignal; readonly onError: (error: unknown) => void},
): GatewayFollower {
	const surroundings = {env, signal, snapshot: () => live.snapshot};
	const follower = new GatewayFollower(surroundings, connection => live.setConnection(connection));
	if (demo) live.setConnection(demoConnection);
	else follower.run().catch(onError);
	return follower;
}
