import {flow, paragraphs, type Block} from '../../terminal/flow.js';
import {dim, type Line, type Span} from '../../terminal/line.js';
import {clamp} from '../../util/values.js';
import type {Size} from '../layout.js';
import type {PaneId, State} from '../state.js';
import type {Body} from '../view.js';

export type Content = Omit<Body, 'title'>;

export function scrolled(state: State, pane: PaneId | 'dialog', lines: readonly Line[], height: number): Content {
	const lastTop = Math.max(0, lines.length - height);
	const top = Math.min(state.places[pane]?.top ?? 0, lastTop);
	return {
		lines: lines.slice(top, top + height),
		note: lastTop > 0 ? (top < lastTop ? `${lastTop - top} more ↓` : 'end') : undefined,
		move: by => ({type: 'place', pane, place: {index: 0, top: clamp(top + by, 0, lastTop)}}),
	};
}

/** Prose that scrolls. */
export const textPane = (state: State, pane: PaneId, blocks: readonly Block[], {width, height}: Size): Content =>
	scrolled(state, pane, flow(blocks, width), height);

/** Says why a pane has nothing else to show. */
export const notice = (text: string, {width}: Size, style: (text: string) => Span = dim): Content => ({
	lines: flow(paragraphs(text, style), width),
});
