import {finish} from '../util/task.js';
import {second} from '../util/units.js';
import {StateReader, type ReaderOptions} from './reader.js';
import type {Snapshot} from './snapshot.js';

const mostRereads = 5;
const rereadTime = second;

/** Reads everything once. The caller closes the reader when it has no more questions. */
export function readState(options: ReaderOptions, patience = 3 * second): StateReader {
	const reader = new StateReader(options, patience);
	finish(reader.rescan());
	// Rows come a page at a time, so a commit between two pages mixes two states. Read again until none falls between.
	const start = performance.now();
	for (let reread = 1; reread <= mostRereads; reread++) {
		reader.poll();
		if (!reader.needsRescan) break;
		const isLast = performance.now() - start > rereadTime;
		if (!isLast) reader.requestReread();
		finish(reader.rescan());
		if (isLast) break;
	}
	return reader;
}

/** Reads the whole directory for one use, which owes nothing to any earlier reading. */
export async function withFreshSnapshot<T>(
	options: ReaderOptions,
	use: (snapshot: Snapshot) => T,
): Promise<Awaited<T>> {
	const reader = readState(options);
	try {
		return await use(reader.snapshot());
	} finally {
		reader.close();
	}
}
