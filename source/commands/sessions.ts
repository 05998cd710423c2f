import type {SessionRow} from '../questions/sessions.js';
import {dim} from '../terminal/line.js';
import {printNote} from '../terminal/output.js';
import {printedTable, type Column} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {minute} from '../util/units.js';
import {wholeNumber} from '../util/whole-number.js';
import {sessionColumns} from '../wording/session.js';
import type {Command} from './command.js';
import {sessionFields} from './json-fields.js';

const label: Column<SessionRow> = {title: 'LABEL', cell: ({session}) => [dim(session.label ?? '')]};

export const runSessions: Command = ({ask, input, flags, overview: {clock, stateDir, hasSessions, problems}}) => {
	const updatedSince = flags.active ? clock.now - wholeNumber('--active', flags.active, 1) * minute : undefined;
	const {rows, corrections, error} = ask('sessions', {filter: input.join(' '), updatedSince, withVersions: flags.json});
	if (error) throw usageError(`${error}.`);
	for (const [typed, used] of corrections) printNote(`nothing matches "${typed}"; showing "${used}".`);
	const emptiness =
		problems.length > 0
			? []
			: [[dim(hasSessions ? 'No session matches.' : `No sessions are stored in ${stateDir} yet.`)]];
	return {
		json: () => ({sessions: rows.map(sessionFields)}),
		text: () => [{lines: rows.length > 0 ? printedTable([...sessionColumns(clock, false), label], rows) : emptiness}],
	};
};
