import {textIn} from '../../../wording/timeline.js';
import {bothWays, type KeyBinding} from '../../keys/binding.js';
import {open, send, startFilter} from '../../keys/handlers.js';
import {filterOf, type State} from '../../state.js';
import {keyClip, type PaneKeys, type View} from '../../view.js';
import {showEvent} from '../events/state.js';
import {entryList, timelineState} from './state.js';

const toggleText = (state: State) => timelineState.set({showsText: !timelineState.of(state).showsText});

const aboutEntry: PaneKeys = {
	follows: 'entries',
	open(ui) {
		const entry = entryList(ui).selected?.entry;
		if (entry?.source === 'signal') return showEvent(String(entry.sequence), timelineState.of(ui.state).key);
		return entry && [toggleText(ui.state)];
	},
	copy(ui) {
		const {key, showsText} = timelineState.of(ui.state);
		const entry = entryList(ui).selected?.entry;
		const text = entry && showsText && textIn(entry);
		return text ? {what: 'the text', text} : keyClip(key);
	},
};

export const panes: View['panes'] = {
	entries: {...aboutEntry, list: entryList},
	entry: {...aboutEntry, describes: 'entries'},
};

export const keys: KeyBinding[] = [
	{
		keys: ['v'],
		description: 'Show or hide message text',
		hint: 'text',
		run: ({ui, dispatch}) => dispatch(toggleText(ui.state)),
	},
	{keys: ['enter'], description: 'The same; on a signal, step to it', run: open},
	{keys: ['/'], description: 'Search names, tools and message text', hint: 'search', run: startFilter},
	...bothWays({
		forward: ['n'],
		back: ['N'],
		description: 'The next older or newer match',
		hint: 'next match',
		when: ({state}) => filterOf(state, 'timeline') !== '',
		async run({answered, dispatch}, by) {
			// It starts from where the seek before it ends.
			await answered(entryList);
			dispatch(timelineState.set({seek: by > 0 ? 'older' : 'newer'}));
		},
	}),
	{keys: ['esc'], description: 'Back', hint: 'back', run: send({type: 'back'})},
];
