import type {Request} from '../actions/context.js';
import type {DeviceContext} from '../actions/device.js';
import {perform, type Outcome} from '../actions/perform.js';
import {previewAction, type Preview} from '../actions/preview.js';
import {needsZone} from '../analysis/freshness.js';
import {requireLocalSessions} from '../analysis/remote.js';
import type {Connection, Topic} from '../model/connection.js';
import {askNow, type Ask} from '../questions/index.js';
import {LiveState} from '../store/live.js';
import {readState} from '../store/read-once.js';
import type {StateReader} from '../store/reader.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Interruption} from '../util/interruption.js';
import {finish} from '../util/task.js';
import {second} from '../util/units.js';
import {reportMessages} from './message-news.js';
import type {Setup} from './setup.js';

/** One reading of the directory, for a command. It answers the same questions as the UI's source, with no worker. */
export type Reading = {
	readonly ask: Ask;
	readonly preview: (request: Request) => Promise<Preview>;
	readonly perform: (
		preview: Preview,
		report: (progress: string) => void,
		interruption: Interruption,
	) => Promise<Outcome>;
	readonly deviceContext: () => Promise<DeviceContext>;
	/** Calls back after each change, until the program ends. With `gateway` it also stays connected to a paired one. */
	readonly follow: (onChange: (ask: Ask) => void, gateway?: Watching) => Promise<never>;
};

type Watching = {readonly watchesIncognito: boolean};

export type Needs = {
	readonly sessions: boolean;
	/** What a paired gateway is asked. */
	readonly topics: readonly Topic[];
	/** The answer is about the gateway itself, so it is worth a longer wait. */
	readonly isAboutGateway: boolean;
};

/** How long a command waits for facts that it can go without, and for those that it is about. */
const shortWait = 2 * second;
const longWait = 10 * second;
const freshFor = 200;
const demoPace = 1000;
const clockInterval = 5000;

function askAbout(snapshot: Snapshot, {now, mode, proposedSource}: Setup): Ask {
	return askNow({snapshot: snapshot.with({now: now(snapshot.zone)}), mode, proposedSource});
}

async function follow(setup: Setup, onChange: (ask: Ask) => void, watching?: Watching): Promise<never> {
	const {reader, demo} = setup;
	const gateway = watching && (await import('./follow-gateway.js'));
	const stop = new AbortController();
	const live = new LiveState(reader);
	const ticker = demo && setInterval(() => demo.step(), demoPace);
	const report = reportMessages(live, setup.now, false);
	const tell = () => {
		onChange(askAbout(live.snapshot, setup));
		report();
	};
	// Some answers change with the time alone.
	const clock = setInterval(tell, clockInterval);
	return new Promise<never>((_, reject) => {
		live.start({onSnapshot: tell, onError: reject});
		report();
		if (gateway) Object.assign(gateway.followGateway(live, setup, {signal: stop.signal, onError: reject}), watching);
	}).finally(() => {
		stop.abort();
		clearInterval(clock);
		clearInterval(ticker);
		live.stop();
	});
}

async function askGateway(setup: Setup, snapshot: () => Snapshot, needs: Needs): Promise<Connection> {
	if (setup.demo) return (await import('./follow-gateway.js')).demoConnection;
	const {askOnce} = await import('../connection/ask-once.js');
	const {topics, isAboutGateway: isRequired} = needs;
	const timeLimit = Math.min(setup.timeLimit, isRequired ? longWait : shortWait);
	return askOnce({env: setup.reader.env, snapshot, topics, isRequired, timeLimit});
}

/** The directory can change while the gateway or the operator is waited for. */
function rereading(reader: StateReader): () => Snapshot {
	let readAt = performance.now();
	return () => {
		if (performance.now() - readAt > freshFor) {
			reader.poll();
			finish(reader.rescan());
			readAt = performance.now();
		}
		return reader.snapshot();
	};
}

export async function withReading<T>(setup: Setup, needs: Needs, use: (reading: Reading) => Promise<T>): Promise<T> {
	const reader = readState(setup.reader);
	const reread = rereading(reader);
	try {
		const first = reader.snapshot();
		if (needs.sessions) requireLocalSessions(first);
		const gains = first.gateway.state === 'up' && (needs.topics.length > 0 || needsZone(first));
		if (needs.isAboutGateway || gains) reader.setConnection(await askGateway(setup, reread, needs));
		const snapshot = reader.snapshot();
		const {
			timeLimit,
			reader: {env},
		} = setup;
		return await use({
			ask: askAbout(snapshot, setup),
			preview: async request => previewAction(await setup.actionContext(), snapshot, request),
			perform: async (...args) => perform(await setup.actionContext(), ...args),
			deviceContext: async () => ({...(await setup.actionContext()), env, snapshot: reread, timeLimit}),
			follow: async (onChange, watching) => follow(setup, onChange, watching),
		});
	} finally {
		reader.close();
	}
}
