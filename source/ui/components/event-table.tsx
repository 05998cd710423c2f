import {useMemo, type ReactNode} from 'react';
import type {EventPage} from '../../questions/events.js';
import {warn} from '../../terminal/line.js';
import {eventColumns} from '../../wording/events.js';
import type {List} from '../list.js';
import {useScreen} from './context.js';
import {Table} from './table.js';

type Props = {readonly list: List<EventPage>; readonly empty: string; readonly widest?: number};

/** The log is never counted, so the selection has no number. */
export function EventTable({list, empty, widest}: Props): ReactNode {
	const {clock} = useScreen().overview;
	const columns = useMemo(() => eventColumns(clock), [clock]);
	const prunedUpTo = list.value?.prunedUpTo ?? 0;
	return (
		<Table
			list={list}
			columns={columns}
			widest={widest}
			empty={empty}
			note=""
			preface={prunedUpTo > 0 ? [warn(`  ── earlier events, up to #${prunedUpTo}, were pruned ──`)] : undefined}
		/>
	);
}
