import {SHARE_ENV, Worker} from 'node:worker_threads';
import {errorFrom, messageOf} from '../util/failure.js';
import type {SourceFlags} from './setup.js';
import type {News, Source} from './source.js';
import type {FromWorker, ToWorker, WorkerData} from './worker-protocol.js';

const longestClose = 3000;

/** Starts reading a state directory in a worker, so that no read or analysis can hold up a key. */
export function openInWorker(entry: URL, flags: SourceFlags, stateDir?: string): Source {
	const closed = new Int32Array(new SharedArrayBuffer(4));
	// The SQLite binding reads a variable from the process's own environment.
	const worker = new Worker(entry, {workerData: {flags, stateDir, closed} satisfies WorkerData, env: SHARE_ENV});
	const waiting = new Map<number, {resolve: (result: never) => void; reject: (error: Error) => void}>();
	const unheard: News[] = [];
	let listener = (news: News): void => void unheard.push(news);
	let calls = 0;

	const onDeath = (cause: string) => {
		// A worker that has let go of everything was told to, or has said why itself.
		if (Atomics.exchange(closed, 0, 1) === 0)
			listener({error: {code: 'reader-died', message: `The thread that reads the store has died: ${cause}.`}});
	};
	worker.on('error', error => onDeath(messageOf(error).replace(/\.$/, '')));
	worker.on('exit', code => onDeath(`it exited with code ${code}`));
	worker.on('message', (message: FromWorker) => {
		if ('news' in message) return listener(message.news);
		const call = waiting.get(message.id);
		waiting.delete(message.id);
		if (message.error) call?.reject(errorFrom(message.error));
		else call?.resolve(message.result as never);
	});

	const post = (message: ToWorker) => worker.postMessage(message);
	const tell =
		(method: ToWorker['method']) =>
		(...args: unknown[]) =>
			post({method, args});
	const call =
		(method: ToWorker['method']) =>
		async (...args: unknown[]) =>
			new Promise<never>((resolve, reject) => {
				waiting.set(++calls, {resolve, reject});
				post({method, args, id: calls});
			});

	/** Ending a worker in the middle of a query can abort the process, so this waits for it to finish its step. */
	function close(): void {
		process.off('exit', close);
		post({method: 'close', args: []});
		Atomics.wait(closed, 0, 0, longestClose);
		void worker.terminate();
	}
	process.on('exit', close);

	return {
		listen(next) {
			listener = next;
			for (const news of unheard.splice(0)) next(news);
		},
		follow: tell('follow'),
		watch: tell('watch'),
		unwatch: tell('unwatch'),
		hold: tell('hold'),
		watchIncognito: tell('watchIncognito'),
		ask: call('ask'),
		preview: call('preview'),
		perform: call('perform'),
		interrupt: tell('interrupt'),
		moveDemo: call('moveDemo'),
		close,
	};
}
