import type {ReactNode} from 'react';
import type {Overview} from '../questions/overview.js';
import type {AskLive} from './answers.js';
import type {FormField} from './form.js';
import type {Controls, KeyBinding} from './keys/binding.js';
import type {Layout, Size} from './layout.js';
import type {List} from './list.js';
import type {PaneId, State, ViewId} from './state.js';
import type {UiEvent} from './ui-event.js';

/** The moment that is drawn. */
export type Moment = {
	readonly state: State;
	readonly view: View;
	readonly focus: PaneId;
	readonly overview: Overview;
	readonly size: Size;
};

/** The moment, and a way to ask the source about it. */
export type Ui = Moment & {readonly ask: AskLive};

export type Clip = {readonly what: string; readonly text: string};

export type SelectedSession = {
	readonly agentId: string;
	readonly key: string;
	readonly pinnedAt?: number;
	readonly archivedAt?: number;
};

/** What the keys do in one pane. A pane with no list and no form is text that scrolls. */
export type PaneKeys = {
	readonly list?: (ui: Ui) => List;
	readonly form?: readonly FormField[];
	/** The pane whose selection this one describes. It starts from its top when that moves. */
	readonly describes?: PaneId;
	/** The list that `f` keeps to its newest row. */
	readonly follows?: PaneId;
	readonly open?: (ui: Ui) => readonly UiEvent[] | undefined;
	readonly copy?: (ui: Ui) => Clip | undefined;
};

/** One screen of the program. `views/list.ts` names them all. */
export type View<Props = object> = {
	readonly id: ViewId;
	readonly title: string;
	/** Its number in the header. A view with none is reached from another. */
	readonly tab?: number;
	/** In the order that Tab visits them. */
	readonly panes: Readonly<Record<PaneId, PaneKeys>>;
	/** The list that `/` works on. Typing selects the best match, unless the list is in the order of time. */
	readonly filter: {readonly pane: PaneId; readonly keepsSelection?: boolean; readonly isSearch?: boolean};
	readonly keys: readonly KeyBinding[];
	readonly session?: (ui: Ui) => SelectedSession | undefined;
	/** While there are any, an action applies to these. */
	readonly marked?: (ui: Ui) => readonly SelectedSession[];
	/** The keys that apply to its `session`. */
	readonly offers?: ReadonlyArray<'actions' | 'trace'>;
	readonly layout: (size: Size, ui: Ui) => Layout;
	/** Asks for everything that the component draws. */
	readonly read: (ui: Ui) => Props;
	Component(props: Props): ReactNode;
	/** Runs in place of a plain switch when its number is pressed. */
	readonly enter?: (controls: Controls) => Promise<void>;
	/** Adds to what an event does while this view is showing. */
	readonly reduce?: (after: State, event: UiEvent, before: State) => State;
	/** The events that follow from an answer having arrived. */
	readonly settle?: (ui: Ui) => readonly UiEvent[];
};

export const firstPane = ({panes}: View): PaneId => Object.keys(panes)[0] ?? '';

export const focusIn = (view: View, {focus}: State): PaneId => focus[view.id] ?? firstPane(view);

export const keyClip = (key: string | undefined): Clip | undefined => (key ? {what: 'the key', text: key} : undefined);
