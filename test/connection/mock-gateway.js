import {execFile} from 'node:child_process';
import {createPublicKey, verify} from 'node:crypto';
import {once} from 'node:events';
import {promisify} from 'node:util';
import {buildDeviceAuthPayloadV3} from '@openclaw/gateway-client';
import {onTestFinished} from 'vitest';
import {WebSocketServer} from 'ws';
import {scratch} from '../support/folders.js';
import {cleanEnv, open} from '../support/program.js';
import {State} from '../support/state.js';
import {cli} from '../support/terminal.js';

export const secret = 'example-shared-secret';
export const deviceToken = 'example-device-token';

function isSigned({device, client, role, scopes, auth = {}}) {
	const {id: deviceId, nonce, signedAt: signedAtMs, publicKey: x} = device;
	const token = auth.token ?? auth.deviceToken ?? null;
	const about = {clientId: client.id, clientMode: client.mode, platform: client.platform};
	const payload = buildDeviceAuthPayloadV3({...about, deviceId, role, scopes, nonce, signedAtMs, token});
	const key = createPublicKey({format: 'jwk', key: {kty: 'OKP', crv: 'Ed25519', x}});
	return verify(null, Buffer.from(payload), key, Buffer.from(device.signature, 'base64url'));
}

/** A state directory whose gateway is this process, speaking as much of the protocol as a test needs. */
export class MockGateway {
	logins = [];
	calls = [];
	/** The error that a login gets, whatever it holds. */
	refusal;
	/** The methods that it never answers. */
	silentOn = [];
	home = scratch();

	static async start({config, ...options} = {}) {
		const gateway = new MockGateway();
		gateway.server = new WebSocketServer({host: '127.0.0.1', port: 0});
		await once(gateway.server, 'listening');
		gateway.server.on('connection', socket => gateway.#serve(socket));
		onTestFinished(() => {
			gateway.hangUp();
			gateway.server.close();
		});
		const {port} = gateway.server.address();
		const state = new State({config: {gateway: {port, auth: {mode: 'token', token: secret}}, ...config}, ...options});
		gateway.state = state.lock({port}).row('gateway_boot_lifecycle', {started_at_ms: Date.now() - 120_000});
		gateway.version = options.release ?? '2026.9.6';
		gateway.replies = {
			'system.info': {pid: process.pid, diskPath: state.dir},
			'channels.status': {channelAccounts: {}},
			'sessions.list': {sessions: []},
			'config.get': {valid: true, configRevisionHash: 'a', appliedConfigHash: 'a'},
		};
		return gateway;
	}

	static async paired(options) {
		const gateway = await MockGateway.start(options);
		await gateway.ask(['connect', '--yes']);
		gateway.logins.length = 0;
		gateway.calls.length = 0;
		return gateway;
	}

	get file() {
		return `${this.home}/.config/clawloupe/devices.json`;
	}

	async run(words, env) {
		const args = [cli, '--state-dir', this.state.dir, ...words];
		const options = {env: {...cleanEnv, HOME: this.home, ...env}};
		const {code = 0, stdout, stderr} = await promisify(execFile)(process.execPath, args, options).catch(error => error);
		return {status: code, stdout, stderr};
	}

	async ask(words, env) {
		return JSON.parse((await this.run(['--json', ...words], env)).stdout);
	}

	open(options) {
		return open(['--state-dir', this.state.dir], {env: {HOME: this.home}, ...options});
	}

	emit(event, payload) {
		for (const socket of this.server.clients) socket.send(JSON.stringify({type: 'event', event, payload}));
	}

	hangUp() {
		for (const socket of this.server.clients) socket.terminate();
	}

	#helloFor(params) {
		this.logins.push(params);
		const {auth = {}, scopes} = params;
		const isKnown = auth.token === secret || auth.deviceToken === deviceToken;
		const details = isKnown && isSigned(params) ? undefined : {code: 'AUTH_TOKEN_MISMATCH'};
		const error = this.refusal ?? (details && {code: 'INVALID_REQUEST', message: `not ${auth.token}`, details});
		const payload = {type: 'hello-ok', protocol: 4, server: {version: this.version}, auth: {scopes, deviceToken}};
		return error ? {ok: false, error} : {ok: true, payload};
	}

	#serve(socket) {
		const send = frame => socket.send(JSON.stringify(frame));
		send({type: 'event', event: 'connect.challenge', payload: {nonce: 'nonce', ts: Date.now()}});
		socket.on('message', data => {
			const {id, method, params} = JSON.parse(data);
			if (method !== 'connect') this.calls.push(method);
			if (this.silentOn.includes(method)) return;
			if (method === 'connect') return send({type: 'res', id, ...this.#helloFor(params)});
			const reply = this.replies[method] ?? {};
			send({type: 'res', id, ok: true, payload: typeof reply === 'function' ? reply(params) : reply});
		});
	}
}
