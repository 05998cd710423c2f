import {sortOrders} from '../analysis/sort.js';
import {dim} from '../terminal/line.js';
import {printNote} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {minute} from '../util/units.js';
import {fold} from '../util/values.js';
import {wholeNumber} from '../util/whole-number.js';
import {sessionColumns} from '../wording/session-columns.js';
import type {Command} from './command.js';
import {sessionFields} from './json-fields.js';

export const runSessions: Command = ({ask, input, flags, overview: {clock, stateDir, hasSessions, problems}}) => {
	const updatedSince = flags.active ? clock.now - wholeNumber('--active', flags.active, 1) * minute : undefined;
	const sort = sortOrders.find(order => order === fold(flags.sort ?? 'updated'));
	if (!sort) throw usageError(`--sort takes one of: ${sortOrders.join(', ')}.`);
	const {rows, corrections, error, statusFault, gaps} = ask('sessions', {
		filter: input.join(' '),
		sort,
		updatedSince,
		withVersions: flags.json,
	});
	if (error) throw usageError(error);
	for (const [typed, used] of corrections) printNote(`nothing matches "${typed}"; showing "${used}".`);
	if (statusFault && !flags.json) printNote(`the statuses are those of the rows alone. ${statusFault}`);
	const emptiness =
		problems.length > 0
			? []
			: [[dim(hasSessions ? 'No session matches.' : `No sessions are stored in ${stateDir} yet.`)]];
	const all = sessionColumns(clock, {sort, hasUsage: rows[0]?.usage !== undefined});
	// A name can have spaces, so for a script the key is the first word of its line and the name comes last.
	const columns = process.stdout.isTTY ? all : [...all.slice(1), ...all.slice(0, 1)];
	return {
		gaps,
		json: () => ({sessions: rows.map(sessionFields)}),
		text: () => [{lines: rows.length > 0 ? printedTable(columns, rows) : emptiness}],
	};
};
