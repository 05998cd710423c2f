import type {ReactNode} from 'react';
import type {EventPage} from '../../questions/events.js';
import {warn} from '../../terminal/line.js';
import {columnsOver} from '../../terminal/table.js';
import {eventColumns} from '../../wording/events.js';
import type {List, RowOf} from '../list.js';
import {useScreen} from './context.js';
import {Table} from './table.js';

/** The log is never counted, so the selection has no number. */
export function EventTable({list, empty}: {readonly list: List<EventPage>; readonly empty: string}): ReactNode {
	const {clock} = useScreen().overview;
	const prunedUpTo = list.value?.prunedUpTo ?? 0;
	return (
		<Table
			list={list}
			columns={columnsOver(eventColumns(clock), (row: RowOf<EventPage>) => row.event)}
			empty={empty}
			note=""
			preface={prunedUpTo > 0 ? [warn(`  ── earlier events, up to #${prunedUpTo}, were pruned ──`)] : undefined}
		/>
	);
}
