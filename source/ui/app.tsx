import {Box, Text, useInput, usePaste, useWindowSize} from 'ink';
import {memo, useLayoutEffect, useSyncExternalStore, type ReactElement} from 'react';
import type {Controller} from './controller.js';
import {keyNames} from './keys.js';
import type {PanelPicture} from './picture.js';
import {useJobControl} from './use-job-control.js';

const Row = memo(function Row({text}: {readonly text: string}) {
	return <Text>{text || ' '}</Text>;
});

function Panel({area, rows}: Omit<PanelPicture, 'id'>): ReactElement {
	return (
		<Box position="absolute" flexDirection="column" {...area}>
			{rows.map((text, index) => (
				<Row key={index} text={text} />
			))}
		</Box>
	);
}

export function App({controller}: {readonly controller: Controller}): ReactElement {
	const {size, header, panels, footer} = useSyncExternalStore(controller.subscribe, controller.picture);
	const {columns, rows} = useWindowSize();
	useLayoutEffect(controller.redraw, [controller, columns, rows]);
	useInput((input, key) => controller.press(keyNames(input, key)));
	usePaste(text => controller.paste(text));
	useJobControl();

	return (
		<Box width={size.width} height={size.height}>
			<Panel area={{left: 0, top: 0, width: size.width, height: header.length}} rows={header} />
			{panels.map(panel => (
				<Panel key={panel.id} area={panel.area} rows={panel.rows} />
			))}
			{footer && <Panel area={{left: 0, top: size.height - 1, width: size.width, height: 1}} rows={[footer]} />}
		</Box>
	);
}
