import type {Request} from '../actions/context.js';
import type {Outcome} from '../actions/perform.js';
import type {Preview} from '../actions/preview.js';
import type {SortOrder} from '../analysis/sort.js';
import type {Edit} from '../config/edits.js';

/** Each view's panes, in the order Tab visits them. */
export const panesOf = {
	sessions: ['sessions', 'detail', 'stream', 'cursors'],
	events: ['log', 'step'],
	watchers: ['watches', 'watch'],
	routing: ['message', 'trace', 'scopes', 'conversations', 'consequences'],
	cleanup: ['plan', 'summary', 'whatIf'],
	findings: ['findings', 'finding'],
	timeline: ['entries', 'entry'],
} as const;

export type ViewId = keyof typeof panesOf;
export type PaneId = (typeof panesOf)[ViewId][number];

export const tabs = ['sessions', 'events', 'watchers', 'routing', 'cleanup', 'findings'] as const;

export const messageFields = [
	'channel',
	'account',
	'peer',
	'thread',
	'parentPeer',
	'guild',
	'team',
	'roles',
	'cron',
	'hook',
	'agent',
] as const;
export const whatIfFields = ['pruneAfter', 'maxEntries', 'preserveRecent', 'date', 'activeKey'] as const;

/** Everything that can be typed into: a form's field, a view's filter, a one-line prompt, or a dialog's answer. */
export type Field =
	(typeof messageFields)[number] | (typeof whatIfFields)[number] | `${ViewId}Filter` | Prompt | 'confirmation';
export type Prompt = 'goTo' | 'propose' | 'send';
export type Fields = Readonly<Partial<Record<Field, string>>>;

/** Where a pane stands. The selection is its `id`; `index` is only where to look first, or land if that row has gone. */
export type Place = {readonly id?: string; readonly index: number; readonly top: number};

export type Dialog =
	| {readonly kind: 'help'}
	| {readonly kind: 'preparing'; readonly request: Request}
	| {readonly kind: 'confirm'; readonly preview: Preview}
	| {readonly kind: 'refused'; readonly message: string}
	| {readonly kind: 'outcome'; readonly outcome: Outcome};

export type Toggle = 'zoomed' | 'paused' | 'absoluteTime' | 'narrowed' | 'showsText' | 'fixDmScope' | 'fixMissing';

export type State = Readonly<Record<Toggle, boolean>> & {
	readonly view: ViewId;
	/** The view that Esc returns to after Enter led here. */
	readonly cameFrom?: ViewId;
	readonly focus: Readonly<Partial<Record<ViewId, PaneId>>>;
	readonly places: Readonly<Partial<Record<PaneId | 'dialog', Place>>>;
	/** Panes whose selection keeps to their newest row. */
	readonly following: Readonly<Partial<Record<PaneId, boolean>>>;
	readonly fields: Fields;
	readonly editing?: {readonly field: Field; readonly original: string};
	readonly sort: SortOrder;
	/** The one session that the Events view is narrowed to. */
	readonly eventsKey?: string;
	readonly timeline?: {readonly agentId: string; readonly key: string};
	/** Set while the timeline has yet to move to a match of its search. */
	readonly seek?: 'nearest' | 'older' | 'newer';
	/** What-if edits that the Routing view simulates. */
	readonly proposal: readonly Edit[];
	readonly dialog?: Dialog;
	/** Set while an action runs. */
	readonly progress?: string;
	readonly toast?: {readonly text: string; readonly isError?: boolean};
};

export const initialState: State = {
	view: 'sessions',
	focus: {},
	places: {},
	following: {stream: true, log: true, entries: true},
	fields: {},
	sort: 'updated',
	proposal: [],
	zoomed: false,
	paused: false,
	absoluteTime: false,
	narrowed: false,
	showsText: false,
	fixDmScope: false,
	fixMissing: false,
};

export const focusOf = ({view, focus}: State): PaneId => focus[view] ?? panesOf[view][0];

export const filterOf = ({fields}: State, view: ViewId): string => fields[`${view}Filter`] ?? '';

/** The only text that confirms an action. */
export const consent = 'yes';

/** An action's dialog takes every character as text, from the moment it opens. */
export const isAsking = ({dialog}: State): boolean => dialog?.kind === 'preparing' || dialog?.kind === 'confirm';
