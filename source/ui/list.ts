import type {AnswerOf, ParamsOf, QuestionName} from '../questions/index.js';
import type {Page, Window} from '../questions/page.js';
import {clamp} from '../util/values.js';
import type {Answer} from './answers.js';
import type {PaneId, Place, State} from './state.js';
import type {UiEvent} from './ui-event.js';
import type {Ui} from './view.js';

export type RowOf<P extends Page<unknown>> = P['rows'][number];

type Options = {
	/** The end that following keeps to. A list whose newest row is its last starts out following. */
	readonly newest?: 'first' | 'last';
	/** An id that stands for the first row, in a list that is not counted. */
	readonly firstId?: string;
	readonly slot?: string;
};

/** A page of rows with the selection on it. */
export type List<P extends Page<unknown> = Page<unknown>> = Answer<P> &
	Options & {
		readonly pane: PaneId;
		readonly place?: Place;
		readonly isFollowing: boolean;
		/** Of the selection, among all the rows. */
		readonly index: number;
		readonly selected?: RowOf<P>;
	};

type PagedQuestion = {[Name in QuestionName]: AnswerOf<Name> extends Page<unknown> ? Name : never}[QuestionName];

const end = Number.MAX_SAFE_INTEGER;

function selectionIn(state: State, pane: PaneId, {newest}: Options) {
	const place = state.places[pane];
	const isFollowing = state.following[pane] ?? newest === 'last';
	const wanted = isFollowing || !place ? {index: newest === 'last' ? end : 0} : {id: place.id, index: place.index};
	return {place, isFollowing, wanted};
}

/** The selection goes by the row's id, and by its number only when that row has gone. */
function indexOn({rows, offset, total}: Page<unknown>, {id, index}: Omit<Window, 'reach'>): number {
	const found = id === undefined ? -1 : rows.findIndex(row => row.id === id);
	return found >= 0 ? offset + found : clamp(index, 0, total - 1);
}

/** Whether the page holds the selection, and `margin` rows on each side where there are any. */
function covers(page: Page<unknown>, window: Window, margin: number): boolean {
	const {rows, offset, total, hasEarlier, hasLater} = page;
	const at = indexOn(page, window) - offset;
	const needsAbove = offset > 0 || hasEarlier ? margin : 0;
	const needsBelow = offset + rows.length < total || hasLater ? margin : 0;
	return at >= needsAbove && at < rows.length - needsBelow && (window.id ?? rows[at]?.id) === rows[at]?.id;
}

function selectOn<P extends Page<unknown>>(page: P | undefined, wanted: Omit<Window, 'reach'>) {
	if (!page) return {index: 0};
	const at = clamp(indexOn(page, wanted) - page.offset, 0, page.rows.length - 1);
	return {index: page.offset + at, selected: page.rows[at] as RowOf<P> | undefined};
}

/** A long list, of which the source sends two screens on each side of the selection, so that scrolling never waits. */
export function askList<Name extends PagedQuestion>(
	{state, size, ask}: Ui,
	pane: PaneId,
	[name, params]: readonly [Name, Omit<ParamsOf<Name>, 'window'>],
	options: Options = {},
): List<AnswerOf<Name>> {
	const {place, isFollowing, wanted} = selectionIn(state, pane, options);
	const window = {...wanted, reach: 2 * size.height};
	const {isExact, ...answer} = ask(name, {...params, window} as ParamsOf<Name>, {
		slot: `${pane} ${options.slot ?? ''}`,
		covers: page => covers(page, window, size.height),
	});
	const id = (isExact && !answer.isPending ? answer.value?.nearest : undefined) ?? wanted.id;
	return {...answer, ...options, pane, place, isFollowing, ...selectOn(answer.value, {...wanted, id})};
}

/** A list that is held whole. `startAt` is the row selected until the operator chooses one. */
export function wholeList<Row extends {readonly id: string}>(
	state: State,
	pane: PaneId,
	{value: rows, ...answer}: Answer<readonly Row[]>,
	startAt = 0,
): List<Page<Row>> {
	const place = state.places[pane];
	const page = rows && {rows, offset: 0, total: rows.length};
	return {...answer, value: page, pane, place, isFollowing: false, ...selectOn(page, place ?? {index: startAt})};
}

/** The rows on each side of the selection, nearest first. */
export function neighbours<P extends Page<unknown>>({value: page, index}: List<P>): Array<RowOf<P>> {
	return [1, -1, 2, -2].flatMap(step => page?.rows[index - page.offset + step] ?? []);
}

/** The first row in sight. Where rows are added above, the selection keeps its row on the screen. */
export function topOf({value: page, place, index, newest}: List, room: number): number {
	const {rows = [], offset = 0} = page ?? {};
	const from = newest === 'last' && place ? index - (place.index - place.top) : (place?.top ?? 0);
	return clamp(clamp(from, index - room + 1, index), offset, offset + rows.length - room);
}

/** Records where the list came to rest, so that the selection stays on its row when rows reorder. */
export function settled(list: List, room: number): UiEvent[] {
	const {pane, selected, index, isPending} = list;
	return selected && !isPending ? [{type: 'place', pane, place: {id: selected.id, index, top: topOf(list, room)}}] : [];
}

/** An infinite `by` means to that end. */
export function moved(list: List, by: number, room: number): UiEvent | undefined {
	const {pane, value: page, newest, firstId} = list;
	if (!page || !list.selected) return undefined;
	const index = clamp(list.index + by, 0, page.total - 1);
	const id = (by === -Infinity ? firstId : undefined) ?? page.rows[index - page.offset]?.id;
	const top = clamp(topOf(list, room), index - room + 1, index);
	return {type: 'place', pane, place: {id, index, top}, follows: newest === 'last' && by === Infinity};
}
