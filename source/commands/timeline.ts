import type {TimelineEntry} from '../analysis/timeline.js';
import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {wholeNumber} from '../util/whole-number.js';
import {arrivalOf, timelineColumns, whyNoEntries} from '../wording/timeline.js';
import type {Command} from './command.js';
import {withNulls} from './json-fields.js';
import {keyMeant} from './named-session.js';

function entryFields(entry: TimelineEntry) {
	if (entry.source === 'signal') return entry;
	const {at, source, kind, role, sender, tool, reason, failed = false, tokensBefore, text} = entry;
	const from = sender && withNulls({channel: sender.channel, id: sender.id, name: sender.name});
	const {error, isUndelivered: undelivered = false, fitsNoPolicy = false} = entry;
	const marks = {error, undelivered, fitsNoPolicy, arrivedAt: arrivalOf(entry)};
	return {...withNulls({at, source, kind, role, sender: from, tool, reason, failed, tokensBefore, ...marks}), text};
}

export const runTimeline: Command = invocation => {
	const {
		ask,
		overview: {clock, problems},
		flags,
	} = invocation;
	const limit = flags.limit ? wholeNumber('--limit', flags.limit, 1) : Infinity;
	const showsText = flags.content === true;
	const {agentId, key, entries, gaps} = ask('timelineEntries', {key: keyMeant(invocation), showsText, limit});
	return {
		gaps,
		json: () => ({agentId, key, entries: entries.map(entryFields)}),
		text: () => [
			{
				lines:
					entries.length > 0
						? printedTable(timelineColumns(clock, showsText), entries)
						: [[dim(whyNoEntries(problems, agentId))]],
			},
		],
	};
};
