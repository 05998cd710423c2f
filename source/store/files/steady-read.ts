import {quietly, statOf} from './file-system.js';

/** A reading that a write in progress could explain. `cause` is the verdict if nothing turns out to be writing. */
export class Unsteady extends Error {}

/** A file that has not changed for this long is not being written. */
const quietTime = 1000;
const retryInterval = 2;
const companions = ['', '-wal', '-journal'];

/** Timed by our own clock, because a mounted file's times come from another one. */
const lastChanges = new Map<string, {readonly fingerprint: string; readonly at: number}>();

function isQuiet(file: string): boolean {
	// Not the change time: as root, SQLite sets the owner of each log or journal that it opens.
	const fingerprint = companions
		.map(suffix => quietly(() => statOf(file + suffix)))
		.map(stats => [stats?.ino, stats?.size, stats?.mtimeMs])
		.join();
	const last = lastChanges.get(file);
	if (last?.fingerprint === fingerprint) return performance.now() - last.at >= quietTime;
	lastChanges.set(file, {fingerprint, at: performance.now()});
	return false;
}

/** Tries again for as long as a writer may be the cause of a bad reading, up to `patience` milliseconds. */
export function readSteadily<T>(file: string, patience: number, attempt: (waited: number) => T): T {
	const start = performance.now();
	for (let waited = 0; ; waited = performance.now() - start) {
		try {
			return attempt(waited);
		} catch (error) {
			if (!(error instanceof Unsteady)) throw error;
			if (isQuiet(file) && error.cause) throw error.cause as Error;
			if (waited >= patience) {
				throw new Error(
					'it seems to be in the middle of a write. Try again. If this lasts, stop the gateway and look again.',
					{cause: error},
				);
			}
			Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryInterval);
		}
	}
}

export const unsteady = (verdict?: unknown): Unsteady => new Unsteady('unsteady', {cause: verdict});
