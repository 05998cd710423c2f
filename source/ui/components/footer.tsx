import type {ReactNode} from 'react';
import {accent, bad, cut, dim, lineWidth, strong, warn, type Line} from '../../terminal/line.js';
import type {Frame} from '../frame.js';
import type {KeyBinding} from '../keys/binding.js';
import {keyLabel} from '../keys/table.js';
import {filterField} from '../state.js';
import {useScreen} from './context.js';
import {typedLine} from './form.js';
import {Placed, Rows} from './rows.js';

const hintOf = ({keys: [key = ''], hint = ''}: KeyBinding): Line => [
	' ',
	strong(key === 'right' ? '←→' : keyLabel(key)),
	dim(` ${hint} `),
];

const isEssential = ({hint}: KeyBinding) => hint === 'help' || hint === 'quit';

/** As many hints as fit, with help and quit always among them. */
function hintLine(bindings: readonly KeyBinding[], width: number): Line {
	const hinted = bindings
		.filter(binding => binding.hint)
		.filter(({keys}, index, all) => all.findIndex(other => other.keys[0] === keys[0]) === index);
	const last = hinted.filter(isEssential).flatMap(hintOf);
	let used = lineWidth(last);
	const others = hinted.filter(binding => !isEssential(binding)).map(hintOf);
	return [...others.filter(line => (used += lineWidth(line)) <= width).flat(), ...last];
}

function footerLine({state, bindings, size: {width}}: Frame): Line {
	const {view, editing, toast, progress, dialog} = state;
	const label = editing?.field === filterField(view) ? '/' : editing?.prompt?.label.concat(' ');
	if (editing && label && !dialog) return [strong(` ${label}`), ...typedLine(state, width - label.length - 2)];
	if (toast) return [(toast.isError ? bad : accent)(` ${toast.text}`)];
	return progress
		? [warn(` ● ${progress}…`), ...(dialog ? [] : ['  ', strong('esc'), dim(' stop')])]
		: hintLine(bindings, width);
}

export function Footer(): ReactNode {
	const screen = useScreen();
	const {width, height} = screen.size;
	return (
		<Placed area={{left: 0, top: height - 1, width, height: 1}}>
			<Rows lines={[cut(footerLine(screen), width)]} />
		</Placed>
	);
}
