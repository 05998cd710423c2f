import type {ReactNode} from 'react';
import {noRuns, runBlocks, runColumns} from '../../../wording/runs.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Notice} from '../../components/notice.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import type {Props} from './state.js';

export function Runs({list}: Props): ReactNode {
	const {state, overview} = useScreen();
	const filter = filterOf(state, 'runs');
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
				{list.selected ? (
					<Detail blocks={runBlocks(list.selected, overview.clock)} />
				) : (
					<Notice text="No run is selected." />
				)}
			</Pane>
		</>
	);
}
