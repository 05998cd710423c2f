import {originOf, watchesOf} from '../analysis/watchers.js';
import {whyNoLog} from '../text/events.js';
import {dim} from '../text/line.js';
import {printedTable} from '../text/table.js';
import {watchColumns} from '../text/watchers.js';
import type {Command} from './command.js';
import {watchFields} from './fields.js';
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
