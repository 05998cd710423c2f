import type {MessageRow} from '../questions/messages.js';
import {dim} from '../terminal/line.js';
import {printJson, printNote} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {parsePast} from '../util/moment.js';
import {hour} from '../util/units.js';
import {messageColumns, recordInWords} from '../wording/messages.js';
import type {Command, Invocation} from './command.js';
import {messageFields} from './json-fields.js';

/** A message's fate can still change for this long. */
const watchedFor = hour;

/** Prints a message when it arrives, and again whenever its fate changes. */
async function printNewMessages(
	{ask, follow, flags, overview}: Invocation,
	filter: string,
	since?: number,
): Promise<never> {
	const {now} = overview.clock;
	const showsText = flags.content;
	const known = ask('messagesSince', {filter, since: now - watchedFor}).filter(({at}) => at < (since ?? Infinity));
	let printed = new Map(known.map(({id, fate}) => [id, fate]));
	const print = (rows: readonly MessageRow[]) => {
		for (const row of rows) if (printed.get(row.id) !== row.fate) printJson(messageFields(row), 0);
		printed = new Map(rows.map(({id, fate}) => [id, fate]));
	};
	print(ask('messagesSince', {filter, showsText, since: Math.min(since ?? now, now - watchedFor)}));
	const following = follow(askNow => {
		const {clock, complete} = askNow('overview', {});
		if (complete) print(askNow('messagesSince', {filter, showsText, since: clock.now - watchedFor}));
	});
	printNote(`following ${overview.stateDir}. Ctrl+C stops.`);
	return following;
}

export const runMessages: Command = async invocation => {
	const {ask, input, flags} = invocation;
	const {clock} = invocation.overview;
	const filter = input.join(' ');
	const since = flags.since ? parsePast(flags.since)(clock.now, clock.zone) : undefined;
	if (flags.follow) return printNewMessages(invocation, filter, since);
	const rows = ask('messagesSince', {filter, since, showsText: flags.content});
	const recordedSince = ask('recordedSince', {});
	const none = rows.length === 0 && recordedSince !== undefined ? 'No message matches. ' : '';
	return {
		json: () => ({recordedSince: recordedSince ?? null, messages: rows.map(messageFields)}),
		text: () => [
			{lines: rows.length > 0 ? printedTable(messageColumns(clock, flags.content === true), rows) : []},
			{lines: [[dim(none + recordInWords(recordedSince, clock))]]},
		],
	};
};
