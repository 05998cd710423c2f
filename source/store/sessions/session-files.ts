import {lstatSync} from 'node:fs';
import path from 'node:path';
import type {StoredFile} from '../../model/cleanup/disk.js';
import {collect, type Task} from '../../util/task.js';
import {ifPresent, namesIn} from '../files/file-system.js';

/** The time in an archive's name, such as `<id>.jsonl.reset.2026-12-31T04-49-48.036Z`. */
export function archivedAtOf(name: string): number | undefined {
	const [, date, time] = /\.(?:reset|deleted|bak)\.(\d{4}-\d\d-\d\d)T(\d\d-\d\d-\d\d(?:\.\d+)?Z)/.exec(name) ?? [];
	return date && time ? Date.parse(`${date}T${time.replaceAll('-', ':')}`) || undefined : undefined;
}

/** The session id that a transcript, topic, trajectory or checkpoint file is named after. */
export const sessionIdIn = (name: string): string => name.replace(/(-topic-[^.]*)?\..*$/s, '');

const isMigrationOriginal = (name: string) => /\.migrated(\.\d+)?$|\.jsonl\.pre-doctor-.*\.bak$/.test(name);

function kindOf(name: string): StoredFile['kind'] {
	if (archivedAtOf(name) !== undefined) return 'archive';
	if (/^sessions\.json\..*tmp$/.test(name)) return 'temporary';
	return /\.jsonl$|\.trajectory-path\.json$/.test(name) ? 'transcript' : 'other';
}

type Classify = (name: string) => Pick<StoredFile, 'kind' | 'usedBy'>;

export function* filesIn(folder: string, classify: Classify): Task<StoredFile[]> {
	return yield* collect(namesIn(folder), name => {
		const stats = ifPresent(path.join(folder, name), file => lstatSync(file));
		if (!stats?.isFile() || isMigrationOriginal(name)) return undefined;
		return {name, bytes: stats.size, modifiedAt: stats.mtimeMs, archivedAt: archivedAtOf(name), ...classify(name)};
	});
}

/** The files that count towards the disk budget in an agent's `sessions` folder. */
export function* sessionFiles(
	folder: string,
	usersOf: (sessionId: string) => readonly string[],
	blob: Classify,
): Task<StoredFile[]> {
	const files = yield* filesIn(folder, name => {
		const kind = kindOf(name);
		return {kind, usedBy: kind === 'transcript' ? usersOf(sessionIdIn(name)) : []};
	});
	const blobs = path.join(folder, 'skills-prompts', 'sha256');
	for (const prefix of namesIn(blobs)) files.push(...(yield* filesIn(path.join(blobs, prefix), blob)));
	return files;
}

export const bytesOf = (files: readonly StoredFile[]): number => files.reduce((total, file) => total + file.bytes, 0);
