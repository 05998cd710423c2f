import type {ReactNode} from 'react';
import {flow, paragraphs} from '../../terminal/flow.js';
import {dim, type Span} from '../../terminal/line.js';
import {Body} from './border.js';
import {usePane} from './context.js';

/** Says why a pane has nothing else to show. */
export function Notice({
	text,
	style = dim,
}: {
	readonly text: string;
	readonly style?: (text: string) => Span;
}): ReactNode {
	return <Body lines={flow(paragraphs(text, style), usePane().width)} />;
}
