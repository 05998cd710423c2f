import {isInside} from '../config/files/locate.js';
import {dockerRecipe, runItThere, sshRecipe, unknownGateway} from '../model/elsewhere.js';
import {realPath} from '../store/files/file-system.js';
import {configuredStorePath} from '../store/install/discover.js';
import {configuredPort, runsOtherConfig} from '../store/install/gateway.js';
import type {Snapshot} from '../store/snapshot.js';
import {asRecord} from '../util/values.js';
import {refusal} from './context.js';

const redirectingVariables = ['OPENCLAW_GATEWAY_URL', 'OPENCLAW_CONTAINER'];

const insideContainer = `a gateway holds this directory from a container or another host. If this is a copy, delete its tmp folder, and wait out the lease of 5 minutes. ${runItThere(dockerRecipe, sshRecipe)}`;

/** Refuses anything that could send `openclaw` to a gateway or store other than the one on screen. */
export function requireNoRedirection({config, gateway, location, stores}: Snapshot): void {
	const variable = redirectingVariables.find(name => config.variables[name]?.trim());
	if (variable) {
		const recipe = runItThere(variable === 'OPENCLAW_CONTAINER' ? dockerRecipe : sshRecipe);
		throw refusal(
			'redirected',
			`${variable} is set, so openclaw would act on another gateway. Unset it, unless you mean that one. ${recipe}`,
		);
	}
	if (asRecord(config.loaded.gateway).mode === 'remote') {
		throw refusal(
			'redirected',
			`gateway.mode is "remote", so openclaw would act on another host’s gateway. ${runItThere(sshRecipe)}`,
		);
	}
	if (gateway.state === 'unseen') throw refusal('not-owner', insideContainer);
	if (gateway.state === 'unknown') throw refusal('not-owner', unknownGateway);
	if (gateway.state === 'up') return;

	const here = realPath(location.stateDir);
	for (const {agentId, place, live} of stores.filter(store => store.live)) {
		const named = configuredStorePath(location, config.loaded, agentId);
		const isRebased = named !== undefined && named !== place.jsonPath && named !== place.sqlitePath;
		const leaves = [live?.path, place.jsonPath].some(file => file && !isInside(here, realPath(file)));
		if (isRebased || (leaves && !location.isDefault)) {
			throw refusal(
				'redirected',
				`${named ? 'session.store' : 'a link'} leads out of ${location.stateDir}, so openclaw could change another store.`,
			);
		}
	}
}

export function requireOwnConfig({gateway, location}: Snapshot): void {
	if (runsOtherConfig(gateway, location))
		throw refusal('redirected', `the gateway runs with another config. Pass --config ${gateway.configPath ?? ''}.`);
}

/** The port of the gateway that is shown to own this very directory, if `openclaw` would call that port. */
export function requireOwningGateway(snapshot: Snapshot): number {
	const {config, gateway, location} = snapshot;
	if (gateway.state === 'copy') {
		throw refusal(
			'not-owner',
			`this directory is a copy. The running gateway owns ${gateway.stateDir ?? 'another'}, and the call would change that one.`,
		);
	}
	if (gateway.state !== 'up') {
		throw refusal(
			'gateway-down',
			`no running gateway owns ${location.stateDir}. Start its gateway; on a copy, the call would reach the original.`,
		);
	}
	requireOwnConfig(snapshot);
	if (!gateway.port) throw refusal('not-owner', 'the gateway’s lock names no port, so the call cannot be tied to it.');

	// Where a profile's own default applies, the call is simply pinned to the lock's port.
	const port = configuredPort(config, location) ?? gateway.port;
	if (port !== gateway.port) {
		throw refusal(
			'redirected',
			`openclaw would call port ${port}, but this directory’s gateway listens on ${gateway.port}. Set OPENCLAW_GATEWAY_PORT=${gateway.port}.`,
		);
	}
	return port;
}
