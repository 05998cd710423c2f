import type {PaneId} from './state.js';

export type Size = {readonly width: number; readonly height: number};
export type Rectangle = Size & {readonly left: number; readonly top: number};

/** A number above 1 is that many cells, and one up to 1 a share. The last part takes what is left. */
export type Part = readonly [layout: Layout, extent?: number];
export type Layout = PaneId | {readonly beside: readonly Part[]} | {readonly stacked: readonly Part[]};

export const smallest: Size = {width: 80, height: 24};

export const isTooSmall = ({width, height}: Size): boolean => width < smallest.width || height < smallest.height;

export const isWide = ({width}: Size): boolean => width >= 120;

export function arrange(layout: Layout, area: Rectangle): Array<{id: PaneId; area: Rectangle}> {
	if (typeof layout === 'string') return [{id: layout, area}];
	const [parts, start, length] =
		'beside' in layout ? ([layout.beside, 'left', 'width'] as const) : ([layout.stacked, 'top', 'height'] as const);
	let used = 0;
	return parts.flatMap(([part, extent = 0.5], index) => {
		const wanted = extent > 1 ? extent : Math.round(area[length] * extent);
		const cells = index === parts.length - 1 ? area[length] - used : wanted;
		const placed = arrange(part, {...area, [start]: area[start] + used, [length]: cells});
		used += cells;
		return placed;
	});
}

/** The width of a list's pane. Its detail goes beside it only once that takes nothing from the narrowest list. */
const listWidthIn = (size: Size) =>
	isWide(size) ? Math.max(Math.floor(size.width * 0.6), smallest.width, size.width - 72) : smallest.width;

/** The room that such a list may use inside its pane. */
export const widestListIn = (size: Size): number => listWidthIn(size) - 4;

/** A list with its detail: side by side where there is room, else one above the other. */
export const listAndDetail = (size: Size, list: PaneId, detail: PaneId): Layout =>
	isWide(size)
		? {beside: [[list, listWidthIn(size)], [detail]]}
		: {stacked: [[list, Math.max(Math.round(size.height * 0.44), size.height - 17)], [detail]]};
