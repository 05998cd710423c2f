import {setImmediate as nextTurn} from 'node:timers/promises';
import type {Task} from '../util/task.js';

const sliceMilliseconds = 2;

export type Sliced<T> = {readonly value: T; readonly cost: number};

/** Runs a task in short slices with the event loop free between them. Once cancelled, it gives nothing. */
export async function runSliced<T>(task: Task<T>, isCancelled = () => false): Promise<Sliced<T> | undefined> {
	let cost = 0;
	for (;;) {
		await nextTurn();
		if (isCancelled()) return undefined;
		const start = performance.now();
		let step = task.next();
		while (!step.done && performance.now() - start < sliceMilliseconds) step = task.next();
		cost += performance.now() - start;
		if (step.done) return {value: step.value, cost};
	}
}

export async function runToEnd<T>(task: Task<T>): Promise<T> {
	return ((await runSliced(task)) as Sliced<T>).value;
}
