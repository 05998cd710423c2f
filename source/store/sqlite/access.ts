import type {Stats} from 'node:fs';
import {pathToFileURL} from 'node:url';
import {codeOf} from '../../util/failure.js';
import {fingerprintOf, realPath, statOf} from '../files/file-system.js';
import {unsteady} from '../files/steady-read.js';
import {connect, type Connection} from './driver.js';

/** A database's files at one moment. */
export type DatabaseFiles = {
	readonly file: string;
	readonly stats: Stats;
	readonly fingerprint: string;
	/** Its write-ahead log, if that holds anything. */
	readonly log?: Stats;
	/** A connection suits the files for as long as this stays the same. */
	readonly identity: string;
};

/** A connection, and the way to tell whether a reading through it saw one committed state. */
export type Access = {
	readonly connection: Connection;
	readonly identity: string;
	/** Throws `Unsteady` if the file changed under the reading. */
	readonly checked: <T>(read: () => T) => T;
};

/** A writer that opens, commits and closes has usually removed its log after this long. */
const briefWrite = 250;
/** File times move in ticks, so a second write this soon after the first could leave the fingerprint as it is. */
const clockTick = 10;

export function inspectDatabase(path: string): DatabaseFiles {
	const file = realPath(path);
	// The fingerprint comes first: with no log after it was taken, no checkpoint was under way.
	const fingerprint = fingerprintOf(file);
	const stats = statOf(file);
	if (!stats) throw new Error('the file was deleted or moved.');
	if (!stats.isFile()) throw new Error('it is not a regular file.');
	// SQLite deletes the log or journal of an empty database, so one is never opened.
	if (stats.size === 0) throw unsteady(new Error('the file is empty, so it was truncated or never finished.'));
	const found = statOf(`${file}-wal`);
	const log = found?.size ? found : undefined;
	return {file, stats, fingerprint, log, identity: `${fingerprint} ${log?.ino ?? 'no log'}`};
}

function open({file}: DatabaseFiles, parameters: string, lockWait = 0): Connection {
	const connection = connect(pathToFileURL(file).href + parameters, {
		readonly: true,
		fileMustExist: true,
		timeout: lockWait,
	});
	try {
		// Most pages are read once, and the system caches the file anyway.
		connection.pragma('cache_size = -1024');
		return connection;
	} catch (error) {
		connection.close();
		throw error;
	}
}

/** An error counts no more than an answer does if the file changed meanwhile. */
function provided<T>(isUnchanged: () => boolean, read: () => T): T {
	let result: T;
	try {
		result = read();
	} catch (error) {
		throw isUnchanged() ? error : unsteady();
	}
	if (!isUnchanged()) throw unsteady();
	return result;
}

/** SQLite's own protocol for a log, in which a reader never blocks a writer. */
function throughLog(files: DatabaseFiles, lockWait: number): Access {
	const user = process.geteuid?.() ?? files.stats.uid;
	if (user !== 0 && user !== files.stats.uid && !statOf(`${files.file}-shm`))
		throw new Error('reading its log would create a file that locks the owner out. Run clawloupe as its owner.');
	return {connection: open(files, '', lockWait), identity: files.identity, checked: read => read()};
}

/** A database in WAL mode with nothing in its log. Any other way to open it would create `-wal` and `-shm` files. */
function atRest(files: DatabaseFiles): Access {
	const isUnchanged = () => fingerprintOf(files.file) === files.fingerprint;
	return {
		connection: open(files, '?immutable=1'),
		identity: files.identity,
		checked: read => provided(isUnchanged, read),
	};
}

/**
 * A database with a rollback journal, where a reader's lock would hold up a commit. With no locks SQLite still refuses
 * to read beside a live journal, and still notices the file's change counter.
 */
function withoutLocks(files: DatabaseFiles): Access {
	const connection = open(files, '?nolock=1');
	try {
		const version = connection.prepare('PRAGMA data_version').pluck();
		const opened = version.get();
		const isUnchanged = () => fingerprintOf(files.file) === files.fingerprint && version.get() === opened;
		return {connection, identity: files.identity, checked: read => provided(isUnchanged, read)};
	} catch (error) {
		connection.close();
		throw error;
	}
}

/** For a writer that leaves no gap long enough. Locks do not cross every mount, so the file is still checked. */
function withLocks(files: DatabaseFiles, lockWait: number): Access {
	const connection = open(files, '', lockWait);
	const checked = connection.transaction((read: () => unknown) => {
		connection.pragma('schema_version');
		const locked = fingerprintOf(files.file);
		return provided(() => fingerprintOf(files.file) === locked, read);
	});
	return {connection, identity: files.identity, checked: <T>(read: () => T) => checked(read) as T};
}

const isWithin = (limit: number, at: number) => Math.abs(Date.now() - at) < limit;

/** Opens the files in the way that disturbs their owner least. `waited` is how long this reading has been tried. */
export function openDatabase(files: DatabaseFiles, waited: number, patience: number): Access {
	const canWait = waited < Math.min(briefWrite, patience / 2);
	if (files.log) {
		// A writer cannot remove its log while a reader has it open.
		if (canWait && isWithin(briefWrite, files.log.birthtimeMs)) throw unsteady();
		return throughLog(files, patience);
	}
	try {
		const access = withoutLocks(files);
		if (canWait) return access;
		access.connection.close();
	} catch (error) {
		// WAL mode needs locks, so this is how SQLite says that the file is in it.
		if (codeOf(error) === 'SQLITE_CANTOPEN') {
			if (canWait && isWithin(clockTick, files.stats.ctimeMs)) throw unsteady();
			return atRest(files);
		}
		if (canWait || codeOf(error) !== 'SQLITE_READONLY_ROLLBACK') throw error;
	}
	return withLocks(files, patience);
}
