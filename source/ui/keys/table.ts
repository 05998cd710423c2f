import {groupBy, unique} from '../../util/values.js';
import {isAsking, isBrowsing, isTyping} from '../state.js';
import type {Ui} from '../view.js';
import {views} from '../views/index.js';
import type {KeyBinding, KeyGroup} from './binding.js';
import {everywhere, moving} from './common.js';
import {demo} from './demo.js';
import {acting, confirming, dialogs, inField, typing} from './modal.js';
import {commandsAmong, inPalette, type Command} from './palette.js';
import {onSession} from './session.js';

/** The one table behind the handlers, the footer, the help and the manual. The first binding that applies wins. */
export const keyGroups: readonly KeyGroup[] = [
	{title: 'In an action’s preview', when: ({state}) => isAsking(state), bindings: confirming},
	{title: 'In the palette', when: ({state}) => state.dialog?.kind === 'palette', bindings: inPalette},
	{title: 'In any other dialog', when: ({state}) => state.dialog !== undefined && !isTyping(state), bindings: dialogs},
	{title: 'While typing', when: ({state}) => state.editing !== undefined && !state.dialog, bindings: typing},
	{
		title: 'While an action runs',
		when: ({state}) => state.progress !== undefined && isBrowsing(state),
		bindings: acting,
	},
	{title: 'In any field', when: ({state}) => isTyping(state), bindings: inField},
	...views.map(({id, title, keys}): KeyGroup => ({
		title,
		when: ({state}) => isBrowsing(state) && state.view === id,
		bindings: keys,
	})),
	{title: 'In the demo', when: ({state, overview}) => isBrowsing(state) && overview.isDemo, bindings: demo},
	{title: 'Everywhere', when: ({state}) => isBrowsing(state), bindings: everywhere},
	{
		title: 'On the selected session',
		when: ({state, view}) => isBrowsing(state) && view.offers?.includes('actions') === true,
		bindings: onSession,
	},
	{title: 'Moving', when: ({state}) => !state.editing || state.dialog !== undefined, bindings: moving},
];

export const activeBindings = (ui: Ui): KeyBinding[] =>
	keyGroups.filter(group => group.when(ui)).flatMap(group => group.bindings.filter(({when}) => when?.(ui) ?? true));

/** What the palette lists: all that a key could do in the view under it. */
export function paletteCommands(ui: Ui): readonly Command[] {
	const bindings = activeBindings({...ui, state: {...ui.state, dialog: undefined, editing: undefined}});
	return commandsAmong(
		bindings.filter(binding => !moving.includes(binding)),
		ui.state.fields.palette ?? '',
	);
}

const symbols: Record<string, string> = {up: '↑', down: '↓', left: '←', right: '→'};

export const keyLabel = (key: string): string => symbols[key] ?? key;

/** A group as the help and the manual list it. */
export const helpLines = ({bindings}: KeyGroup): Array<{readonly labels: string[]; readonly description: string}> =>
	[...groupBy(bindings, ({description}) => description)].map(([description, alike]) => ({
		labels: unique(alike.flatMap(({keys}) => keys)).map(keyLabel),
		description,
	}));
