import {placeOf, type EventStream, type StreamEvent} from '../../analysis/stream.js';
import {warn} from '../../terminal/line.js';
import {clamp} from '../../util/values.js';
import {eventColumns} from '../../wording/events.js';
import type {Size} from '../layout.js';
import type {Action} from '../reducer.js';
import {focusOf, type PaneId, type State} from '../state.js';
import type {Scene} from '../view.js';
import {markedLine, rowTable} from './list.js';
import type {Content} from './text.js';

export function selectedEvent(state: State, pane: PaneId, stream: EventStream): StreamEvent | undefined {
	return stream.nearest(state.following[pane] ? Infinity : Number(state.places[pane]?.id ?? Infinity));
}

/** Selects an event and stops following. `row` is where on the screen it should stand. */
export const selectEvent = (pane: PaneId, place: number, row = 5): Action => ({
	type: 'place',
	pane,
	follows: false,
	place: {id: String(place), index: row, top: 0},
});

/** A window on the stream around the selected event. The log is never loaded, so its place is an event and not a number. */
export function eventList(
	{state, clock, snapshot}: Scene,
	pane: PaneId,
	stream: EventStream,
	selected: StreamEvent,
	{width, height}: Size,
	key?: string,
): Content {
	const room = height - 1;
	const place = placeOf(selected);
	const later = state.following[pane] ? [] : stream.after(place, room - 1);
	const wantedRow = clamp(Math.max(state.places[pane]?.index ?? 0, room - 1 - later.length), 0, room - 1);
	const earlier = stream.before(place, wantedRow);
	const isAtStart = earlier.length < wantedRow || (wantedRow === 0 && stream.before(place, 1).length === 0);
	const prunedUpTo = isAtStart ? (snapshot.shared.log?.prunedUpTo(key) ?? 0) : 0;

	const table = rowTable(eventColumns(clock), width);
	const lines = [
		table.header,
		...(prunedUpTo > 0 ? [[warn(`  ── earlier events, up to #${prunedUpTo}, were pruned ──`)]] : []),
		...[...earlier, selected, ...later].map(event =>
			markedLine(table.line(event), event === selected, focusOf(state) === pane),
		),
	];
	return {
		lines,
		settle: [{type: 'place', pane, place: {id: String(place), index: earlier.length, top: 0}}],
		move(by) {
			if (by === Infinity) return {type: 'place', pane, place: {index: 0, top: 0}, follows: true};
			const target =
				by === -Infinity ? stream.nearest(0) : by > 0 ? stream.after(place, by).at(-1) : stream.before(place, -by)[0];
			return target && selectEvent(pane, placeOf(target), clamp(earlier.length + by, 0, room - 1));
		},
	};
}
