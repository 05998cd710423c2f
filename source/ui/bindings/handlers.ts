import type {Controls} from '../controls.js';
import type {Action} from '../reducer.js';
import type {Toggle, ViewId} from '../state.js';
import type {Scene} from '../view.js';

export const send =
	(...actions: Action[]) =>
	({dispatch}: Controls) =>
		dispatch(...actions);
export const toggle = (name: Toggle) => send({type: 'toggle', name});
export const isBrowsing = ({state}: Scene) => !state.dialog && !state.editing;
export const inView =
	(...views: ViewId[]) =>
	(scene: Scene) =>
		isBrowsing(scene) && views.includes(scene.state.view);
export function move(controls: Controls, by: number): void {
	controls.dispatch(controls.focused().body?.move?.(by));
}

export const open = ({focused, dispatch}: Controls) => dispatch(...(focused().body?.open?.() ?? []));

export const copyFocused = ({focused, copy}: Controls): void => copy(focused().body?.copy);
