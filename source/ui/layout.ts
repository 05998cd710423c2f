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

/** A list with its detail: side by side where there is room, else one above the other. */
export const listAndDetail = (size: Size, list: PaneId, detail: PaneId, listShare = 0.58): Layout =>
	isWide(size) ? {beside: [[list, listShare], [detail]]} : {stacked: [[list, 0.42], [detail]]};
