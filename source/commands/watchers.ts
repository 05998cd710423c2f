import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {watchColumns} from '../wording/watchers.js';
import type {Command} from './command.js';
import {watchFields} from './json-fields.js';

export const runWatchers: Command = ({ask, overview: {whyNoLog = 'No session watches another.'}}) => {
	const {rows} = ask('watches', {});
	return {
		json: () => ({cursors: rows.map(watch => ({...watchFields(watch), origin: watch.origin}))}),
		text: () => [{lines: rows.length > 0 ? printedTable(Object.values(watchColumns), rows) : [[dim(whyNoLog)]]}],
	};
};
