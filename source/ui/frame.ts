import type {Findings} from '../questions/findings.js';
import type {Answer} from './answers.js';
import {areasOf, middleOf, roomIn} from './areas.js';
import type {KeyBinding} from './keys/binding.js';
import type {Command} from './keys/palette.js';
import {activeBindings, paletteCommands} from './keys/table.js';
import type {Rectangle} from './layout.js';
import {settled} from './list.js';
import type {PaneId} from './state.js';
import type {UiEvent} from './ui-event.js';
import type {Moment, Ui} from './view.js';
import {askFindings} from './views/findings/state.js';

/** Everything that React draws from. Drawing asks nothing further. */
export type Frame = Moment & {
	/** For the view's component. */
	readonly props: object;
	readonly middle: Rectangle;
	readonly areas: ReadonlyMap<PaneId, Rectangle>;
	readonly findings: Answer<Findings>;
	readonly bindings: readonly KeyBinding[];
	/** While the palette is open. */
	readonly commands?: readonly Command[];
};

/** The events that bring the state in line with the answers. */
export function settling(ui: Ui): UiEvent[] {
	const places = [...areasOf(ui).keys()].flatMap(pane => {
		const list = ui.view.panes[pane]?.list?.(ui);
		return list ? settled(list, roomIn(ui, pane)) : [];
	});
	return [...places, ...(ui.view.settle?.(ui) ?? [])];
}

export function frameOf(ui: Ui): Frame {
	return {
		...ui,
		props: ui.view.read(ui),
		middle: middleOf(ui),
		areas: areasOf(ui),
		findings: askFindings(ui),
		bindings: activeBindings(ui),
		commands: ui.state.dialog?.kind === 'palette' ? paletteCommands(ui) : undefined,
	};
}
