import type {ReactNode} from 'react';
import {dim, fit, strong} from '../../terminal/line.js';
import {selectedCommand, type Command} from '../keys/palette.js';
import {keyLabel} from '../keys/table.js';
import {dialogPane} from '../state.js';
import {Body, Bordered} from './border.js';
import {useScreen} from './context.js';
import {typedLine} from './form.js';
import {markedLine, markerWidth} from './table.js';

const [widest, mostRows, keyWidth] = [90, 16, 7];

/** Every command that applies here, narrowed as the operator types. */
export function CommandPalette({commands}: {readonly commands: readonly Command[]}): ReactNode {
	const {state, middle} = useScreen();
	const width = Math.min(widest, middle.width - 4);
	const room = Math.min(mostRows, middle.height - 5);
	const selected = selectedCommand(state, commands);
	const top = Math.max(0, selected - room + 1);
	const rows = commands.slice(top, top + room).map(({name, key}, index) => {
		const line = [
			...fit([name], width - 4 - markerWidth - keyWidth),
			...fit([strong(keyLabel(key))], keyWidth, 'right'),
		];
		return markedLine(line, top + index === selected, true);
	});
	const area = {left: Math.floor((middle.width - width) / 2), top: middle.top + 1, width, height: room + 4};
	return (
		<Bordered id={dialogPane} area={area} title="Commands" isFocused isUpdating={false}>
			<Body
				lines={[
					[strong(': '), ...typedLine(state, width - 6)],
					[],
					...(rows.length > 0 ? rows : [[dim('No command here has those words.')]]),
				]}
				note={commands.length > room ? `${selected + 1}/${commands.length}` : undefined}
			/>
		</Bordered>
	);
}
