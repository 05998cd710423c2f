import {mergeStream} from '../analysis/stream.js';
import {wholeNumber} from '../cli/flags.js';
import {changesSince, type SignalEvent} from '../model/signals/events.js';
import {field} from '../terminal/flow.js';
import {dim, warn} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {asRecord} from '../util/values.js';
import {eventColumns, whyNoLog} from '../wording/events.js';
import type {Command} from './command.js';
import {resolveKey} from './resolve-key.js';
import {logOf} from './signal-log.js';

/** An event as `session_status` shows it: unset fields are left out, and so is most of the payload. */
function asToolShows({sequence, kind, actorType, occurredAt, summary, actorId, runId, payload}: SignalEvent) {
	const shown = Object.entries(asRecord(payload)).filter(([name]) => ['outcome', 'channel', 'turns'].includes(name));
	const optional = {
		actorId: actorId ?? undefined,
		runId: runId ?? undefined,
		payload: shown.length > 0 ? Object.fromEntries(shown) : undefined,
	};
	return {sequence, kind, actorType, occurredAt, summary, ...optional};
}

export const runChanges: Command = ({snapshot, clock, flags, input: [typed = '']}) => {
	if (flags.since === undefined) throw usageError('changes needs --since N. Use 0 for everything that is retained.');
	const since = wholeNumber('--since', flags.since);
	const log = logOf(snapshot);
	const {key, agentId} = resolveKey(snapshot, typed);
	const changes = changesSince(
		since,
		log?.head(key, agentId),
		(sequence, limit) => log?.after(sequence, limit, {key, agentId}) ?? [],
	);
	const {events, stateVersion, historyGap, truncated, earliestAvailableSequence} = changes;
	return {
		json: () => ({...changes, events: events.map(asToolShows)}),
		text: () => [
			{
				prose: [
					field('Version', String(stateVersion)),
					...(historyGap
						? [
								field(
									'Gap',
									warn(`events above ${since} were pruned; the earliest left is ${earliestAvailableSequence}`),
								),
							]
						: []),
					...(truncated ? [field('More', `continue with --since ${events.at(-1)?.sequence ?? since}`)] : []),
				],
			},
			{
				lines:
					events.length > 0
						? printedTable(eventColumns(clock), mergeStream(events, []))
						: [[dim(whyNoLog(snapshot) ?? `No events above ${since}.`)]],
			},
		],
	};
};
