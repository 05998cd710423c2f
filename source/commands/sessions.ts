import {filterSessions} from '../analysis/filter.js';
import {wholeNumber} from '../cli/flags.js';
import {printNote} from '../cli/output.js';
import type {Session} from '../model/session.js';
import {dim} from '../terminal/line.js';
import {printedTable, type Column} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {minute} from '../util/units.js';
import {sessionColumns} from '../wording/session.js';
import type {Command} from './command.js';
import {sessionFields} from './json-fields.js';

const label: Column<Session> = {title: 'LABEL', cell: session => [dim(session.label ?? '')]};

export const runSessions: Command = ({snapshot, clock, input, flags}) => {
	const since = flags.active === undefined ? -Infinity : clock.now - wholeNumber('--active', flags.active, 1) * minute;
	const active = snapshot.sessions.filter(session => (session.updatedAt ?? 0) >= since);
	const {sessions, corrections, error} = filterSessions(snapshot, active, input.join(' '), clock.now);
	if (error) throw usageError(`${error}.`);
	for (const [typed, used] of corrections) printNote(`nothing matches "${typed}"; showing "${used}".`);
	const emptiness =
		snapshot.sessions.length > 0
			? 'No session matches.'
			: `No sessions are stored in ${snapshot.location.stateDir} yet.`;
	return {
		json() {
			const {log} = snapshot.shared;
			const versions = new Map(snapshot.stores.map(({agentId}) => [agentId, log?.stateVersions(agentId)]));
			const versionOf = ({agentId, key}: Session) => log && (versions.get(agentId)?.get(key) ?? 0);
			return {sessions: sessions.map(session => sessionFields(snapshot, session, clock.now, versionOf(session)))};
		},
		text: () => [
			{
				lines:
					sessions.length > 0
						? printedTable([...sessionColumns(snapshot, clock, false), label], sessions)
						: snapshot.problems.length > 0
							? []
							: [[dim(emptiness)]],
			},
		],
	};
};
