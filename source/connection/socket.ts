import {GatewayClient, GatewayClientRequestError} from '@openclaw/gateway-client';
import packageJson from '../../package.json' with {type: 'json'};
import {asRecord, asText, type Json} from '../util/values.js';
import type {Address} from './address.js';
import {identityOf, rawPublicKey, signWith} from './identity.js';

export const readScope = 'operator.read';

/** The shared secret goes in both fields, because releases differ on which they read. */
export type Credentials = {readonly privateKey: string; readonly secret?: string; readonly token?: string};

/** `refusal` is the gateway's code, when trying again would not help. */
export type Ending = {readonly refusal?: string; readonly requestId?: string};

export type Socket = {
	readonly hello: Json;
	/** It waits for as long as the gateway takes. */
	readonly call: (method: string, params: Json) => Promise<Json>;
	readonly onEvent: (listener: (event: string, payload: Json) => void) => void;
	readonly ended: Promise<Ending>;
	readonly close: () => void;
};

function endingOf(error: unknown): Ending {
	if (!(error instanceof GatewayClientRequestError) || error.gatewayCode === 'UNAVAILABLE') return {};
	const {code, requestId} = asRecord(error.details);
	const plain = (value: unknown) => /^[\w-]{1,64}$/.exec(asText(value) ?? '')?.[0];
	return {refusal: plain(code) ?? plain(error.gatewayCode) ?? 'REFUSED', requestId: plain(requestId)};
}

/** Logs in once. The client's own reconnecting is stopped, because the port may have changed hands by then. */
export async function openSocket(
	address: Address,
	{privateKey, secret, token}: Credentials,
	signal: AbortSignal,
): Promise<Socket | Ending> {
	const deviceIdentity = identityOf(privateKey);
	return new Promise(settle => {
		let listener: Parameters<Socket['onEvent']>[0] | undefined;
		let onEnd: (ending: Ending) => void;
		let hasEnded = false;
		const ended = new Promise<Ending>(resolve => (onEnd = resolve));
		const close = () => end({});
		function end(ending: Ending): void {
			if (hasEnded) return;
			hasEnded = true;
			signal.removeEventListener('abort', close);
			settle(ending);
			onEnd(ending);
			client.stop();
		}
		const client = new GatewayClient({
			...address,
			token: secret,
			password: secret,
			deviceToken: token,
			deviceIdentity,
			hostDeps: {signDevicePayload: signWith, publicKeyRawBase64UrlFromPem: rawPublicKey},
			clientName: 'cli',
			mode: 'cli',
			clientDisplayName: packageJson.name,
			clientVersion: packageJson.version,
			role: 'operator',
			scopes: [readScope],
			// Without it the gateway sends the text of every dashboard turn.
			caps: ['session-scoped-events'],
			notifyOnStartupRetry: true,
			onHelloOk: hello =>
				settle({
					hello: asRecord(hello),
					call: async (method, params) => asRecord(await client.request(method, params, {timeoutMs: null})),
					onEvent: next => (listener = next),
					ended,
					close,
				}),
			onEvent: ({event, payload}) => listener?.(event, asRecord(payload)),
			onConnectError: error => end(endingOf(error)),
			onClose: (code, reason) => end(code === 4001 && reason.includes('device') ? {refusal: 'DEVICE_REMOVED'} : {}),
		});
		signal.addEventListener('abort', close);
		if (signal.aborted) close();
		else client.start();
	});
}
