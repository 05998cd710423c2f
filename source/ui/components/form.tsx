import type {ReactNode} from 'react';
import {accent, dim, fit, inverse, type Line} from '../../terminal/line.js';
import {formList, isOn, type FormField} from '../form.js';
import type {State} from '../state.js';
import {Body} from './border.js';
import {usePane, useScreen} from './context.js';
import {markedLine, markerWidth} from './table.js';

/** Text being typed, showing its end, with the caret after it. */
export function typedLine(text: string, width: number): Line {
	const end = Array.from(text)
		.slice(-Math.max(1, width - 1))
		.join('');
	return [accent(end), inverse(' ')];
}

function valueLine(state: State, {id, hint = '', isSwitch}: FormField, width: number): Line {
	if (isSwitch) return [isOn(state, id) ? accent('on') : dim('off')];
	const text = state.fields[id] ?? '';
	if (state.editing?.field === id) return typedLine(text, width);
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
