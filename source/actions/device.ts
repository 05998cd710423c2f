import {remoteGatewayOf} from '../analysis/remote.js';
import {commandFor} from '../config/command-for.js';
import type {Environment} from '../config/files/locate.js';
import {addressOf} from '../connection/address.js';
import {changeDevice, devicesPath, findDevice} from '../connection/devices-file.js';
import {identityOf} from '../connection/identity.js';
import type {Surroundings} from '../connection/login.js';
import {pair, workingDevice} from '../connection/pair.js';
import {sharedSecretOf} from '../connection/secret.js';
import {runItThere, sshRecipe} from '../model/elsewhere.js';
import {quietly} from '../store/files/file-system.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {refusal, type ActionContext} from './context.js';
import {requireAllowed} from './preview.js';
import {requireOwnConfig} from './target-guards.js';

export type DeviceContext = ActionContext & {
	readonly env: Environment;
	readonly snapshot: () => Snapshot;
	readonly timeLimit: number;
};

export type ConnectPlan = {
	readonly stateDir: string;
	readonly url: string;
	readonly file: string;
	/** Set if there is nothing to do. */
	readonly pairedAs?: string;
	readonly secretSource?: string;
	/** For this directory, wherever they are pasted. */
	readonly commands: Readonly<Record<'status' | 'disconnect', string | undefined>>;
	/** It gives the device's id. */
	readonly run: () => Promise<string>;
};

const within = ({env, snapshot, timeLimit}: DeviceContext): Surroundings => ({
	env,
	snapshot,
	signal: AbortSignal.timeout(timeLimit),
});

/** Sends nothing, but for the token of a device that is paired already. */
export async function planConnect(context: DeviceContext): Promise<ConnectPlan> {
	requireAllowed(context);
	const snapshot = context.snapshot();
	const remote = remoteGatewayOf(snapshot);
	if (remote) throw refusal('redirected', `the gateway is on ${remote}. ${runItThere(sshRecipe)}`);
	const {url} = addressOf(snapshot);
	// Another config holds another gateway's secret.
	requireOwnConfig(snapshot);
	const pairedAs = await workingDevice(within(context));
	const secret = pairedAs ? undefined : sharedSecretOf(snapshot);
	return {
		stateDir: snapshot.location.stateDir,
		url,
		file: devicesPath(context.env),
		pairedAs,
		secretSource: secret?.source,
		commands: {
			status: commandFor(snapshot, 'clawloupe', 'status'),
			disconnect: commandFor(snapshot, 'clawloupe', 'disconnect'),
		},
		run: async () => pairedAs ?? pair(within(context), secret),
	};
}

export type Disconnected = {
	readonly file: string;
	readonly wasPaired: boolean;
	readonly deviceId?: string;
	/** Why the gateway still lists the device, and the command that removes it. */
	readonly leftover?: {readonly why: string; readonly command?: string};
};

/** A device that may only read cannot remove itself, so `openclaw` does. */
async function removeFromGateway({executor, snapshot}: DeviceContext, deviceId: string): Promise<string | undefined> {
	try {
		const call = executor.gatewayCall(snapshot(), {method: 'device.pair.remove', params: {deviceId}});
		await executor.checkVersion(snapshot());
		await call.run();
		return undefined;
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		return /unknown deviceId/i.test(error.message) ? undefined : error.message.replace(/^Refused: /, '');
	}
}

/** The key goes first, since without it the gateway's record lets nobody in. */
export async function disconnect(context: DeviceContext): Promise<Disconnected> {
	requireAllowed(context);
	const snapshot = context.snapshot();
	const file = devicesPath(context.env);
	const device = findDevice(context.env, snapshot.realStateDir);
	if (!device) return {file, wasPaired: false};
	await changeDevice(context.env, device.stateDir, () => undefined);
	const deviceId = quietly(() => identityOf(device.privateKey).deviceId);
	const why = deviceId ? await removeFromGateway(context, deviceId) : 'its key was damaged.';
	const command = commandFor(snapshot, 'openclaw', 'devices', ...(deviceId ? ['remove', deviceId] : ['list']));
	return {file, wasPaired: true, deviceId, leftover: why ? {why, command} : undefined};
}
