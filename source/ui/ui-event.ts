import type {Stretch} from './caret.js';
import type {Prompt} from './keys/binding.js';
import type {Dialog, FieldId, Fields, PaneId, Place, State, ViewId} from './state.js';

/** Every way in which the state can change. */
export type UiEvent =
	| {readonly type: 'show'; readonly view: ViewId; readonly pane?: PaneId; readonly canReturn?: boolean}
	| {readonly type: 'cycle-pane'; readonly by: 1 | -1}
	| {readonly type: 'back'}
	| {readonly type: 'place'; readonly pane: PaneId; readonly place: Place | undefined; readonly follows?: boolean}
	| {readonly type: 'select'; readonly pane: PaneId; readonly id: string}
	| {readonly type: 'follow'; readonly pane: PaneId; readonly follows: boolean}
	| {readonly type: 'toggle'; readonly name: 'zoomed' | 'paused'}
	| {readonly type: 'set'; readonly view: ViewId; readonly values: object}
	| {readonly type: 'fill'; readonly fields: Fields}
	| {readonly type: 'edit'; readonly field: FieldId; readonly prompt?: Prompt}
	| {readonly type: 'type'; readonly text: string}
	| {readonly type: 'erase'; readonly what: Stretch | 'all'}
	| {readonly type: 'move-caret'; readonly over: Stretch}
	| {readonly type: 'stop-editing'; readonly keep: boolean}
	| {readonly type: 'dialog'; readonly dialog: Dialog | undefined}
	| {readonly type: 'progress'; readonly text: string | undefined}
	| {readonly type: 'toast'; readonly toast: State['toast']};
