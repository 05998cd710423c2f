import {bothWays, type Controls, type KeyBinding} from '../../keys/binding.js';
import {move, open} from '../../keys/handlers.js';
import {filterOf} from '../../state.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {showTimeline} from '../timeline/state.js';
import {runList} from './state.js';

const aboutRun: PaneKeys = {
	open: ui => showTimeline(runList(ui).selected?.session),
	copy: ui => keyClip(runList(ui).selected?.key),
};

export const panes: View['panes'] = {runs: {...aboutRun, list: runList}, run: {...aboutRun, describes: 'runs'}};

async function seekFailure(controls: Controls, by: 1 | -1): Promise<void> {
	const {ui, finished, ask, say} = controls;
	const {index} = await finished(runList);
	const found = await ask('nextFailedRun', {filter: filterOf(ui.state, 'runs'), from: index, by});
	if (found === undefined) say('Nothing here has failed.');
	else await move(controls, found - index, 'runs');
}

export const keys: KeyBinding[] = [
	...bothWays({
		forward: ['x'],
		back: ['X'],
		description: 'The next or previous failure',
		hint: 'failure',
		run: seekFailure,
	}),
	{keys: ['enter'], description: 'Open its timeline', hint: 'open', run: open},
];
