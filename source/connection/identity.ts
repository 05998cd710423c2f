import {createHash, createPublicKey, generateKeyPairSync, sign} from 'node:crypto';
import {Failure} from '../util/failure.js';

export const newPrivateKey = (): string =>
	generateKeyPairSync('ed25519').privateKey.export({type: 'pkcs8', format: 'pem'}).toString();

export const rawPublicKey = (pem: string): string => createPublicKey(pem).export({format: 'jwk'}).x ?? '';

export const signWith = (privateKey: string, payload: string): string =>
	sign(null, Buffer.from(payload), privateKey).toString('base64url');

/** The gateway names a device by the hash of its public key. */
export function identityOf(privateKeyPem: string): {deviceId: string; privateKeyPem: string; publicKeyPem: string} {
	try {
		const publicKeyPem = createPublicKey(privateKeyPem).export({type: 'spki', format: 'pem'}).toString();
		const deviceId = createHash('sha256').update(rawPublicKey(publicKeyPem), 'base64url').digest('hex');
		return {deviceId, privateKeyPem, publicKeyPem};
	} catch {
		throw new Failure('devices-unusable', 'The stored key is damaged. Disconnect, and connect again.');
	}
}
