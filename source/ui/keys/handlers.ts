import {clamp} from '../../util/values.js';
import {roomIn} from '../areas.js';
import {moved} from '../list.js';
import {dialogPane, filterField, filterOf, type PaneId} from '../state.js';
import type {UiEvent} from '../ui-event.js';
import type {Controls, Handler, Prompt} from './binding.js';

export const send =
	(...events: readonly UiEvent[]): Handler =>
	({dispatch}) =>
		dispatch(...events);

export async function open({answered, dispatch}: Controls): Promise<void> {
	dispatch(...((await answered(ui => ui.view.panes[ui.focus]?.open?.(ui))) ?? []));
}

export async function copyFocused({answered, copy}: Controls): Promise<void> {
	copy(await answered(ui => ui.view.panes[ui.focus]?.copy?.(ui)));
}

/** Moves the selection of a list, or scrolls a text or the dialog. `by` may be infinite. */
export async function move({answered, dispatch, lastTop}: Controls, by: number, inPane?: PaneId): Promise<void> {
	const event = await answered((ui): UiEvent | undefined => {
		const pane = ui.state.dialog ? dialogPane : (inPane ?? ui.focus);
		const list = ui.view.panes[pane]?.list?.(ui);
		if (list) return moved(list, by, roomIn(ui, pane));
		const last = Math.min(lastTop(pane), Number.MAX_SAFE_INTEGER);
		const top = clamp(Math.min(ui.state.places[pane]?.top ?? 0, last) + by, 0, last);
		return {type: 'place', pane, place: {index: 0, top}};
	});
	dispatch(event);
}

/** A filter is added to, and a search starts afresh. */
export function startFilter({ui: {state, view, focus}, dispatch}: Controls): void {
	const {pane, isSearch} = view.filter;
	const field = filterField(view.id);
	const kept = isSearch ? '' : filterOf(state, view.id).trimEnd();
	dispatch(
		focus === pane ? undefined : {type: 'show', view: view.id, pane},
		{type: 'edit', field},
		{type: 'fill', fields: {[field]: kept && `${kept} `}},
	);
}

export const startPrompt = (prompt: Prompt, start = ''): UiEvent[] => [
	{type: 'fill', fields: {prompt: start}},
	{type: 'edit', field: 'prompt', prompt},
];
