import {roomIn} from '../areas.js';
import {dialogPane} from '../state.js';
import {cleanupView} from '../views/cleanup/index.js';
import {tabs} from '../views/index.js';
import {compareScopes} from '../views/routing/keys.js';
import {startSearch} from '../views/search/state.js';
import {bothWays, type Controls, type KeyBinding} from './binding.js';
import {copyFocused, move, send, startFilter} from './handlers.js';

async function movePage(controls: Controls, by: number): Promise<void> {
	const {ui} = controls;
	await move(controls, by * Math.max(1, roomIn(ui, ui.state.dialog ? dialogPane : ui.focus)));
}

function toggleFollowing({ui, dispatch}: Controls): void {
	const pane = ui.view.panes[ui.focus]?.follows ?? ui.focus;
	dispatch({type: 'follow', pane, follows: !ui.view.panes[pane]?.list?.(ui).isFollowing});
}

export const moving: KeyBinding[] = [
	...bothWays({forward: ['down', 'j'], back: ['up', 'k'], description: 'Down or up', run: move}),
	...bothWays({forward: ['pgdn', 'ctrl+d'], back: ['pgup', 'ctrl+u'], description: 'A page down or up', run: movePage}),
	...bothWays({
		forward: ['g', 'home'],
		back: ['G', 'end'],
		description: 'To the first or last row',
		run: async (controls, by) => move(controls, -by * Infinity),
	}),
];

export const everywhere: KeyBinding[] = [
	...tabs.map(view => ({
		keys: [String(view.tab)],
		description: 'Switch view',
		command: `Go to ${view.title}`,
		run: view.enter ?? send({type: 'show', view: view.id}),
	})),
	...bothWays({
		forward: ['tab'],
		back: ['shift+tab'],
		description: 'The next or previous pane',
		hint: 'pane',
		run: ({dispatch}, by) => dispatch({type: 'cycle-pane', by}),
	}),
	{keys: ['/'], description: 'Filter the list as you type; in a timeline, search', hint: 'filter', run: startFilter},
	{keys: ['F', 'ctrl+f'], description: 'Find words in all transcripts', hint: 'find', run: send(...startSearch)},
	{
		keys: [':', 'ctrl+p'],
		description: 'The command palette',
		hint: 'commands',
		run: send({type: 'dialog', dialog: {kind: 'palette'}}),
	},
	{
		keys: ['u'],
		description: 'Undo the last pin, unpin, archive or unarchive',
		hint: 'undo',
		when: ({state}) => state.undo !== undefined,
		run: ({ui: {state}, request}) => state.undo && request(state.undo),
	},
	{keys: ['d'], description: 'Compare the dmScope values; again for the next one', hint: 'dmScope', run: compareScopes},
	{keys: ['y'], description: 'Copy the key, fragment or notice', hint: 'copy', run: copyFocused},
	{
		keys: ['c'],
		description: 'The cleanup plan',
		hint: 'cleanup',
		run: send({type: 'show', view: cleanupView.id, canReturn: true}),
	},
	{keys: ['space'], description: 'Pause or resume', run: send({type: 'toggle', name: 'paused'})},
	{
		keys: ['f'],
		description: 'Follow the newest row, or stop',
		when: ({view, focus}) => view.panes[focus]?.follows !== undefined,
		run: toggleFollowing,
	},
	{keys: ['+'], description: 'Zoom the pane', run: send({type: 'toggle', name: 'zoomed'})},
	{keys: ['esc'], description: 'Leave the zoom, clear the filter, or go back', run: send({type: 'back'})},
	{keys: ['?'], description: 'Help', hint: 'help', run: send({type: 'dialog', dialog: {kind: 'help'}})},
	{
		keys: ['q'],
		description: 'Quit',
		hint: 'quit',
		run: ({ui, say, quit}) =>
			ui.state.progress ? say('An action is still running. Esc stops it after the current call.') : quit(),
	},
];
