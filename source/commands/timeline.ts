import {requireSession} from '../analysis/lookup.js';
import {timelineBackwards, withTextUpTo, type TimelineEntry} from '../analysis/timeline.js';
import {wholeNumber} from '../cli/flags.js';
import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {timelineColumns, whyNoEntries} from '../wording/timeline.js';
import type {Command} from './command.js';
import {withNulls} from './json-fields.js';
import {resolveKey} from './resolve-key.js';

function entryFields(entry: TimelineEntry) {
	if (entry.source === 'signal') return entry;
	const {at, source, kind, role, sender, tool, reason, failed = false, tokensBefore, text} = entry;
	const from = sender && withNulls({channel: sender.channel, id: sender.id, name: sender.name});
	return {...withNulls({at, source, kind, role, sender: from, tool, reason, failed, tokensBefore}), text};
}

export const runTimeline: Command = ({snapshot, clock, flags, input: [typed = '']}) => {
	const {key, agentId} = resolveKey(snapshot, typed);
	const limit = flags.limit ? wholeNumber('--limit', flags.limit, 1) : Infinity;
	const showsText = flags.content === true;
	const entries: TimelineEntry[] = [];
	for (const entry of timelineBackwards(snapshot, agentId, key)) {
		if (entries.push(withTextUpTo(entry, showsText ? Infinity : 0)) === limit) break;
	}
	if (entries.length === 0) requireSession(snapshot, key);
	entries.reverse();
	return {
		json: () => ({agentId, key, entries: entries.map(entryFields)}),
		text: () => [
			{
				lines:
					entries.length > 0
						? printedTable(timelineColumns(clock, showsText), entries)
						: [[dim(whyNoEntries(snapshot, agentId))]],
			},
		],
	};
};
