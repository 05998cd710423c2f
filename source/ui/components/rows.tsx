import {Box, Text} from 'ink';
import {memo, useMemo, type ReactNode} from 'react';
import {paint, type Line} from '../../terminal/line.js';
import {memoByObject} from '../../util/memo.js';
import type {Rectangle} from '../layout.js';
import {useScreen} from './context.js';

/** A row is one finished string, so Ink lays out one node for it, and none while it stays the same. */
const Row = memo(function Row({text}: {readonly text: string}) {
	return <Text>{text || ' '}</Text>;
});

export function Rows({lines}: {readonly lines: readonly Line[]}): ReactNode {
	const {palette} = useScreen();
	const painted = useMemo(() => memoByObject((line: Line) => paint(line, palette)), [palette]);
	return lines.map((line, index) => <Row key={index} text={painted(line)} />);
}

export function Placed({area, children}: {readonly area: Rectangle; readonly children: ReactNode}): ReactNode {
	return (
		<Box position="absolute" flexDirection="column" {...area}>
			{children}
		</Box>
	);
}
