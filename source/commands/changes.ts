import type {SignalEvent} from '../model/signals/events.js';
import {field} from '../terminal/flow.js';
import {dim, warn} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {asRecord} from '../util/values.js';
import {wholeNumber} from '../util/whole-number.js';
import {eventColumns} from '../wording/events.js';
import type {Command} from './command.js';
import {keyMeant} from './named-session.js';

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

export const runChanges: Command = invocation => {
	const {
		ask,
		overview: {clock, whyNoLog},
		flags,
	} = invocation;
	if (flags.since === undefined) throw usageError('changes needs --since N. Use 0 for everything that is retained.');
	const since = wholeNumber('--since', flags.since);
	const changes = ask('changes', {key: keyMeant(invocation), since});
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
						? printedTable(
								eventColumns(clock),
								ask('namesOf', {events: events.map(event => ({...event, source: 'stored' as const}))}),
							)
						: [[dim(whyNoLog ?? `No events above ${since}.`)]],
			},
		],
	};
};
