import {accent, dim, fit, inverse, type Line} from '../../terminal/line.js';
import type {Size} from '../layout.js';
import type {Field, PaneId, State, Toggle} from '../state.js';
import {listPane, selectedRow, type List} from './list.js';
import type {Content} from './text.js';

export type FormRow = {readonly label: string} & (
	{readonly field: Field; readonly hint: string} | {readonly toggle: Toggle}
);

export const formList = (pane: PaneId, rows: readonly FormRow[]): List<FormRow> => ({
	pane,
	rows,
	idOf: row => ('field' in row ? row.field : row.toggle),
});

/** Text being typed, showing its end, with the caret after it. */
export function typedLine(text: string, width: number): Line {
	const end = Array.from(text)
		.slice(-Math.max(1, width - 1))
		.join('');
	return [accent(end), inverse(' ')];
}

function valueLine(state: State, row: FormRow, width: number): Line {
	if ('toggle' in row) return [state[row.toggle] ? accent('on') : dim('off')];
	const text = state.fields[row.field] ?? '';
	if (state.editing?.field === row.field) return typedLine(text, width);
	return [text ? accent(text) : dim(row.hint)];
}

/** Labelled values. Enter edits the selected one, or switches it. */
export function formPane(state: State, list: List<FormRow>, {width, height}: Size): Content {
	const labelWidth = Math.max(...list.rows.map(row => row.label.length)) + 1;
	const column = {
		title: '',
		cell: (row: FormRow, room: number) => [
			...fit([row.label], labelWidth),
			...valueLine(state, row, room - labelWidth),
		],
	};
	// While typing, the caret shows the place better than a bar would.
	const shown = state.editing ? {...state, focus: {[state.view]: 'trace' as const}} : state;
	const content = listPane(shown, list, [column], {width, height: height + 1});
	const row = selectedRow(state, list);
	return {
		...content,
		lines: content.lines.slice(1),
		open: () => (row ? ['field' in row ? {type: 'edit', field: row.field} : {type: 'toggle', name: row.toggle}] : []),
	};
}
