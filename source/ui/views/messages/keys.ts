import type {Journey} from '../../../analysis/messages/journey.js';
import {endOfArrivals} from '../../../model/messages/arrival.js';
import {bothWays, type Controls, type KeyBinding} from '../../keys/binding.js';
import {open} from '../../keys/handlers.js';
import {filterOf} from '../../state.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {formFor, showTrace} from '../routing/message.js';
import {showTurn} from '../timeline/state.js';
import {messageList, messagesState, selectMessage} from './state.js';

const traceOf = ({message, senderId, turnAt}: Journey) =>
	showTrace(
		formFor({
			message,
			senderId: message.peer.kind === 'direct' ? undefined : senderId,
			mentioned: turnAt !== undefined,
		}),
	);

const aboutMessage: PaneKeys = {
	follows: 'arrivals',
	open(ui) {
		const journey = messageList(ui).selected;
		const {agentId, sessionKey: key, turnAt} = journey ?? {};
		return agentId && key && turnAt !== undefined ? showTurn({agentId, key}, turnAt) : journey && traceOf(journey);
	},
	copy(ui) {
		const {command, sessionKey, senderId, message} = messageList(ui).selected ?? {};
		if (command) return {what: 'the command', text: command};
		return keyClip(sessionKey) ?? (message && {what: 'the id', text: senderId ?? message.peer.id});
	},
};

export const panes: View['panes'] = {
	arrivals: {...aboutMessage, list: messageList},
	journey: {...aboutMessage, describes: 'arrivals'},
};

/** It goes round at either end of the list. */
async function seekTrouble({ui, finished, ask, dispatch, say}: Controls, steps: 1 | -1): Promise<void> {
	const {selected, isFollowing, value: {rows = []} = {}} = await finished(messageList);
	const by = steps > 0 ? -1 : 1;
	const seek = (from: string) => ask('nextTrouble', {filter: filterOf(ui.state, 'messages'), from, by});
	// The rows at hand come first, since the source may be busy reading the next page.
	const ahead = rows.filter(({id, trouble}) => trouble && selected && (by > 0 ? id > selected.id : id < selected.id));
	const near = ahead.at(by > 0 ? 0 : -1);
	const next =
		selected && !isFollowing ? (near ? {id: near.id, searched: undefined} : await seek(selected.id)) : undefined;
	// It goes round only from a true end of the record.
	const {id, searched} = next && (next.id ?? next.searched) ? next : await seek(by > 0 ? '' : endOfArrivals);
	if (id) dispatch(selectMessage(id));
	else if (searched) say(`None in the next ${searched} messages. "clawloupe messages is:unanswered" looks at all.`);
	else say('No drop or failure was found.');
}

export const keys: KeyBinding[] = [
	...bothWays({
		forward: ['x'],
		back: ['X'],
		description: 'The next drop or failure, going back or forwards in time',
		hint: 'failure',
		run: seekTrouble,
	}),
	{keys: ['enter'], description: 'Open its turn, or its trace if it had none', hint: 'open', run: open},
	{
		keys: ['w'],
		description: 'Trace it under today’s config',
		hint: 'trace',
		async run({answered, dispatch}) {
			const {selected} = await answered(messageList);
			if (selected) dispatch(...traceOf(selected));
		},
	},
	{
		keys: ['v'],
		description: 'Show or hide message text',
		hint: 'text',
		run: ({ui, dispatch}) => dispatch(messagesState.set({showsText: !messagesState.of(ui.state).showsText})),
	},
];
