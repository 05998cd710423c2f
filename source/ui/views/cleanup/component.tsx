import type {ReactNode} from 'react';
import type {Limits} from '../../../model/cleanup/limits.js';
import {warn} from '../../../terminal/line.js';
import {exactDuration} from '../../../util/units.js';
import {blindSpots, planColumns, totalsLine} from '../../../wording/cleanup.js';
import {fullTime} from '../../../wording/time.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Form} from '../../components/form.js';
import {counted, Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import type {FormField} from '../../form.js';
import {filterOf} from '../../state.js';
import {cleanupState, whatIfForm, whatIfsIn, type Props} from './state.js';

/** An empty field shows the limit that is in force. */
function withLimits(limits: Limits | undefined): FormField[] {
	const hints: Partial<Record<string, string>> = {
		pruneAfter: limits && exactDuration(limits.pruneAfter),
		maxEntries: limits && String(limits.maxEntries),
		preserveRecent: limits?.preserveRecent === undefined ? 'off' : exactDuration(limits.preserveRecent),
	};
	return whatIfForm.map(field => ({...field, hint: field.hint ?? hints[field.id]}));
}

export function Cleanup({plan, limits}: Props): ReactNode {
	const {state, overview} = useScreen();
	const page = plan.value;
	const date = page && whatIfsIn(state).length > 0 && fullTime(page.now, overview.clock).slice(0, 16);
	const whatIf = date ? [[warn(`What if, on ${date}`)]] : [];
	const empty = page?.stored ? 'No row matches. Esc clears the filter.' : 'There are no rows to clean.';
	return (
		<>
			<Pane id="summary" title="If cleanup were enforced" answer={plan}>
				{page && <Detail blocks={[totalsLine(page), ...whatIf, ...page.stores, ...blindSpots(overview)]} />}
			</Pane>
			<Pane id="whatIf" title="What if">
				<Form fields={withLimits(limits)} />
			</Pane>
			<Pane id="plan" title={counted('Rows', filterOf(state, 'cleanup'), page?.total, page?.stored)} answer={plan}>
				<Table list={plan} columns={planColumns(cleanupState.of(state).bySize)} empty={empty} />
			</Pane>
		</>
	);
}
