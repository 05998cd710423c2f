import {commandFor} from '../config/command-for.js';
import type {Environment} from '../config/files/locate.js';
import {isVersion, rulesFor, type Rules} from '../model/releases.js';
import {realPath} from '../store/files/file-system.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Failure} from '../util/failure.js';
import {asList, asRecord, asText, own, type Json} from '../util/values.js';
import {addressOf, elsewhere, obstacle, type Address} from './address.js';
import {changeDevice, findDevice, type Device} from './devices-file.js';
import {quotable} from './secret.js';
import type {Credentials, Ending, Socket} from './socket.js';

/** A login to the gateway that has proved to own this directory. */
export type Login = Socket & {
	readonly rules: Rules;
	/** The directory as it is now. */
	readonly snapshot: () => Snapshot;
	/** Text from the gateway, with no credential in it. */
	readonly quote: (text: string) => string;
};

export type Surroundings = {readonly env: Environment; readonly snapshot: () => Snapshot; readonly signal: AbortSignal};

export const noAnswer = (): Failure =>
	obstacle('no-answer', 'The gateway is not answering. It may be starting, or busy.');

const causes: Partial<Record<string, string>> = {
	PROTOCOL_MISMATCH: 'The gateway speaks another version of the protocol, so upgrade clawloupe.',
	AUTH_RATE_LIMITED: 'The gateway has had too many wrong logins, so wait five minutes.',
};

export function refused(code: string, snapshot: Snapshot): Failure {
	const cause =
		own(causes, code) ?? `The gateway no longer accepts clawloupe’s device (${code}), as when it is revoked.`;
	return obstacle(
		'refused',
		`${cause} To pair again, run: ${commandFor(snapshot, 'clawloupe', 'connect') ?? 'connect'}`,
	);
}

/** A copy made during this start has its boot id, and a container can have the same path. So both must agree. */
function isOwner({realStateDir, gateway, shared}: Snapshot, hello: Json, {pid, diskPath}: Json): boolean {
	const {bootId} = asRecord(hello.server);
	const isSameStart =
		bootId === undefined || shared.bootId === undefined ? pid === gateway.pid : bootId === shared.bootId;
	return isSameStart && typeof diskPath === 'string' && realPath(diskPath) === realStateDir;
}

/** Gives how the socket ended, if the gateway did not let it in. */
export async function logIn(
	{snapshot, signal}: Surroundings,
	address: Address,
	credentials: Credentials,
): Promise<Login | Ending> {
	const {openSocket, readScope} = await import('./socket.js');
	const socket = await openSocket(address, credentials, signal);
	if (!('hello' in socket)) return socket;
	try {
		const {auth, server} = socket.hello;
		if (!asList(asRecord(auth).scopes).includes(readScope)) {
			socket.close();
			return {refusal: 'MISSING_SCOPE'};
		}
		const info = await socket.call('system.info', {}).catch(() => Promise.reject(noAnswer()));
		if (!isOwner(snapshot(), socket.hello, info))
			throw obstacle('other-gateway', `The gateway at ${address.url} is not this directory’s.`);
		const version = asText(asRecord(server).version) ?? '';
		const secrets = [credentials.secret, credentials.token].flatMap(secret => secret ?? []);
		return {
			...socket,
			rules: isVersion(version) ? rulesFor(version) : snapshot().release.rules,
			snapshot,
			quote: text => quotable(text, snapshot(), secrets),
		};
	} catch (error) {
		socket.close();
		throw error;
	}
}

/** The directory's device, if it may log in. It opens no connection. */
export function pairedDevice(env: Environment, snapshot: Snapshot): Device {
	if (snapshot.gateway.state === 'unseen') throw elsewhere();
	const device = findDevice(env, snapshot.realStateDir);
	if (!device?.token) throw obstacle('not-paired', 'This gateway is not paired with clawloupe.');
	if (device.refused) throw refused(device.refused, snapshot);
	return device;
}

/** Keeps the refusal, so that no later run tries again. A device that was paired anew meanwhile is left alone. */
export async function noteRefusal(env: Environment, {stateDir, token}: Device, code: string): Promise<void> {
	await changeDevice(env, stateDir, stored => (stored && stored.token === token ? {...stored, refused: code} : stored));
}

/** Logs in with the device's own token, and never with the shared secret. */
export async function logInAs(device: Device, surroundings: Surroundings): Promise<Login> {
	const login = await logIn(surroundings, addressOf(surroundings.snapshot()), device);
	if ('hello' in login) return login;
	if (!login.refusal) throw noAnswer();
	// Where the file cannot be written, the refusal is still the news.
	await noteRefusal(surroundings.env, device, login.refusal).catch(() => undefined);
	throw refused(login.refusal, surroundings.snapshot());
}
