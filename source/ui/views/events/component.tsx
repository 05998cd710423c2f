import type {ReactNode} from 'react';
import {observedBlocks, stepBlocks} from '../../../wording/events.js';
import {useScreen} from '../../components/context.js';
import {Detail} from '../../components/detail.js';
import {EventTable} from '../../components/event-table.js';
import {Notice} from '../../components/notice.js';
import {Pane} from '../../components/pane.js';
import {widestListIn} from '../../layout.js';
import {narrowingOf, type Props} from './state.js';

export function Events({log, step}: Props): ReactNode {
	const {state, overview, size} = useScreen();
	const {clock, whyNoLog} = overview;
	const {key, filter} = narrowingOf(state);
	const event = log.selected?.event;
	const blocks =
		event?.source === 'observed' ? observedBlocks(event, clock) : step?.value && stepBlocks(step.value, clock);
	const empty =
		filter || key
			? 'No event matches. Esc clears the filter.'
			: `${whyNoLog ?? 'The signal log is empty.'} Messages, resets and pins appear here as they are observed.`;
	return (
		<>
			<Pane id="log" title={['Events', log.isFollowing && 'following', filter && `/${filter}`, key]} answer={log}>
				<EventTable list={log} empty={empty} widest={widestListIn(size)} />
			</Pane>
			<Pane id="step" title="Step" answer={step}>
				{blocks ? <Detail blocks={blocks} /> : <Notice text="No event is selected." />}
			</Pane>
		</>
	);
}
