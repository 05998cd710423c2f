import type {Request} from '../actions/context.js';
import type {ShownOutcome, ShownPreview} from '../sources/source.js';
import type {Prompt} from './keys/binding.js';

export type ViewId = string;
/** Unique among all views. */
export type PaneId = string;
/** Anything that can be typed into: a form's field, a view's filter, a prompt, or a dialog's answer. */
export type FieldId = string;
export type Fields = Readonly<Partial<Record<FieldId, string>>>;

/** Where a pane stands. The selection is its `id`; `index` is only where to look first, or land if that row has gone. */
export type Place = {readonly id?: string; readonly index: number; readonly top: number};

export type Dialog =
	| {readonly kind: 'help' | 'palette' | 'preparing'}
	| {readonly kind: 'confirm'; readonly preview: ShownPreview}
	| {readonly kind: 'refused'; readonly message: string}
	| {readonly kind: 'outcome'; readonly outcome: ShownOutcome};

export type State = {
	readonly view: ViewId;
	/** The view that Esc returns to after Enter led here. */
	readonly cameFrom?: ViewId;
	readonly focus: Readonly<Partial<Record<ViewId, PaneId>>>;
	readonly places: Readonly<Partial<Record<PaneId, Place>>>;
	/** Panes whose selection keeps to their newest row. */
	readonly following: Readonly<Partial<Record<PaneId, boolean>>>;
	readonly fields: Fields;
	/** `afterCaret` is the length of the text that follows the caret. */
	readonly editing?: {
		readonly field: FieldId;
		readonly original: string;
		readonly afterCaret: number;
		readonly prompt?: Prompt;
	};
	/** What each view keeps for itself. See `viewState`. */
	readonly views: Readonly<Partial<Record<ViewId, object>>>;
	readonly zoomed: boolean;
	readonly paused: boolean;
	readonly dialog?: Dialog;
	/** Set while an action runs. */
	readonly progress?: string;
	/** What would take back the last action. */
	readonly undo?: Request;
	readonly toast?: {readonly text: string; readonly isError?: boolean};
};

export const homeView: ViewId = 'sessions';

export const initialState: State = {
	view: homeView,
	focus: {},
	places: {},
	following: {},
	fields: {},
	views: {},
	zoomed: false,
	paused: false,
};

/** A dialog scrolls like a pane. */
export const dialogPane: PaneId = 'dialog';

export const filterField = (view: ViewId): FieldId => `${view} filter`;

export const filterOf = ({fields}: State, view: ViewId): string => fields[filterField(view)] ?? '';

/** The only text that confirms an action. */
export const consent = 'yes';

/** An action's dialog takes every character as text, from the moment it opens. */
export const isAsking = ({dialog}: State): boolean => dialog?.kind === 'preparing' || dialog?.kind === 'confirm';

/** Every character is text for a field, and no command. */
export const isTyping = (state: State): boolean =>
	state.dialog ? isAsking(state) || state.dialog.kind === 'palette' : state.editing !== undefined;

export const isBrowsing = ({dialog, editing}: State): boolean => !dialog && !editing;
