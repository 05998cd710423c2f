import type {ReactNode} from 'react';
import {dim} from '../../../terminal/line.js';
import {noRuns, runBlocks, runColumns, runsFootnote} from '../../../wording/runs.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import type {Props} from './state.js';

export function Runs({list}: Props): ReactNode {
	const {state, overview} = useScreen();
	const filter = filterOf(state, 'runs');
	const selected = list.selected ? runBlocks(list.selected, overview.clock) : [[dim('No run is selected.')]];
	return (
		<>
			<Pane id="runs" title={['Runs', filter && `/${filter}`]} answer={list}>
				<Table
					list={list}
					columns={runColumns(overview.clock)}
					empty={filter ? 'No run matches. Esc clears the filter.' : noRuns}
				/>
			</Pane>
			<Pane id="run" title="Run">
				<Detail blocks={[...selected, ...runsFootnote(overview)]} />
			</Pane>
		</>
	);
}
