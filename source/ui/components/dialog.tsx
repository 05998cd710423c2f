import {useLayoutEffect, useMemo, type ReactNode} from 'react';
import {flow, paragraphs, type Block} from '../../terminal/flow.js';
import {bad, dim, inverse, lineWidth, strong, type Line} from '../../terminal/line.js';
import {consent, dialogPane, isAsking, type Dialog as DialogState} from '../state.js';
import type {Moment} from '../view.js';
import {Body, Bordered} from './border.js';
import {usePane, useScreen} from './context.js';
import {useScrolled} from './detail.js';
import {typedLine} from './form.js';
import {helpBlocks} from './help.js';

const widest = 110;

const button = (key: string, label: string): Line => [strong(key), ` ${label}   `];
const defaultButton = (label: string): Line => [inverse(` enter ${label} `), '   '];
const close = defaultButton('close');
const cancel = button('esc', 'cancel');

function contentOf(dialog: DialogState, moment: Moment): {title: string; blocks: readonly Block[]; buttons: Line} {
	switch (dialog.kind) {
		case 'palette':
		case 'help':
			return {title: 'Keys', blocks: helpBlocks(moment), buttons: close};
		case 'preparing':
			return {title: 'Preview', blocks: [[dim('Reading the store…')]], buttons: cancel};
		case 'refused':
			return {title: 'Nothing was changed', blocks: paragraphs(dialog.message, bad), buttons: close};
		case 'confirm': {
			const {title, blocks, verb} = dialog.preview;
			return {title: `${title}?`, blocks, buttons: [...cancel, 'Type ', strong(consent), ` and Enter to ${verb}: `]};
		}
		case 'outcome': {
			const {blocks, changedTo} = dialog.outcome;
			const buttons = changedTo ? [...defaultButton('see it as it is now'), ...button('esc', 'close')] : close;
			return {title: 'Result', blocks, buttons};
		}
	}
}

function TextAndButtons({lines, buttons}: {readonly lines: readonly Line[]; readonly buttons: Line}): ReactNode {
	const {state} = useScreen();
	const {width, height} = usePane();
	const text = useScrolled(lines, height - 2);
	const answer = isAsking(state) ? typedLine(state, width - lineWidth(buttons)) : [];
	return <Body lines={[...text.lines, [], [...buttons, ...answer]]} note={text.note} />;
}

/** Centred over the panes, and no taller than its text. */
export function Dialog({dialog}: {readonly dialog: DialogState}): ReactNode {
	const screen = useScreen();
	const {middle, drawn} = screen;
	const width = Math.min(widest, middle.width - 4);
	// A plan can have thousands of rows, so its lines are laid out once.
	const {title, lines, buttons} = useMemo(() => {
		const {blocks, ...content} = contentOf(dialog, screen);
		return {...content, lines: flow(blocks, width - 4)};
	}, [dialog, width]);
	useLayoutEffect(() => void (drawn.dialog = dialog), [drawn, dialog]);

	const height = Math.min(lines.length + 4, middle.height);
	const left = Math.floor((middle.width - width) / 2);
	const top = middle.top + Math.floor((middle.height - height) / 2);
	return (
		<Bordered id={dialogPane} area={{left, top, width, height}} title={title} isFocused isUpdating={false}>
			<TextAndButtons lines={lines} buttons={buttons} />
		</Bordered>
	);
}
