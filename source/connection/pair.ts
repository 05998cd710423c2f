import {commandFor} from '../config/command-for.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {asRecord, asText} from '../util/values.js';
import {addressOf, obstacle} from './address.js';
import {changeDevice} from './devices-file.js';
import {identityOf, newPrivateKey} from './identity.js';
import {logIn, logInAs, noAnswer, pairedDevice, refused, type Surroundings} from './login.js';
import type {Secret} from './secret.js';
import type {Ending} from './socket.js';

/** The device's id, if it is paired and the gateway still accepts it. */
export async function workingDevice(surroundings: Surroundings): Promise<string | undefined> {
	try {
		const device = pairedDevice(surroundings.env, surroundings.snapshot());
		(await logInAs(device, surroundings)).close();
		return identityOf(device.privateKey).deviceId;
	} catch (error) {
		if (error instanceof Failure && ['not-paired', 'refused'].includes(error.code)) return undefined;
		throw error;
	}
}

function failureOf({refusal, requestId}: Ending, secret: Secret | undefined, snapshot: Snapshot): Failure {
	if (!refusal) return noAnswer();
	if (refusal === 'PROTOCOL_MISMATCH' || refusal === 'AUTH_RATE_LIMITED') return refused(refusal, snapshot);
	if (refusal === 'PAIRING_REQUIRED') {
		const approve = commandFor(snapshot, 'openclaw', 'devices', ...(requestId ? ['approve', requestId] : ['list']));
		return obstacle('needs-approval', `The gateway wants this device approved. Connect again after: ${approve ?? ''}`);
	}
	if (!/^AUTH_|^DEVICE_IDENTITY/.test(refusal))
		return obstacle('refused', `The gateway refused the login (${refusal}).`);
	const cause = secret
		? `rejected the secret in ${secret.source}`
		: 'asks for a secret, and the config says that it has none';
	return obstacle('wrong-token', `The gateway ${cause}. It may have started with another. Nothing was paired.`);
}

/** Sends the shared secret once, and keeps the token that the gateway gives for it. It gives the device's id. */
export async function pair(surroundings: Surroundings, secret: Secret | undefined): Promise<string> {
	const {env, snapshot} = surroundings;
	const stateDir = snapshot().realStateDir;
	const address = addressOf(snapshot());
	// The key is kept first, so that the gateway never holds a device that clawloupe cannot name. Of several
	// `connect`s at once, all use the key that was stored first.
	const ownKey = newPrivateKey();
	let privateKey = ownKey;
	await changeDevice(env, stateDir, stored => {
		privateKey = stored?.privateKey ?? ownKey;
		return stored ?? {stateDir, privateKey};
	});

	const login = await logIn(surroundings, address, {privateKey, secret: secret?.value});
	if (!('hello' in login)) {
		const failure = failureOf(login, secret, snapshot());
		const leftNoTrace = login.refusal !== undefined && failure.code !== 'needs-approval';
		if (privateKey === ownKey && leftNoTrace)
			await changeDevice(env, stateDir, stored => (stored?.token ? stored : undefined));
		throw failure;
	}
	login.close();
	const token = asText(asRecord(login.hello.auth).deviceToken);
	if (!token) throw obstacle('refused', 'The gateway let clawloupe in, and gave it no token of its own to keep.');
	await changeDevice(env, stateDir, stored => ({...stored, stateDir, privateKey, token, refused: undefined}));
	return identityOf(privateKey).deviceId;
}
