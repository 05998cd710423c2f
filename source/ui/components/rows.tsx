import {Box, Text} from 'ink';
import {memo, type ReactNode} from 'react';
import {paint, type Line} from '../../terminal/line.js';
import type {Rectangle} from '../layout.js';
import {useScreen} from './context.js';

/** A row is one finished string, so Ink lays out one node for it, and none while it stays the same. */
const Row = memo(function Row({text}: {readonly text: string}) {
	return <Text>{text || ' '}</Text>;
});

export function Rows({lines}: {readonly lines: readonly Line[]}): ReactNode {
	const {palette} = useScreen();
	return lines.map((line, index) => <Row key={index} text={paint(line, palette)} />);
}

export function Placed({area, children}: {readonly area: Rectangle; readonly children: ReactNode}): ReactNode {
	return (
		<Box position="absolute" flexDirection="column" {...area}>
			{children}
		</Box>
	);
}
