import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {noRuns, runColumns} from '../wording/runs.js';
import type {Command} from './command.js';
import {withNulls} from './json-fields.js';

export const runRuns: Command = ({ask, input, overview: {clock}}) => {
	const filter = input.join(' ');
	return {
		json() {
			const nodes = ask('runs', {filter});
			return {
				runs: nodes.flatMap(
					({kind, agentId, key, parent, jobId, label, status, startedAt, endedAt, error, delivery}) =>
						kind === 'job'
							? []
							: withNulls({kind, agentId, key, parent, jobId, label, status, startedAt, endedAt, error, delivery}),
				),
				jobs: nodes
					.flatMap(({job}) => job ?? [])
					.map(({id, name, enabled, lastStatus, lastError, lastRunAt, nextRunAt}) =>
						withNulls({id, name, enabled, lastStatus, lastError, lastRunAt, nextRunAt}),
					),
			};
		},
		text() {
			const {rows} = ask('runRows', {filter});
			return [
				{lines: rows.length > 0 ? printedTable(runColumns(clock), rows) : [[dim(filter ? 'No run matches.' : noRuns)]]},
			];
		},
	};
};
