import {clamp, fold, matching} from '../../util/values.js';
import {dialogPane, type State} from '../state.js';
import {bothWays, type Controls, type KeyBinding} from './binding.js';

/** One line of the palette, which runs by pressing its key. */
export type Command = {readonly name: string; readonly key: string};

export function commandsAmong(bindings: readonly KeyBinding[], typed: string): readonly Command[] {
	const commands = new Map<string, Command>();
	const taken = new Set<string>();
	for (const {keys, description, command: name = description} of bindings) {
		// Of two bindings with one key, the first wins.
		const key = keys.find(other => !taken.has(other));
		if (key && !commands.has(name) && !keys.includes('ctrl+p')) commands.set(name, {name, key});
		for (const other of keys) taken.add(other);
	}
	const words = fold(typed).split(/\s+/).filter(Boolean);
	const found = matching([...commands.values()], typed, ({name}) => name);
	const isAtWordStarts = ({name}: Command) => Number(words.every(word => ` ${fold(name)}`.includes(` ${word}`)));
	// The closest fit comes first, since Enter runs it.
	return words.length === 0
		? found
		: found.toSorted((a, b) => isAtWordStarts(b) - isAtWordStarts(a) || a.name.length - b.name.length);
}

export const selectedCommand = ({places}: State, commands: readonly Command[]): number =>
	clamp(places[dialogPane]?.index ?? 0, 0, commands.length - 1);

async function runSelected({ui, commands, dispatch, press}: Controls): Promise<void> {
	const command = commands()[selectedCommand(ui.state, commands())];
	dispatch({type: 'dialog', dialog: undefined});
	if (command) await press(command.key);
}

export const inPalette: KeyBinding[] = [
	{keys: ['enter'], description: 'Run the selected command', hint: 'run', run: runSelected},
	{
		keys: ['esc'],
		description: 'Close',
		hint: 'close',
		run: ({dispatch}) => dispatch({type: 'dialog', dialog: undefined}),
	},
	...bothWays({
		forward: ['down', 'tab'],
		back: ['up', 'shift+tab'],
		description: 'The next or previous command',
		run: ({ui, commands, dispatch}, by) =>
			dispatch({type: 'place', pane: dialogPane, place: {index: selectedCommand(ui.state, commands()) + by, top: 0}}),
	}),
];
