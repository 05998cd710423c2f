import type {ViewId} from '../state.js';
import type {View} from '../view.js';
import * as listed from './list.js';

const afterTabs = 99;

/** In the order of their tabs. */
export const views: readonly View[] = Object.values(listed).sort((a, b) => (a.tab ?? afterTabs) - (b.tab ?? afterTabs));

export const tabs = views.filter(view => view.tab);

export function viewNamed(id: ViewId): View {
	const view = views.find(other => other.id === id);
	if (!view) throw new Error(`There is no view "${id}".`);
	return view;
}
