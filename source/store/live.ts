import {watch, type FSWatcher} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Connection} from '../model/connection.js';
import type {Observation} from '../model/observe.js';
import {runSliced} from '../util/slices.js';
import {statOf} from './files/file-system.js';
import {StateReader, type ReaderOptions} from './reader.js';
import type {Snapshot} from './snapshot.js';

export type Listener = {readonly onSnapshot: (snapshot: Snapshot) => void; readonly onError: (error: unknown) => void};

const patience = 200;
const idleInterval = 1000;
/** With many agents, a look at every store is made rarer, so that it takes little of the time. */
const foldersPerInterval = 30;
const busyInterval = 30;
/** A file event comes before its commit is visible, so polls follow it at widening intervals for a while. */
const busyFor = 300;
/** Once a poll has seen the commit, the next is only for another that was under way at the same time. */
const afterCommit = 120;
const loadingInterval = 400;
const longestRest = 5000;
/** How often to look for the changes that give no cheap sign. */
const rereadInterval = 15_000;
const longestRereadInterval = 60_000;

/** Follows a state directory. File events only wake it; the databases themselves say whether anything changed. */
export class LiveState {
	readonly #reader: StateReader;
	readonly #watchers = new Map<string, FSWatcher>();
	/** The folders that have had file events lately. */
	readonly #woken = new Set<string>();
	readonly #stop = new AbortController();
	#listener?: Listener;
	#published: Snapshot;
	#timer?: NodeJS.Timeout;
	#pollAt = 0;
	#fullPollAt = 0;
	#folderCount = 0;
	#notBefore = 0;
	#wokenAt = -Infinity;
	#rereadAt = performance.now() + rereadInterval;
	#isRescanning = false;

	constructor(options: ReaderOptions) {
		this.#reader = new StateReader({...options, follows: true}, patience);
		this.#published = this.#reader.snapshot();
	}

	get snapshot(): Snapshot {
		return this.#published;
	}

	start(listener: Listener): void {
		this.#listener = listener;
		this.#schedule(0);
	}

	get isStopped(): boolean {
		return this.#stop.signal.aborted;
	}

	observe(observations: readonly Observation[], isHistory: boolean): void {
		if (observations.length === 0) return;
		this.#reader.observe(observations, isHistory);
		this.#publish();
	}

	setConnection(connection: Connection): void {
		if (this.isStopped) return;
		this.#reader.setConnection(connection);
		this.#publish();
	}

	/** Looks again soon, for a caller that knows something was written. */
	wake(folder?: string): void {
		if (folder) this.#woken.add(folder);
		else this.#fullPollAt = 0;
		const now = performance.now();
		this.#wokenAt = now;
		const delay = Math.max(1, this.#notBefore - now);
		// One commit is many events, and the first has set the timer.
		if (now + delay + 1 < this.#pollAt) this.#schedule(delay);
	}

	stop(): void {
		this.#stop.abort();
		clearTimeout(this.#timer);
		for (const watcher of this.#watchers.values()) watcher.close();
		this.#reader.close();
	}

	#onFileEvent(folder: string, file: string | null): void {
		if (file?.includes('.jsonl')) this.#reader.noticeFile(folder, file);
		this.wake(folder);
	}

	#schedule(delay: number): void {
		if (this.#stop.signal.aborted) return;
		clearTimeout(this.#timer);
		this.#pollAt = performance.now() + delay;
		this.#timer = setTimeout(() => {
			try {
				this.#poll();
			} catch (error) {
				this.#listener?.onError(error);
			}
		}, delay);
	}

	#poll(): void {
		const start = performance.now();
		const {commits} = this.#reader;
		const isFull = start >= this.#fullPollAt || this.#woken.size === 0;
		this.#reader.poll(isFull ? undefined : this.#woken);
		if (start >= this.#rereadAt) {
			this.#rereadAt = start + rereadInterval;
			this.#reader.requestReread();
		}
		if (isFull || this.#reader.folders.length !== this.#folderCount) this.#watchFolders();
		this.#publish();
		if (this.#reader.needsRescan && !this.#isRescanning)
			this.#rescan().catch((error: unknown) => this.#listener?.onError(error));
		const now = performance.now();
		// Under a burst, resting as long as the work took leaves room for questions.
		const rest = Math.max(busyInterval, now - start);
		this.#notBefore = now + rest;
		if (isFull)
			this.#fullPollAt =
				now + Math.min(rereadInterval, Math.ceil(this.#folderCount / foldersPerInterval) * idleInterval);
		const sinceEvent = now - this.#wokenAt;
		if (sinceEvent >= busyFor) this.#woken.clear();
		const wait = this.#reader.commits > commits ? afterCommit : 3 * sinceEvent;
		this.#schedule(sinceEvent < busyFor ? Math.max(rest, wait) : this.#fullPollAt - now);
	}

	async #rescan(): Promise<void> {
		this.#isRescanning = true;
		const {signal} = this.#stop;
		let {sessions} = this.#published;
		let fruitless = 0;
		while (this.#reader.needsRescan && !signal.aborted) {
			const isLoading = !this.#published.complete;
			const isReread = this.#reader.isRereadDue;
			const progress = setInterval(() => this.#publish(), loadingInterval);
			const rescan = await runSliced(this.#reader.rescan(), () => signal.aborted).finally(() =>
				clearInterval(progress),
			);
			if (!rescan) return;
			this.#publish();
			// Commits to tables that are not read set off rescans too, so each that finds nothing doubles the rest.
			fruitless = this.#published.sessions === sessions ? fruitless + 1 : 0;
			sessions = this.#published.sessions;
			// Looking in vain should take no more than a hundredth of the time.
			const vainFor = fruitless > 0 && !isLoading ? Math.min(100 * rescan.cost, longestRereadInterval) : 0;
			if (isReread) this.#rereadAt = Math.max(this.#rereadAt, performance.now() + vainFor);
			const rest = 3 * rescan.cost;
			if (!isLoading)
				await sleep(Math.max(rest, Math.min(longestRest, rest * 2 ** fruitless)), undefined, {ref: false});
		}
		this.#isRescanning = false;
	}

	#publish(): void {
		const snapshot = this.#reader.snapshot();
		if (snapshot === this.#published) return;
		this.#published = snapshot;
		this.#listener?.onSnapshot(snapshot);
	}

	/** Watchers are kept by inode, because one does not follow a folder that is replaced. */
	#watchFolders(): void {
		const wanted = new Set<string>();
		const {folders} = this.#reader;
		this.#folderCount = folders.length;
		for (const folder of folders) {
			try {
				const stats = statOf(folder);
				if (!stats) continue;
				const name = `${stats.ino} ${stats.birthtimeMs} ${folder}`;
				wanted.add(name);
				if (!this.#watchers.has(name))
					this.#watchers.set(
						name,
						watch(folder, (_, file) => this.#onFileEvent(folder, file)).on('error', () => this.wake()),
					);
			} catch {
				// The idle poll still covers a folder that cannot be watched.
			}
		}
		for (const [name, watcher] of this.#watchers) {
			if (!wanted.has(name) && this.#watchers.delete(name)) watcher.close();
		}
	}
}
