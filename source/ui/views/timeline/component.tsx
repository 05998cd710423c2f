import type {ReactNode} from 'react';
import type {Clock} from '../../../model/reset.js';
import type {Search, TimelinePage} from '../../../questions/timeline.js';
import {paragraphs, type Block} from '../../../terminal/flow.js';
import {dim} from '../../../terminal/line.js';
import {columnsOver} from '../../../terminal/table.js';
import {count} from '../../../util/values.js';
import {fullTime} from '../../../wording/time.js';
import {entryLine, textIn, timelineColumns, whyNoEntries} from '../../../wording/timeline.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Notice} from '../../components/notice.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import type {RowOf} from '../../list.js';
import {filterOf} from '../../state.js';
import {timelineState, type Props} from './state.js';

type Row = RowOf<TimelinePage>;

function searchInWords(search: Search): string {
	if (search === 'searching') return 'searching…';
	if (search === 'unreadable') return 'cannot be read';
	return search.place > 0 ? `match ${search.place} of ${search.matches}` : count(search.matches, 'match', 'matches');
}

function entryBlocks({entry, hasText}: Row, showsText: boolean, clock: Clock): Block[] {
	const heading = [dim(`${fullTime(entry.at, clock)}  `), ...entryLine(entry, clock)];
	if (entry.source === 'signal') return [heading, [dim('Enter shows who was notified.')]];
	if (!hasText) return [heading];
	return [
		heading,
		...(showsText ? paragraphs(textIn(entry) ?? '') : [[dim('Message text is hidden. Press v to show it.')]]),
	];
}

export function Timeline({entries}: Props): ReactNode {
	const {state, overview} = useScreen();
	const {agentId, key, showsText} = timelineState.of(state);
	const {search, hasEarlier} = entries.value ?? {};
	const searchNote = search && `/${filterOf(state, 'timeline')} · ${searchInWords(search)}`;
	return (
		<>
			<Pane id="entries" title={['Timeline', key]} answer={entries}>
				<Table
					list={entries}
					columns={columnsOver(timelineColumns(overview.clock, showsText), ({entry}: Row) => entry)}
					empty={whyNoEntries(overview.problems, agentId)}
					note={searchNote ?? (hasEarlier ? 'more above' : undefined)}
				/>
			</Pane>
			<Pane id="entry" title="Entry">
				{entries.selected ? (
					<Detail blocks={entryBlocks(entries.selected, showsText, overview.clock)} />
				) : (
					<Notice text="No entry is selected." />
				)}
			</Pane>
		</>
	);
}
