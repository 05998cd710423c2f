import {useInput, usePaste, useWindowSize} from 'ink';
import {useLayoutEffect, useSyncExternalStore, type ReactNode} from 'react';
import type {Palette} from '../terminal/line.js';
import {Screen} from './components/screen.js';
import type {Controller} from './controller.js';
import {keyNames} from './keys/names.js';
import {useJobControl} from './use-job-control.js';
import {useMouse} from './use-mouse.js';
import {useCtrlC} from './use-ctrl-c.js';

type Props = {readonly controller: Controller; readonly palette: Palette; readonly hasMouse: boolean};

export function App({controller, palette, hasMouse}: Props): ReactNode {
	const {store, drawn} = controller;
	const frame = useSyncExternalStore(store.subscribe, store.frame);
	const {columns, rows} = useWindowSize();
	useLayoutEffect(store.update, [store, columns, rows]);
	useInput((input, key) => void controller.press(keyNames(input, key)));
	useCtrlC(controller.interrupt);
	usePaste(text => void controller.paste(text));
	useJobControl(useMouse(hasMouse ? controller.point : undefined));
	return frame && <Screen frame={frame} palette={palette} drawn={drawn} />;
}
