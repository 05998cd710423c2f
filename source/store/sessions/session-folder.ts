import path from 'node:path';
import type {TranscriptEntry} from '../../model/transcript.js';
import {Input} from '../../util/inputs.js';
import {each, type Task} from '../../util/task.js';
import {groupBy} from '../../util/values.js';
import {fingerprintOf, namesIn, quietly, statOf} from '../files/file-system.js';
import {readJsonl} from '../files/jsonl.js';
import {sessionIdIn} from './session-files.js';

/** What 2026.7 renamed at a reset or a delete. Later releases add a hash, and keep that transcript in the database. */
const isArchive = (name: string) => /\.jsonl\.(reset|deleted)\.[\d.TZ-]+$/.test(name) && !name.includes('.trajectory');

/** Follows the files in an agent's `sessions` folder, each by its path within it. */
export class SessionFolder {
	readonly sizes = new Input<Record<string, number>>(true);
	/** When each file last changed in another way than by growing. */
	readonly rewritten = new Input<Record<string, number>>();
	/** The names of the archived transcripts, by session id. */
	readonly archives = new Input<Record<string, readonly string[] | undefined>>();
	readonly #changedAt = new Map<string, number>();
	#listedAs = '';

	constructor(readonly path: string) {}

	/** Comes before a live read of a file. */
	track(name: string): void {
		this.rewritten.requireUnchanged(name);
		this.sizes.track(name);
	}

	/** A transcript file, newest first. `knownAt` dates the entries that have no time of their own. */
	read(name: string, knownAt: number): Iterable<TranscriptEntry> {
		this.track(name);
		return readJsonl(path.join(this.path, name), knownAt, this.sizes.limit(name));
	}

	/** Lists the archives again if a file has come or gone. */
	poll(): void {
		const fingerprint = fingerprintOf(this.path);
		if (fingerprint === this.#listedAs) return;
		const byId = groupBy(namesIn(this.path).filter(isArchive), sessionIdIn);
		for (const id of this.archives.latest.keys()) if (!byId.has(id)) this.archives.delete(id);
		this.archives.update(Object.fromEntries(byId));
		this.#listedAs = fingerprint;
	}

	/** Looks at one file, which may have changed. */
	notice(name: string): void {
		const stats = quietly(() => statOf(path.join(this.path, name)));
		if (!stats) {
			if (this.#changedAt.delete(name)) for (const input of [this.sizes, this.rewritten]) input.delete(name);
			return;
		}
		const size = this.sizes.latest.get(name) ?? Infinity;
		if (stats.size <= size && stats.ctimeMs !== this.#changedAt.get(name)) this.rewritten.set(name, stats.ctimeMs);
		this.sizes.set(name, stats.size);
		this.#changedAt.set(name, stats.ctimeMs);
	}

	*noticeAll(): Task<void> {
		const namesUnder = (folder: string) =>
			(quietly(() => namesIn(path.join(this.path, folder))) ?? []).map(name => path.join(folder, name));
		yield* each(new Set([...this.#changedAt.keys(), ...namesUnder(''), ...namesUnder('cold')]), name =>
			this.notice(name),
		);
	}
}
