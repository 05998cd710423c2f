import {parentPort, workerData} from 'node:worker_threads';
import {failureData} from '../util/failure.js';
import {DirectorySource} from './directory.js';
import {setUp, type Setup} from './setup.js';
import type {FromWorker, ToWorker, WorkerData} from './worker-protocol.js';

const {flags, closed} = workerData as WorkerData;
const post = (message: FromWorker) => parentPort?.postMessage(message);

function markClosed(): void {
	Atomics.store(closed, 0, 1);
	Atomics.notify(closed, 0);
}

function serve(source: DirectorySource): void {
	source.listen(news => post({news}));
	parentPort?.on('message', ({method, args, id}: ToWorker) => {
		const result = (source[method] as (...values: unknown[]) => unknown)(...args);
		if (method === 'close') markClosed();
		if (id === undefined) return;
		Promise.resolve(result).then(
			value => post({id, result: value}),
			(error: unknown) => post({id, error: failureData(error)}),
		);
	});
}

let setup: Setup | undefined;
try {
	setup = await setUp(flags, process.env, true);
	serve(new DirectorySource(setup));
} catch (error) {
	setup?.demo?.close();
	post({news: {error: failureData(error)}});
	markClosed();
}
