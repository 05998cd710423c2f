import {headerHeight} from './banners.js';
import {arrange, isTooSmall, type Rectangle} from './layout.js';
import type {PaneId} from './state.js';
import type {Moment, Ui} from './view.js';

/** Between the header and the footer. */
export function middleOf({overview, size}: Moment): Rectangle {
	const top = headerHeight(overview, size.width);
	return {left: 0, top, width: size.width, height: size.height - top - 1};
}

/** The panes that are on screen. */
export function areasOf(ui: Ui): ReadonlyMap<PaneId, Rectangle> {
	const middle = middleOf(ui);
	const placed = isTooSmall(ui.size) ? [] : arrange(ui.state.zoomed ? ui.focus : ui.view.layout(middle, ui), middle);
	return new Map(placed.map(({id, area}) => [id, area]));
}

/** How many rows of a table a pane shows, inside its borders and under the header. A dialog has two rows of buttons. */
export const roomIn = (ui: Ui, pane: PaneId): number => (areasOf(ui).get(pane)?.height ?? middleOf(ui).height - 1) - 3;
