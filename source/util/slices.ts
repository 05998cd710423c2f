import {setImmediate as nextTurn} from 'node:timers/promises';
import type {Task} from './task.js';

const sliceMilliseconds = 3;

export type Sliced<T> = {readonly value: T; readonly cost: number};

/** Runs a task in short slices with the event loop free between them. Once cancelled, it gives nothing. */
export async function runSliced<T>(task: Task<T>, isCancelled: () => boolean): Promise<Sliced<T> | undefined> {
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
