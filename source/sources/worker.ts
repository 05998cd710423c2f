import {constants, getPriority, setPriority} from 'node:os';
import {parentPort, workerData} from 'node:worker_threads';
import {quietly} from '../store/files/file-system.js';
import {failureData} from '../util/failure.js';
import {DirectorySource} from './directory.js';
import {profileAt, profileToStartOn} from './profiles.js';
import {setUp, type Setup} from './setup.js';
import type {FromWorker, ToWorker, WorkerData} from './worker-protocol.js';

const {flags, stateDir, closed} = workerData as WorkerData;
const post = (message: FromWorker) => parentPort?.postMessage(message);

function markClosed(): void {
	Atomics.store(closed, 0, 1);
	Atomics.notify(closed, 0);
}

/** Where cores are few, keys come first. Only on Linux does a priority apply to the one thread. */
function giveWayToKeys(): void {
	if (process.platform === 'linux')
		quietly(() => setPriority(Math.min(constants.priority.PRIORITY_LOW, getPriority() + 10)));
}

function serve(source: DirectorySource): void {
	source.listen(news => post({news}));
	parentPort?.on('message', ({method, args, id}: ToWorker) => {
		// Until then the screen is waiting for this thread.
		if (method === 'follow') giveWayToKeys();
		const result = (source[method] as (...values: unknown[]) => unknown)(...args);
		if (method === 'close') markClosed();
		if (id === undefined) return;
		Promise.resolve(result).then(
			value => post({id, result: value}),
			(error: unknown) => post({id, error: failureData(error)}),
		);
	});
}

// A warning would be printed over the screen.
process.removeAllListeners('warning');

async function open(): Promise<void> {
	let setup: Setup | undefined;
	try {
		const launch = {flags, env: process.env};
		const profile = stateDir ? profileAt(launch, stateDir) : profileToStartOn(launch);
		const chosen = profile ?? launch;
		setup = await setUp(chosen.flags, chosen.env, true);
		const mode = {...setup.mode, startsOnProfiles: !stateDir && profile !== undefined};
		serve(new DirectorySource({...setup, mode}, launch));
	} catch (error) {
		setup?.demo?.close();
		post({news: {error: failureData(error)}});
		markClosed();
	}
}

void open();
