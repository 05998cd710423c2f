import {useMemo, type ReactNode} from 'react';
import {accent, cut, dim, fit, lineWidth, strong, title as titled, type Line} from '../../terminal/line.js';
import {memoByObject} from '../../util/memo.js';
import type {Rectangle} from '../layout.js';
import {PaneContext, usePane, type PaneFacts} from './context.js';
import {Placed, Rows} from './rows.js';

/** The focused pane has a heavier border, so that focus shows without colour too. */
const borders = {
	plain: {style: dim, topLeft: '╭', topRight: '╮', bottomLeft: '╰', bottomRight: '╯', across: '─', down: '│'},
	focused: {style: accent, topLeft: '┏', topRight: '┓', bottomLeft: '┗', bottomRight: '┛', across: '━', down: '┃'},
};

const borderOf = (isFocused: boolean) => (isFocused ? borders.focused : borders.plain);

type Props = Omit<PaneFacts, 'width' | 'height'> & {
	readonly area: Rectangle;
	readonly title: string;
	readonly children: ReactNode;
};

/** The top of a border, with its title. Its child ends in a `Body`, which draws the rest. */
export function Bordered({area, title, children, ...pane}: Props): ReactNode {
	const {style, topLeft, topRight, across} = borderOf(pane.isFocused);
	const width = area.width - 4;
	const heading = cut([(pane.isFocused ? titled : strong)(` ${title} `)], width);
	const top = [style(topLeft + across), ...heading, style(across.repeat(width + 1 - lineWidth(heading)) + topRight)];
	return (
		<Placed area={area}>
			<Rows lines={[top]} />
			<PaneContext value={{...pane, width, height: area.height - 2}}>{children}</PaneContext>
		</Placed>
	);
}

const emptyLine: Line = [];

/** Fills the pane with lines, and closes its border with a note. */
export function Body({lines, note}: {readonly lines: readonly Line[]; readonly note?: string}): ReactNode {
	const {width, height, isFocused, isUpdating} = usePane();
	const {style, bottomLeft, bottomRight, across, down} = borderOf(isFocused);
	const text = isUpdating ? 'updating…' : note;
	const ending = text ? cut([dim(` ${text} `)], width) : [];
	const framed = useMemo(
		() => memoByObject((line: Line): Line => [style(down), ' ', ...fit(line, width), ' ', style(down)]),
		[style, down, width],
	);
	const rows = Array.from({length: height}, (_, row) => framed(lines[row] ?? emptyLine));
	const bottom = [
		style(bottomLeft + across.repeat(width + 1 - lineWidth(ending))),
		...ending,
		style(across + bottomRight),
	];
	return <Rows lines={[...rows, bottom]} />;
}
