import {setTimeout as sleep} from 'node:timers/promises';
import type {Environment} from '../config/files/locate.js';
import {unasked, type Connection, type GatewayFacts, type Topic} from '../model/connection.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {logInAs, noAnswer, pairedDevice, type Login} from './login.js';
import {wasEdited} from './topics/config.js';
import {lacksZone, topicsOf} from './topics/index.js';
import {secondLookAfter} from './topics/runs.js';

export type Asking = {
	readonly env: Environment;
	/** Reads the directory as it is now. */
	readonly snapshot: () => Snapshot;
	readonly topics: readonly Topic[];
	/** It connects even where the disk leaves nothing in doubt. */
	readonly isRequired: boolean;
	readonly timeLimit: number;
};

export function unconnected(error: unknown): Connection {
	if (!(error instanceof Failure)) throw error;
	return {state: error.code, message: error.message};
}

/** What has come by the time limit. */
async function gather(login: Login, wanted: readonly Topic[], stop: AbortController, timer: NodeJS.Timeout) {
	const topics = topicsOf(login, () => false);
	let facts: GatewayFacts = {};
	await Promise.all(
		wanted.map(async topic => {
			const first = await topics.ask(topic);
			facts = {...facts, ...first};
			if (topic !== 'runs' || !topics.runs.hasDoubt || stop.signal.aborted) return;
			// The pause is clawloupe's own, and does not count against the gateway.
			const keepAlive = setInterval(() => timer.refresh(), 200);
			await sleep(secondLookAfter + 50).finally(() => clearInterval(keepAlive));
			const second = await topics.ask(topic);
			facts = {...facts, runs: second.runs ?? first.runs};
		}),
	);
	return facts;
}

/** Asks a paired gateway and hangs up, for a command. Whatever stands in the way is part of the answer. */
export async function askOnce({env, snapshot, topics, isRequired, timeLimit}: Asking): Promise<Connection> {
	const stop = new AbortController();
	const timer = setTimeout(() => stop.abort(), timeLimit);
	try {
		const before = snapshot();
		const device = pairedDevice(env, before);
		const wanted = [
			...topics.filter(topic => topic !== 'config' || isRequired || wasEdited(before)),
			...(lacksZone(before) ? (['utcOffset'] as const) : []),
		];
		if (wanted.length === 0) return unasked;
		const login = await logInAs(device, {env, snapshot, signal: stop.signal});
		const facts = await gather(login, wanted, stop, timer);
		const isWhole = topics.every(topic => !wanted.includes(topic) || facts[topic]);
		return {...facts, state: 'connected', message: isWhole ? undefined : noAnswer().message};
	} catch (error) {
		return unconnected(error);
	} finally {
		clearTimeout(timer);
		stop.abort();
	}
}
