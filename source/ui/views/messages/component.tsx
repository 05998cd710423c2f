import type {ReactNode} from 'react';
import type {MessageRow} from '../../../questions/messages.js';
import {blank, type Block} from '../../../terminal/flow.js';
import {dim} from '../../../terminal/line.js';
import {outageLines} from '../../../wording/connection.js';
import {journeyBlocks, messageColumns, recordInWords, textBlocks, whyNoArrival} from '../../../wording/messages.js';
import {fullTime} from '../../../wording/time.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {Pane} from '../../components/pane.js';
import {Table} from '../../components/table.js';
import {widestListIn} from '../../layout.js';
import {filterOf} from '../../state.js';
import {messagesState, type Props} from './state.js';

function textOrHint(row: MessageRow, showsText: boolean): Block[] {
	if (showsText) return textBlocks(row);
	return row.hasText ? [blank, [dim('Message text is hidden. Press v to show it.')]] : [];
}

export function Messages({list}: Props): ReactNode {
	const {state, overview, size} = useScreen();
	const {clock} = overview;
	const {showsText} = messagesState.of(state);
	const filter = filterOf(state, 'messages');
	const {recordedSince, searched, total} = list.value ?? {};
	const since = recordedSince === undefined ? '' : `recorded since ${fullTime(recordedSince, clock).slice(0, 16)}`;
	const none =
		recordedSince === undefined ? recordInWords(undefined, clock) : 'No message matches. Esc clears the filter.';
	const title = ['Messages', list.isFollowing && 'following', filter && `${total ?? '…'} match /${filter}`];
	const {selected} = list;
	const journey = selected
		? [...journeyBlocks(selected, clock), ...textOrHint(selected, showsText)]
		: [[dim('No message is selected.')]];
	const outage = outageLines(overview, clock);
	return (
		<>
			<Pane id="arrivals" title={title} answer={list}>
				<Table
					list={list}
					widest={widestListIn(size)}
					columns={messageColumns(clock, showsText)}
					empty={`${none}\n${whyNoArrival}`}
					note={searched ? `the latest ${searched} were searched` : since}
				/>
			</Pane>
			<Pane id="journey" title="Journey">
				<Detail blocks={overview.connectCommand ? [...journey, ...outage] : [...outage, ...journey]} />
			</Pane>
		</>
	);
}
