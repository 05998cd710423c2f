import type {Setup} from '../cli/setup.js';
import type {Clock} from '../model/reset.js';
import type {Session} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import type {Line} from '../terminal/line.js';
import type {Derived} from './derived.js';
import type {Layout, Size} from './layout.js';
import type {Action} from './reducer.js';
import type {PaneId, State} from './state.js';

/** Everything a view may draw from. */
export type Scene = {
	readonly state: State;
	readonly snapshot: Snapshot;
	readonly clock: Clock;
	readonly derived: Derived;
	readonly setup: Setup;
};

export type Clip = {readonly what: string; readonly text: string};

/** A pane as drawn, with what the keys would do to it. */
export type Body = {
	readonly title: string;
	readonly note?: string;
	readonly lines: readonly Line[];
	/** Moves by rows. An infinite number means to that end. */
	readonly move?: (by: number) => Action | undefined;
	/** Records where the pane came to rest, so that the selection stays on its row when rows reorder. */
	readonly settle?: readonly Action[];
	readonly open?: () => readonly Action[];
	readonly copy?: Clip;
};

export type View = {
	readonly layout: (size: Size) => Layout;
	readonly panes: Partial<Record<PaneId, (size: Size) => Body>>;
	/** The session that the action keys mean here. */
	readonly session?: () => Session | undefined;
};
