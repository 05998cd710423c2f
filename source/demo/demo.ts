import {mkdtempSync, realpathSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import type {Call, Executor} from '../actions/context.js';
import {newestRules} from '../model/releases.js';
import type {Message} from '../model/routing/message.js';
import type {DmScope} from '../model/settings.js';
import {demoSettings, directChats, rooms} from './cast.js';
import {DemoGateway} from './gateway.js';
import {serve} from './methods.js';
import {Random} from './random.js';
import {historyLength, Script} from './script.js';
import {StateWriter} from './writer.js';

const openingMorning = Date.UTC(2026, 11, 15, 8);

/** A working gateway in a temporary folder, seeded and with a clock of its own. */
export class Demo {
	readonly stateDir = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawloupe-demo-')));
	readonly #writer: StateWriter;
	readonly #gateway: DemoGateway;
	readonly #script: Script;

	readonly executor: Executor = {
		requireGateway: () => undefined,
		gatewayCall: (_, rpc) => this.#call(() => serve(this.#gateway, rpc)),
		cleanupCall: (_, agentId, options) => this.#call(() => this.#gateway.enforce(agentId, options)),
		cleanupOptions: (_snapshot, _agentId, options) => options,
		checkVersion: () => Promise.resolve(),
	};

	constructor(seed = 7) {
		const {stateDir} = this;
		process.once('exit', this.close);
		const random = new Random(seed);
		this.#writer = new StateWriter(stateDir, newestRules.version);
		// The lock names no port, so another clawloupe pointed here can never be led to call a real gateway.
		this.#writer.writeFile('tmp/openclaw/gateway.state.lock', {pid: process.pid, stateDir});
		this.#gateway = new DemoGateway(this.#writer, random, demoSettings, openingMorning - historyLength);
		this.#script = new Script(this.#gateway, random);
		this.#commit(() => this.#script.playHistory());
	}

	get now(): number {
		return this.#gateway.now;
	}

	step(): void {
		this.#commit(() => this.#script.step());
	}

	jumpDay(): void {
		this.#commit(() => this.#script.jumpDay());
	}

	/** Sends a message as anyone, mentioning the bot, and says what became of it. */
	send(message: Message, text: string): string {
		const {channel, peer} = message;
		const chat = [...directChats, ...rooms].find(
			known =>
				known.message.channel === channel && known.message.peer.kind === peer.kind && known.message.peer.id === peer.id,
		);
		const sender = chat?.people[0] ?? {id: peer.kind === 'direct' ? peer.id : 'visitor', name: 'Visitor'};
		const written = {message, sender, text, subject: chat?.subject, mentioned: true};
		const reached = this.#commit(() => this.#gateway.receive(written));
		return typeof reached === 'string' ? `It did not get in: ${reached}.` : `It landed in ${reached.sessionKey}`;
	}

	adoptScope(dmScope: DmScope): void {
		const {settings} = this.#gateway;
		this.#gateway.configure({...settings, session: {...settings.session, dmScope}});
	}

	readonly close = (): void => {
		process.off('exit', this.close);
		rmSync(this.stateDir, {recursive: true, force: true});
	};

	#commit<T>(change: () => T): T {
		const result = change();
		this.#gateway.commit();
		return result;
	}

	#call(change: () => void): Call {
		return {run: () => Promise.resolve(this.#commit(change)).then(() => ({}))};
	}
}
