import {originOf, watchesOf} from '../analysis/watchers.js';
import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {whyNoLog} from '../wording/events.js';
import {watchColumns} from '../wording/watchers.js';
import type {Command} from './command.js';
import {watchFields} from './json-fields.js';
import {logOf} from './signal-log.js';

export const runWatchers: Command = ({snapshot}) => {
	const watches = logOf(snapshot) ? watchesOf(snapshot) : [];
	return {
		json: () => ({cursors: watches.map(watch => ({...watchFields(watch), origin: originOf(snapshot, watch.cursor)}))}),
		text: () => [
			{
				lines:
					watches.length > 0
						? printedTable(Object.values(watchColumns), watches)
						: [[dim(whyNoLog(snapshot) ?? 'No session watches another.')]],
			},
		],
	};
};
