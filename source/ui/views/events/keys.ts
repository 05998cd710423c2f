import {materialKinds} from '../../../model/signals/events.js';
import {toJson} from '../../../util/quoting.js';
import {bothWays, type Controls, type KeyBinding, type Prompt} from '../../keys/binding.js';
import {move, open, send, startPrompt} from '../../keys/handlers.js';
import type {PaneKeys, SelectedSession, Ui, View} from '../../view.js';
import {showJourneyOf} from '../messages/state.js';
import {showTimeline} from '../timeline/state.js';
import {logList, narrowingOf, selectedEvent, selectEvent} from './state.js';

export function eventSession(ui: Ui): SelectedSession | undefined {
	const event = selectedEvent(ui);
	return event && {agentId: event.agentId, key: event.sessionKey};
}

const aboutEvent: PaneKeys = {
	follows: 'log',
	open: ui => showJourneyOf(selectedEvent(ui)) ?? showTimeline(eventSession(ui)),
	copy(ui) {
		const event = selectedEvent(ui);
		return event && {what: 'the event', text: toJson(event)};
	},
};

export const panes: View['panes'] = {log: {...aboutEvent, list: logList}, step: {...aboutEvent, describes: 'log'}};

const seek =
	(kinds: readonly string[], what: string) =>
	async ({ui, answered, ask, dispatch, say}: Controls, by: 1 | -1) => {
		const from = (await answered(logList)).selected?.id ?? '0';
		const id = await ask('nextEvent', {...narrowingOf(ui.state), kinds, from, by});
		if (id) dispatch(selectEvent(id));
		else say(`No ${by > 0 ? 'later' : 'earlier'} ${what}.`);
	};

const goTo: Prompt = {
	label: 'Go to a sequence or time (17, 06:40, -2h):',
	submit: async ({ui, ask, dispatch}, text) =>
		dispatch(selectEvent(await ask('eventAt', {...narrowingOf(ui.state), text}))),
};

export const keys: KeyBinding[] = [
	...bothWays({
		forward: ['right'],
		back: ['left'],
		description: 'Step forward or back',
		hint: 'step',
		async run(controls, by) {
			controls.dispatch({type: 'show', view: 'events', pane: 'log'});
			await move(controls, by);
		},
	}),
	...bothWays({
		forward: ['m'],
		back: ['M'],
		description: 'The next or previous material event',
		hint: 'material',
		run: seek(materialKinds, 'material event'),
	}),
	...bothWays({
		forward: ['x'],
		back: ['X'],
		description: 'The next or previous failure',
		hint: 'failure',
		run: seek(['run_failed', 'turn_failed', 'message_failed', 'message_dropped'], 'failure'),
	}),
	{keys: [':'], description: 'Go to a sequence or a time', hint: 'go to', run: send(...startPrompt(goTo))},
	{keys: ['enter'], description: 'Open the session’s timeline, or the message’s journey', run: open},
];
