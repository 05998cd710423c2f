import type {KeyBinding} from '../../keys/binding.js';
import {open} from '../../keys/handlers.js';
import type {PaneKeys, View} from '../../view.js';
import {showEvent} from '../events/state.js';
import {askDetail, watchList} from './state.js';

const aboutWatch: PaneKeys = {
	open(ui) {
		const watch = watchList(ui).selected;
		if (!watch) return undefined;
		const sequence = askDetail(ui, watch).value?.owed[0]?.sequence ?? watch.cursor.material;
		return showEvent(String(sequence), watch.cursor.target);
	},
	copy(ui) {
		const {notice, cursor} = watchList(ui).selected ?? {};
		return notice ? {what: 'the notice', text: notice} : cursor && {what: 'the watcher’s key', text: cursor.watcher};
	},
};

export const panes: View['panes'] = {
	watches: {...aboutWatch, list: watchList},
	watch: {...aboutWatch, describes: 'watches'},
};

export const keys: KeyBinding[] = [
	{keys: ['enter'], description: 'Step to the events it is owed', hint: 'owed events', run: open},
];
