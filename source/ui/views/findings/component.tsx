import type {ReactNode} from 'react';
import type {Finding} from '../../../analysis/findings/finding.js';
import type {Overview} from '../../../questions/overview.js';
import {dim} from '../../../terminal/line.js';
import type {Column} from '../../../terminal/table.js';
import {findingBlocks, severitySpan} from '../../../wording/findings.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Notice} from '../../components/notice.js';
import {counted, Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import type {Props} from './state.js';

const columns: Array<Column<{readonly finding: Finding}>> = [
	{title: 'SEVERITY', width: 8, cell: ({finding}) => [severitySpan(finding.severity)]},
	{title: 'ID', width: 25, from: 100, cell: ({finding}) => [dim(finding.id)]},
	{title: 'FINDING', cell: ({finding}) => [finding.title]},
	{title: 'BASIS', width: 9, from: 120, cell: ({finding}) => [dim(finding.basis)]},
];

function whyNoFindings(checkup: Props['checkup'], {problems}: Overview): string {
	if (checkup?.findings.length) return 'No finding matches. Esc clears the filter.';
	if (checkup?.skipped[0]) return checkup.skipped[0].reason;
	return problems.length > 0 ? 'No findings in what could be read.' : 'No findings: every check passed.';
}

export function Findings({list, checkup}: Props): ReactNode {
	const {state, overview} = useScreen();
	const title = counted('Findings', filterOf(state, 'findings'), list.value?.total, checkup?.findings.length);
	const note = checkup?.skipped[0] && `${checkup.skipped.length} checks could not run (${checkup.skipped[0].code})`;
	return (
		<>
			<Pane id="findings" title={title} answer={list}>
				<Table list={list} columns={columns} empty={whyNoFindings(checkup, overview)} note={note} />
			</Pane>
			<Pane id="finding" title="Evidence and fix">
				{list.selected ? (
					<Detail blocks={findingBlocks(list.selected.finding)} />
				) : (
					<Notice text="No finding is selected." />
				)}
			</Pane>
		</>
	);
}
