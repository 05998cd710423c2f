import {on} from 'node:events';
import {createRequire} from 'node:module';
import path from 'node:path';
import {ports, token} from './config.js';

const hello = {
	minProtocol: 3,
	maxProtocol: 5,
	client: {id: 'gateway-client', mode: 'backend', version: '1', platform: process.platform},
	role: 'operator',
	scopes: ['operator.admin', 'operator.read', 'operator.write'],
	auth: {token},
};

/** Makes one call on a connection of its own, with no part of clawloupe or the openclaw command involved. */
export async function callGateway(packageDir, method, params) {
	// Node 20 has no WebSocket client, and OpenClaw brings one.
	const WebSocket = createRequire(path.join(packageDir, 'package.json'))('ws');
	const socket = new WebSocket(`ws://127.0.0.1:${ports.gateway}`);
	const send = (name, values) => socket.send(JSON.stringify({type: 'req', id: name, method: name, params: values}));
	try {
		for await (const [data] of on(socket, 'message', {close: ['close']})) {
			const frame = JSON.parse(data);
			if (frame.event === 'connect.challenge') send('connect', hello);
			if (frame.type !== 'res') continue;
			if (!frame.ok) throw new Error(`${frame.id} failed: ${JSON.stringify(frame.error)}`);
			if (frame.id === method) return frame.payload;
			send(method, params);
		}
		throw new Error(`The gateway hung up on ${method}.`);
	} finally {
		socket.close();
	}
}
