import {useLayoutEffect, type ReactNode} from 'react';
import {flow, type Block} from '../../terminal/flow.js';
import type {Line} from '../../terminal/line.js';
import {Body} from './border.js';
import {usePane, useScreen} from './context.js';

/** The lines that the pane has scrolled to, and a note of how many are left. */
export function useScrolled(lines: readonly Line[], height: number): {lines: readonly Line[]; note?: string} {
	const {state, drawn} = useScreen();
	const {id} = usePane();
	const lastTop = Math.max(0, lines.length - height);
	const top = Math.min(state.places[id]?.top ?? 0, lastTop);
	useLayoutEffect(() => void drawn.lastTops.set(id, lastTop), [drawn, id, lastTop]);
	return {
		lines: lines.slice(top, top + height),
		note: lastTop > 0 ? (top < lastTop ? `${lastTop - top} more ↓` : 'end') : undefined,
	};
}

/** Prose that scrolls. */
export function Detail({blocks}: {readonly blocks: readonly Block[]}): ReactNode {
	const {width, height} = usePane();
	return <Body {...useScrolled(flow(blocks, width), height)} />;
}
