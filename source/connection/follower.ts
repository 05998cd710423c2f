import {setTimeout as sleep} from 'node:timers/promises';
import type {Connection} from '../model/connection.js';
import {quietly} from '../store/files/file-system.js';
import {Failure} from '../util/failure.js';
import {second} from '../util/units.js';
import {addressOf} from './address.js';
import {unconnected} from './ask-once.js';
import type {Device} from './devices-file.js';
import {logInAs, noAnswer, noteRefusal, pairedDevice, refused, type Login, type Surroundings} from './login.js';
import {Poller} from './poller.js';

const tickInterval = 0.5 * second;
/** How often the file and the lock are looked at, while they stand in the way. */
const idleInterval = 2 * second;
const longestBackoff = 15 * second;

/** Stays connected to a paired gateway for as long as it can. Every login begins again with the file and the lock. */
export class GatewayFollower {
	watchesIncognito = false;
	/** A login that failed for good, with what would have to change for another to be worth sending. */
	#barred?: {readonly failure: Failure; readonly until: string};
	#failures = 0;

	constructor(
		private readonly surroundings: Surroundings,
		private readonly publish: (connection: Connection) => void,
	) {}

	/** Ends when the signal does. */
	async run(): Promise<void> {
		const {signal} = this.surroundings;
		while (!signal.aborted) {
			const pause = await this.#attempt();
			await sleep(pause, undefined, {signal, ref: false}).catch(() => undefined);
		}
	}

	/** Gives the time to wait before the next. */
	async #attempt(): Promise<number> {
		const {env, snapshot} = this.surroundings;
		let device: Device;
		try {
			device = pairedDevice(env, snapshot());
			addressOf(snapshot());
			if (this.#barred?.until === this.#barFor(this.#barred?.failure, device)) throw this.#barred.failure;
		} catch (error) {
			this.publish(unconnected(error));
			this.#failures = 0;
			return idleInterval;
		}
		try {
			if (this.#failures === 0) this.publish({state: 'connecting'});
			await this.#serve(await logInAs(device, this.surroundings), device);
			return 0;
		} catch (error) {
			// A refusal that the file has kept needs no bar here, and a new pairing clears it there.
			const mayTryAgain = quietly(() => pairedDevice(env, snapshot())) !== undefined;
			if (error instanceof Failure && error.code !== 'no-answer' && mayTryAgain)
				this.#barred = {failure: error, until: this.#barFor(error, device)};
			this.publish(unconnected(error));
		}
		return Math.min(longestBackoff, tickInterval * 2 ** this.#failures++);
	}

	/** A refusal stands until a new pairing, and a stranger on the port until this directory's gateway starts again. */
	#barFor(failure: Failure | undefined, {token, privateKey}: Device): string {
		const {gateway, shared} = this.surroundings.snapshot();
		return JSON.stringify(failure?.code === 'refused' ? [token] : [gateway.pid, shared.bootId, privateKey]);
	}

	/** It returns if clawloupe hung up, and fails if the gateway did. */
	async #serve(login: Login, device: Device): Promise<void> {
		const {env, snapshot} = this.surroundings;
		const began = performance.now();
		let isOpen = true;
		const hungUp = new AbortController();
		const tell = () => isOpen && this.publish({...poller.facts, state: 'connected'});
		const poller: Poller = new Poller(login, () => this.watchesIncognito, tell);
		const tick = () => {
			const isStillPaired = quietly(() => pairedDevice(env, snapshot()))?.token === device.token;
			if (isStillPaired && !poller.hasUnwantedSubscription) return poller.tick();
			hungUp.abort();
			login.close();
		};
		const timer = setInterval(tick, tickInterval).unref();
		tell();
		tick();
		const {refusal} = await login.ended;
		isOpen = false;
		clearInterval(timer);
		if (hungUp.signal.aborted || performance.now() - began > longestBackoff) this.#failures = 0;
		if (hungUp.signal.aborted) return;
		if (!refusal) throw noAnswer();
		await noteRefusal(env, device, refusal).catch(() => undefined);
		throw refused(refusal, snapshot());
	}
}
