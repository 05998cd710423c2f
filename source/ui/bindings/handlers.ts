import type {Controls} from '../controls.js';
import type {Action} from '../reducer.js';
import {filterOf, focusOf, type PaneId, type Toggle, type ViewId} from '../state.js';
import type {Scene} from '../view.js';

export const send =
	(...actions: Action[]) =>
	({dispatch}: Controls) =>
		dispatch(...actions);
export const toggle = (name: Toggle) => send({type: 'toggle', name});
export const isBrowsing = ({state}: Scene) => !state.dialog && !state.editing;
export const inView =
	(...views: ViewId[]) =>
	(scene: Scene) =>
		isBrowsing(scene) && views.includes(scene.state.view);
export function move(controls: Controls, by: number): void {
	controls.dispatch(controls.focused().body?.move?.(by));
}

export const open = ({focused, dispatch}: Controls) => dispatch(...(focused().body?.open?.() ?? []));

export const copyFocused = ({focused, copy}: Controls): void => copy(focused().body?.copy);

const mainLists: Record<ViewId, PaneId> = {
	sessions: 'sessions',
	events: 'log',
	watchers: 'watches',
	routing: 'conversations',
	cleanup: 'plan',
	findings: 'findings',
	timeline: 'entries',
};

/** A filter is added to, and a search starts afresh. */
export function startFilter({scene: {state}, dispatch}: Controls): void {
	const {view} = state;
	const field = `${view}Filter` as const;
	const kept = view === 'timeline' ? '' : filterOf(state, view).trimEnd();
	dispatch(
		focusOf(state) === mainLists[view] ? undefined : {type: 'show', view, pane: mainLists[view]},
		{type: 'edit', field},
		{type: 'fill', fields: {[field]: kept && `${kept} `}},
	);
}
