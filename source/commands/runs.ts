import type {RunNode} from '../analysis/run-tree.js';
import {dim} from '../terminal/line.js';
import {printedTable} from '../terminal/table.js';
import {noRuns, runColumns, runsFootnote} from '../wording/runs.js';
import type {Command} from './command.js';
import {withNulls} from './json-fields.js';

function runFields(run: RunNode) {
	const {kind, agentId, key, parent, jobId, label, status, startedAt, endedAt, runtimeMs, error, delivery} = run;
	const source = run.isFromGateway ? 'gateway' : 'disk';
	return withNulls({
		kind,
		agentId,
		key,
		parent,
		jobId,
		label,
		status,
		source,
		startedAt,
		endedAt,
		runtimeMs,
		error,
		delivery,
	});
}

export const runRuns: Command = ({ask, input, overview}) => {
	const {clock} = overview;
	const filter = input.join(' ');
	return {
		json() {
			const nodes = ask('runs', {filter});
			return {
				runs: nodes.filter(({kind}) => kind !== 'job').map(runFields),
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
				{lines: runsFootnote(overview)},
			];
		},
	};
};
