import type {ReactNode} from 'react';
import type {Clock} from '../../../model/reset.js';
import type {HitRow} from '../../../questions/search.js';
import type {Block} from '../../../terminal/flow.js';
import {dim, strong, warn} from '../../../terminal/line.js';
import {count} from '../../../util/values.js';
import {hitColumns, noHits} from '../../../wording/search.js';
import {fullTime} from '../../../wording/time.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Notice} from '../../components/notice.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {filterOf} from '../../state.js';
import {searchState, type Props} from './state.js';

const hitBlocks = ({name, key, at, snippet}: HitRow, clock: Clock): Block[] => [
	[strong(name), dim(`  ${key}  ${fullTime(at, clock)}`)],
	[snippet ?? dim('Message text is hidden. Press v to show it.')],
];

export function Search({list}: Props): ReactNode {
	const {state, overview} = useScreen();
	const text = filterOf(state, 'search').trim();
	const {total = 0, isCut, isSearching, gaps = []} = list.value ?? {};
	const isBusy = isSearching === true || list.isPending;
	const hits = isCut ? `the newest ${total} hits` : count(total, 'hit');
	const none = isBusy ? 'Searching…' : noHits(gaps.length + overview.problems.length > 0);
	return (
		<>
			<Pane
				id="hits"
				title={['Find', text, text && hits, text && isBusy && 'searching…', gaps.length > 0 && 'partial']}
				answer={list}
			>
				<Table
					list={list}
					columns={hitColumns(overview.clock, searchState.of(state).showsText)}
					empty={text ? none : 'Type the words to find in what people and agents have said.'}
				/>
			</Pane>
			<Pane id="hit" title="Turn">
				{list.selected || gaps.length > 0 ? (
					<Detail
						blocks={[
							...(list.selected ? hitBlocks(list.selected, overview.clock) : []),
							...gaps.map(({message}) => [warn(message)]),
						]}
					/>
				) : (
					<Notice text="No turn is selected." />
				)}
			</Pane>
		</>
	);
}
