import {lineWidth} from '../../terminal/line.js';
import {areasOf, roomIn} from '../areas.js';
import {moved, topOf} from '../list.js';
import {isBrowsing, type PaneId} from '../state.js';
import {tabLabels} from '../tabs.js';
import type {Ui} from '../view.js';
import type {Controls} from './binding.js';
import {move, open} from './handlers.js';

/** A report of the mouse, in cells from the top left. */
export type Pointing = {
	readonly what: 'click' | 'wheel-up' | 'wheel-down' | 'other';
	readonly x: number;
	readonly y: number;
};

const buttons: Partial<Record<string, Pointing['what']>> = {'0M': 'click', '64M': 'wheel-up', '65M': 'wheel-down'};
const rowsPerNotch = 3;
const tabRow = 1;

/** Only a chunk of nothing but reports counts, so that one inside a paste is no click. */
export function pointingsIn(chunk: string): Pointing[] {
	const [lead, ...parts] = chunk.split('\u001B');
	const reports = parts.flatMap(part => {
		const [, button = '', x, y, press = ''] = /^\[<(\d+);(\d+);(\d+)([Mm])$/.exec(part) ?? [];
		return x ? {what: buttons[button + press] ?? 'other', x: Number(x) - 1, y: Number(y) - 1} : [];
	});
	return lead === '' && reports.length === parts.length ? reports : [];
}

function tabAt(ui: Ui, x: number): string | undefined {
	let end = 0;
	return tabLabels(ui).find(({line}) => (end += lineWidth(line)) > x)?.key;
}

/** A click selects a row, and a click on the selected row opens it. In a dialog only the wheel works, so no click confirms. */
export async function point(
	controls: Controls,
	{what, x, y}: Pointing,
	{rowsAbove}: {readonly rowsAbove: ReadonlyMap<PaneId, number>},
): Promise<void> {
	const {ui, answered, dispatch, press} = controls;
	const [pane, area] =
		[...areasOf(ui)].find(
			([, {left, top, width, height}]) => x >= left && x < left + width && y >= top && y < top + height,
		) ?? [];
	if (what === 'wheel-up' || what === 'wheel-down') {
		if (ui.state.dialog?.kind === 'palette') return press(what === 'wheel-up' ? 'up' : 'down');
		return move(controls, what === 'wheel-up' ? -rowsPerNotch : rowsPerNotch, pane);
	}
	if (what !== 'click' || !isBrowsing(ui.state)) return;
	if (y === tabRow) return press(tabAt(ui, x) ?? '');
	if (!pane || !area) return;

	const room = roomIn(ui, pane);
	const list = await answered(now => now.view.panes[pane]?.list?.(now));
	const row = y - area.top - 1 - (rowsAbove.get(pane) ?? 0);
	const index = list && row >= 0 && y < area.top + area.height - 1 ? topOf(list, room) + row : Infinity;
	if (pane === ui.focus && index === list?.index) return open(controls);
	if (pane !== ui.focus) dispatch({type: 'show', view: ui.view.id, pane});
	if (list && index < (list.value?.total ?? 0)) dispatch(moved(list, index - list.index, room));
}
