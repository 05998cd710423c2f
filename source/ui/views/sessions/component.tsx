import {useMemo, type ReactNode} from 'react';
import type {Overview} from '../../../questions/overview.js';
import type {SessionRow} from '../../../questions/sessions.js';
import {accent, dim, lineWidth} from '../../../terminal/line.js';
import type {Column} from '../../../terminal/table.js';
import {verdictLine} from '../../../wording/cleanup.js';
import {severityStyles} from '../../../wording/findings.js';
import {namedKey} from '../../../wording/names.js';
import {detailBlocks, headBlocks} from '../../../wording/session.js';
import {sessionColumns} from '../../../wording/session-columns.js';
import {watchColumns, type NamedWatch} from '../../../wording/watchers.js';
import {usePane, useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {EventTable} from '../../components/event-table.js';
import {Notice} from '../../components/notice.js';
import {counted, Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import {sessionsState, type Props} from './state.js';

/** Whether the operator has marked it, and whether a finding names it. */
const markColumn = (marked: ReadonlySet<string>): Column<SessionRow> => ({
	title: '',
	width: 2,
	cell: ({session, mark}) => [marked.has(session.id) ? accent('●') : ' ', mark ? severityStyles[mark]('▲') : ''],
});

const pairColumn: Column<NamedWatch> = {
	title: 'WATCHER → TARGET',
	cell: ({names, cursor}, width) => [
		names.watcher,
		dim(' → '),
		...namedKey(names.target, cursor.target, width - lineWidth([names.watcher]) - 3),
	],
};

const {state: stateColumn, seen, notified, material} = watchColumns;
const cursorColumns = [pairColumn, {...stateColumn, from: 66}, seen, notified, material];

function whyNoSessions({hasSessions, complete, problems}: Overview): string {
	if (hasSessions) return complete ? 'No session matches. Esc clears the filter.' : 'No match so far; still loading.';
	if (!complete) return 'Reading the store…';
	if (problems.length > 0) return 'No store could be read. The cause is shown above.';
	return 'No sessions are stored here yet. The first one appears when a message arrives.';
}

function SessionsPane({list}: {readonly list: Props['sessions']}): ReactNode {
	const {state, overview} = useScreen();
	const {sort, absoluteTime, marks} = sessionsState.of(state);
	const {total, stored, error, statusFault, corrections = []} = list.value ?? {};
	const title = [
		counted('Sessions', filterOf(state, 'sessions'), total, stored),
		marks.length > 0 && `${marks.length} marked`,
		error,
		statusFault && 'statuses may be stale; Runs says why',
		...corrections.map(([, used]) => `read as ${used}`),
		sort !== 'updated' && `by ${sort}`,
		list.isFollowing && 'following',
		!overview.complete && 'loading…',
	];
	const {clock} = overview;
	const columns = useMemo(
		() => [markColumn(new Set(marks.map(({id}) => id))), ...sessionColumns(clock, {sort, absoluteTime})],
		[marks, clock, sort, absoluteTime],
	);
	return (
		<Pane id="sessions" title={title} answer={list}>
			<Table list={list} columns={columns} empty={whyNoSessions(overview)} />
		</Pane>
	);
}

/** Until the rest has come, it shows what the row itself says. */
function SessionDetail({row, detail}: {readonly row: SessionRow; readonly detail: Props['detail']}): ReactNode {
	const surroundings = {clock: useScreen().overview.clock, width: usePane().width};
	const {value} = detail ?? {};
	const blocks = value
		? detailBlocks(value, value.cleanup && verdictLine(value.cleanup), surroundings)
		: headBlocks(row, surroundings);
	return <Detail blocks={blocks} />;
}

export function Sessions({sessions, detail, stream, cursors, narrowedKey}: Props): ReactNode {
	const {whyNoLog} = useScreen().overview;
	const narrowing = narrowedKey && 'this session';
	const pending = cursors.value?.pending ?? 0;
	const noWatches = narrowedKey ? 'It watches nothing, and nothing watches it.' : 'No session watches another.';
	return (
		<>
			<SessionsPane list={sessions} />
			<Pane id="detail" title="Detail" answer={detail && {...detail, value: sessions.selected}}>
				{sessions.selected ? (
					<SessionDetail row={sessions.selected} detail={detail} />
				) : (
					<Notice text="No session is selected." />
				)}
			</Pane>
			<Pane id="stream" title={['Events', narrowing, stream.isFollowing && 'following']} answer={stream}>
				<EventTable
					list={stream}
					empty={`${whyNoLog ?? 'Nothing is logged.'} Messages, resets and pins appear here as they are observed.`}
				/>
			</Pane>
			<Pane id="cursors" title={['Watchers', narrowing, pending > 0 && `${pending} pending`]} answer={cursors}>
				<Table list={cursors} columns={cursorColumns} empty={whyNoLog ?? noWatches} />
			</Pane>
		</>
	);
}
