/** Work over every session. It yields between steps, so that the worker can answer short questions meanwhile. */
export type Task<T> = Generator<void, T, void>;

const itemsPerStep = 128;

export function finish<T>(task: Task<T>): T {
	for (;;) {
		const step = task.next();
		if (step.done) return step.value;
	}
}

export function* each<T>(items: Iterable<T>, visit: (item: T) => void): Task<void> {
	let visited = 0;
	for (const item of items) {
		visit(item);
		if (++visited % itemsPerStep === 0) yield;
	}
}

/** Maps the items, leaving out those that map to `undefined`. */
export function* collect<T, R>(items: Iterable<T>, pick: (item: T) => R | undefined): Task<R[]> {
	const picked: R[] = [];
	yield* each(items, item => {
		const result = pick(item);
		if (result !== undefined) picked.push(result);
	});
	return picked;
}
