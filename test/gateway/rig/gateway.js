import {spawn} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import Database from 'better-sqlite3';
import {ports} from './config.js';
import {install} from './install.js';
import {startMocks} from './mocks.js';
import {callGateway} from './rpc.js';

export const patience = 240_000;

/** A setup may `prepare` the install, and say when it `isReady`. Its `watchChannels` gives a test of whether they have connected since. */
export const withTelegram = {
	watchChannels({mocks: {telegram}}) {
		const {polls} = telegram;
		return () => telegram.polls > polls;
	},
};

/** A real OpenClaw gateway, between mock chat services and a mock model. */
class Gateway {
	output = '';
	#process;
	#setup;
	#notes = 0;

	async open(setup = withTelegram) {
		this.#setup = setup;
		Object.assign(this, install());
		setup.prepare?.(this);
		this.mocks = await startMocks();
		await this.#start();
	}

	async close() {
		await this.stop();
		this.mocks?.close();
		if (this.root) rmSync(this.root, {recursive: true, force: true});
	}

	async stop() {
		if (!this.#isRunning) return;
		const {pid} = this.#process;
		// The launcher may have a child, so the last resort goes to its whole group.
		const timer = setTimeout(() => process.kill(-pid, 'SIGKILL'), 60_000);
		this.#process.kill('SIGTERM');
		await once(this.#process, 'close');
		clearTimeout(timer);
	}

	async kill() {
		process.kill(-this.#process.pid, 'SIGKILL');
		await once(this.#process, 'close');
	}

	/** A restart leaves no doubt about which settings the next message meets. */
	async restartWith(session, edit) {
		await this.stop();
		this.editConfig(config => {
			Object.assign(config.session, session);
			edit?.(config);
		});
		await this.#start();
	}

	/** Edits the config under the running gateway, and waits until it says that the edit is in force. */
	async reloadWith(edit) {
		const applied = async () => (await this.call('config.get', {})).appliedConfigHash;
		const before = await applied();
		this.editConfig(edit);
		await this.#until('the config to be applied', async () => (await applied()) !== before);
	}

	/** Edits the file as it stands, since OpenClaw discards a config that has lost the `meta` it wrote. */
	editConfig(edit) {
		const file = `${this.stateDir}/openclaw.json`;
		const config = JSON.parse(readFileSync(file, 'utf8'));
		edit(config);
		writeFileSync(file, JSON.stringify(config, null, 2));
	}

	call(method, params) {
		return callGateway(this.packageDir, method, params);
	}

	/** The gateway's own list of sessions, by key. */
	async list(params) {
		const {sessions} = await this.call('sessions.list', {limit: 500, ...params});
		return Object.fromEntries(sessions.map(row => [row.key, row]));
	}

	async history(sessionKey) {
		return JSON.stringify((await this.call('chat.history', {sessionKey})).messages);
	}

	/** Sends a Telegram message with a text of its own, waits for the turn to end, and gives that text. */
	async hear({message}) {
		const deliver = ({telegram}, text) => telegram.deliver({...message, text});
		return (await this.hearIn({channel: 'telegram', deliver})).text;
	}

	/** The same for a chat of any channel. It gives the text, and the event that the mock made of it. */
	async hearIn({channel, deliver}) {
		const text = this.#nextNote();
		const event = await deliver(this.mocks, text);
		const isAnswered = () => this.mocks[channel].replies.some(reply => reply.includes(`seen ${text}`));
		await this.#until(`the reply to ${text}`, isAnswered);
		await this.#idle();
		return {text, event};
	}

	/** Writes in a chat without waiting. `deliver` gives the id of the queue's row. */
	async write(deliver) {
		const text = this.#nextNote();
		return {text, eventId: await deliver(this.mocks, text)};
	}

	/** Waits until the gateway is done with a message, whether it answered or not. */
	async settle({eventId}) {
		const isHandled = () => {
			const database = new Database(`${this.stateDir}/state/openclaw.sqlite`, {readonly: true});
			const sql = `SELECT 1 FROM channel_ingress_events WHERE event_id = ? AND status = 'completed'`;
			const row = database.prepare(sql).get(eventId);
			database.close();
			return row !== undefined;
		};
		await this.#until(`event ${eventId} to be handled`, isHandled);
		// The run starts, and later the reply is sent, a moment after the step before.
		await sleep(700);
		await this.#idle();
		await sleep(700);
	}

	/** Starts a turn that comes from no channel, which makes the session if it is new. */
	async startTurn(sessionKey, params) {
		const turn = {sessionKey, message: this.#nextNote(), idempotencyKey: randomUUID(), ...params};
		return {text: turn.message, ...(await this.call('agent', turn))};
	}

	async runTurn(sessionKey, params) {
		const {runId} = await this.startTurn(sessionKey, params);
		const {status} = await this.call('agent.wait', {runId, timeoutMs: patience});
		if (status !== 'ok') throw new Error(`The turn in ${sessionKey} ended as ${status}.\n${this.output.slice(-4000)}`);
		await this.#idle();
	}

	get #isRunning() {
		return this.#process?.exitCode === null && this.#process.signalCode === null;
	}

	async #start() {
		const areConnected = this.#setup.watchChannels(this);
		this.#process = spawn('openclaw', ['gateway', 'run'], {
			env: this.env,
			cwd: this.root,
			detached: true,
			stdio: ['ignore', 'pipe', 'pipe'],
		});
		for (const stream of [this.#process.stdout, this.#process.stderr]) stream.on('data', data => (this.output += data));
		const isReady = async () => (await fetch(`http://127.0.0.1:${ports.gateway}/readyz`).catch(() => {}))?.ok;
		await this.#until('the gateway to be ready', this.#setup.isReady ?? isReady);
		await this.#until('the channels to connect', areConnected);
	}

	#nextNote() {
		return `note-${String(++this.#notes).padStart(3, '0')}`;
	}

	#idle() {
		const isBusy = row => row.hasActiveRun || row.status === 'running';
		return this.#until('every run to end', async () => !Object.values(await this.list()).some(isBusy));
	}

	async #until(what, holds) {
		const deadline = Date.now() + patience;
		while (!(await holds())) {
			if (!this.#isRunning || Date.now() > deadline)
				throw new Error(`Gave up waiting for ${what}. The gateway last said:\n${this.output.slice(-4000)}`);
			await sleep(200);
		}
	}
}

export const gateway = new Gateway();
