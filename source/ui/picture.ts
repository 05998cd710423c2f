import {accent, cut, dim, fit, lineWidth, paint, strong, title, type Line, type Palette} from '../terminal/line.js';
import {innerSize, type Frame, type Panel} from './frame.js';
import type {Rectangle, Size} from './layout.js';

export type PanelPicture = {readonly id: string; readonly area: Rectangle; readonly rows: readonly string[]};

/** A frame as finished strings. Two equal pictures look the same, so the second need not be drawn. */
export type Picture = {
	readonly size: Size;
	readonly header: readonly string[];
	readonly panels: readonly PanelPicture[];
	readonly footer: string;
};

/** The focused pane has a heavier border, so that focus shows without colour too. */
const borders = {plain: ['╭', '╮', '╰', '╯', '─', '│'], focused: ['┏', '┓', '┗', '┛', '━', '┃']} as const;

function boxed({area, body, isFocused}: Panel): Line[] {
	const [topLeft, topRight, bottomLeft, bottomRight, across, down] = isFocused ? borders.focused : borders.plain;
	const edge = isFocused ? accent : dim;
	const {width, height} = innerSize(area);
	const heading = cut([(isFocused ? title : strong)(` ${body.title} `)], width);
	const note = body.note ? cut([dim(` ${body.note} `)], width) : [];
	return [
		[edge(topLeft + across), ...heading, edge(across.repeat(width + 1 - lineWidth(heading)) + topRight)],
		...Array.from({length: height}, (_, row) => [
			edge(down),
			' ',
			...fit(body.lines[row] ?? [], width),
			' ',
			edge(down),
		]),
		[edge(bottomLeft + across.repeat(width + 1 - lineWidth(note))), ...note, edge(across + bottomRight)],
	];
}

export function pictureOf({size, header, panels, footer = []}: Frame, palette: Palette): Picture {
	const row = (line: Line) => paint(cut(line, size.width), palette);
	return {
		size,
		header: header.map(row),
		panels: panels.map(panel => ({
			id: panel.id,
			area: panel.area,
			rows: boxed(panel).map(line => paint(line, palette)),
		})),
		footer: row(footer),
	};
}
