import {lstatSync, readdirSync, realpathSync, statSync, type Stats} from 'node:fs';
import path from 'node:path';
import {codeOf, messageOf} from '../../util/failure.js';
import {unreadable} from '../problems.js';

const isAbsence = (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** Runs an operation on a file, with `undefined` if that is not there. Any other error becomes a failure that names it. */
export function ifPresent<T>(file: string, operation: (file: string) => T): T | undefined {
	try {
		return operation(file);
	} catch (error) {
		if (isAbsence(error)) return undefined;
		throw unreadable(file, error);
	}
}

export const statOf = (file: string): Stats | undefined =>
	ifPresent(file, () => statSync(file, {throwIfNoEntry: false}));

export const namesIn = (folder: string): string[] =>
	(statOf(folder)?.isDirectory() && ifPresent(folder, () => readdirSync(folder).sort())) || [];

/** Changes whenever the file is written, replaced, removed or given other permissions. */
export function fingerprintOf(file: string): string {
	try {
		const stats = statOf(file);
		return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
	} catch (error) {
		return messageOf(error);
	}
}

/** The path with links resolved, as far as it exists. */
export function realPath(file: string): string {
	try {
		return realpathSync.native(file);
	} catch {
		const parent = path.dirname(file);
		return parent === file ? file : path.join(realPath(parent), path.basename(file));
	}
}

/** Throws if the file is missing because a link on its path leads nowhere, as when a volume is not mounted. */
export function refuseBrokenLink(file: string): void {
	if (statOf(file)) return;
	if (ifPresent(file, () => lstatSync(file, {throwIfNoEntry: false}))?.isSymbolicLink())
		throw new Error(`${file} is a link to something that is not there. Mount or restore its target.`);
	refuseBrokenLink(path.dirname(file));
}

/** For what comes and goes, or is closed to this user: either way there is nothing to learn from it. */
export function quietly<T>(read: () => T): T | undefined {
	try {
		return read();
	} catch {
		return undefined;
	}
}

/** Known not to be there, which a path that is closed to this user is not. */
export const isMissing = (file: string): boolean => quietly(() => statOf(file) === undefined) ?? false;
