import {unreadableConfig, type Config} from '../config/config.js';
import type {Problem} from '../model/problem.js';
import {attempt, codeOf, Failure, messageOf} from '../util/failure.js';

const asOwner = 'Run clawloupe as the user that runs the gateway.';

const causes: ReadonlyArray<readonly [code: RegExp, cause: string]> = [
	[/^SQLITE_NOTADB/, 'it is not a SQLite database. Restore it from a backup, or run "openclaw doctor".'],
	[
		/^SQLITE_(CORRUPT|IOERR_SHORT_READ)/,
		'the database is truncated or corrupt. Restore it from a backup, or run "openclaw doctor".',
	],
	[
		/^SQLITE_READONLY_ROLLBACK/,
		'a write to it was cut off. Start the gateway, which undoes that write. Keep the -journal file beside it.',
	],
	[/^ELOOP/, 'it is a link that is not followed, or links that lead round in a loop. Put the file itself there.'],
	[/^SQLITE_(BUSY|LOCKED|PROTOCOL)/, 'another process has the database locked. Try again when it is done.'],
	[/^(SQLITE_(CANTOPEN|READONLY|PERM)|EACCES|EPERM)/, `permission denied. ${asOwner}`],
];

const isSchemaError = (error: unknown) => /^no such (table|column)/.test(messageOf(error));

/** The cause of a read error, with the next step. */
export function causeOf(error: unknown, table?: string): string {
	const message = messageOf(error);
	if (isSchemaError(error)) {
		const place = table && !message.includes(table) ? `, when reading ${table}` : '';
		return `its schema is not one that clawloupe knows (${message}${place}). If OpenClaw is newer, update clawloupe.`;
	}
	return causes.find(([code]) => code.test(codeOf(error) ?? ''))?.[1] ?? message;
}

export const unreadable = (file: string, error: unknown, table?: string): Failure =>
	error instanceof Failure
		? error
		: new Failure('store-unreadable', `Cannot read ${file}: ${causeOf(error, table)}`, 2, {cause: error});

/** Gives the failure of a table whose columns have changed, which says nothing about the other tables. */
export function fromTable<T>(read: () => T): T | Failure {
	const result = attempt(read);
	if (result instanceof Failure && !isSchemaError(result.cause)) throw result;
	return result;
}

export function storeProblem(file: string, error: unknown, agentId?: string): Problem {
	const failure = unreadable(file, error);
	// A failure of another kind, such as a missing binding, is not about this store and stops the program.
	if (failure.code !== 'store-unreadable') throw failure;
	return {code: 'store-unreadable', agentId, path: file, message: failure.message};
}

export function configProblem({source}: Config): Problem | undefined {
	const [path = ''] = source.paths;
	return source.isUnreadable ? {code: 'config-unreadable', path, message: unreadableConfig(source).message} : undefined;
}
