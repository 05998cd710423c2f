import type {ReactNode} from 'react';
import {clean} from '../../terminal/clean.js';
import {accent, dim, fit, inverse, type Line} from '../../terminal/line.js';
import {graphemes, tailOf, widthOf} from '../../terminal/width.js';
import {splitAtCaret} from '../caret.js';
import {formList, isOn, type FormField} from '../form.js';
import type {State} from '../state.js';
import {Body} from './border.js';
import {usePane, useScreen} from './context.js';
import {markedLine, markerWidth} from './table.js';

/** The text being typed, with as much as fits on each side of the caret. */
export function typedLine({editing, fields}: State, width: number): Line {
	const {before, after} = splitAtCaret(fields[editing?.field ?? ''] ?? '', editing?.afterCaret ?? 0);
	const [under = ' '] = graphemes(after.slice(0, 64));
	const start = tailOf(clean(before), width - Math.max(1, Math.min(widthOf(clean(after)), Math.floor(width / 3))));
	return [accent(start), inverse(under), accent(after.slice(under.length, under.length + 4 * width))];
}

function valueLine(state: State, {id, hint = '', isSwitch}: FormField, width: number): Line {
	if (isSwitch) return [isOn(state, id) ? accent('on') : dim('off')];
	const text = state.fields[id] ?? '';
	if (state.editing?.field === id) return typedLine(state, width);
	return [text ? accent(text) : dim(hint)];
}

/** Labelled fields, one to a row. */
export function Form({fields}: {readonly fields: readonly FormField[]}): ReactNode {
	const {state} = useScreen();
	const {id, width, isFocused} = usePane();
	const {selected} = formList(state, id, fields);
	const labelWidth = Math.max(...fields.map(({label}) => label.length)) + 1;
	const room = width - markerWidth - labelWidth;
	const lines = fields.map(field => {
		const line = [...fit([field.label], labelWidth), ...fit(valueLine(state, field, room), room)];
		// While typing, the caret shows the place better than a bar would.
		return markedLine(line, field === selected, isFocused && !state.editing);
	});
	return <Body lines={lines} />;
}
