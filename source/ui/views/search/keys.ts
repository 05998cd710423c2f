import type {KeyBinding} from '../../keys/binding.js';
import {open} from '../../keys/handlers.js';
import {homeView} from '../../state.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {showTurn} from '../timeline/state.js';
import {hitList, searchState} from './state.js';

const aboutHit: PaneKeys = {
	open(ui) {
		const {selected} = hitList(ui);
		return selected && showTurn(selected, selected.at);
	},
	copy: ui => keyClip(hitList(ui).selected?.key),
};

export const panes: View['panes'] = {hits: {...aboutHit, list: hitList}, hit: {...aboutHit, describes: 'hits'}};

export const keys: KeyBinding[] = [
	{
		keys: ['enter'],
		description: 'Open that turn',
		hint: 'open',
		async run(controls) {
			// Until a new search has ended, the rows are those of the last one.
			await controls.finished(hitList);
			await open(controls);
		},
	},
	{
		keys: ['v'],
		description: 'Show or hide message text',
		hint: 'text',
		run: ({ui, dispatch}) => dispatch(searchState.set({showsText: !searchState.of(ui.state).showsText})),
	},
	{
		keys: ['esc'],
		description: 'Back',
		hint: 'back',
		run: ({ui: {state}, dispatch}) => dispatch({type: 'show', view: state.cameFrom ?? homeView}),
	},
];
