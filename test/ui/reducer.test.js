import fc from 'fast-check';
import {expect, test} from 'vitest';
import {longestField, reduce} from '../../source/ui/reducer.js';
import {filterField, filterOf, initialState} from '../../source/ui/state.js';
import {focusIn} from '../../source/ui/view.js';
import {eventsState, showEvent} from '../../source/ui/views/events/state.js';
import {viewNamed, views} from '../../source/ui/views/index.js';
import {showTimeline, timelineState} from '../../source/ui/views/timeline/state.js';

const after = (...events) => events.flat().reduce(reduce, initialState);
const focusOf = state => focusIn(viewNamed(state.view), state);

const back = {type: 'back'};
const zoom = {type: 'toggle', name: 'zoomed'};
const select = (pane, id) => ({type: 'select', pane, id});
const scroll = (pane, top) => ({type: 'place', pane, place: {index: 0, top}});
const dialog = kind => ({type: 'dialog', dialog: kind && {kind}});
const filter = (view, text) => [
	{type: 'edit', field: filterField(view)},
	{type: 'type', text},
	{type: 'stop-editing', keep: true},
];
const timeline = showTimeline({agentId: 'main', key: 'agent:main:main'});

test('Esc undoes one thing at a time: the zoom, the filter, the pane, and the view', () => {
	const start = [{type: 'show', view: 'watchers', pane: 'watch'}, filter('watchers', 'ops'), zoom];
	const seen = [0, 1, 2, 3, 4].map(presses => {
		const state = after(...start, Array(presses).fill(back));
		return [state.zoomed, filterOf(state, 'watchers'), focusOf(state)];
	});
	expect(seen).toEqual([
		[true, 'ops', 'watch'],
		[false, 'ops', 'watch'],
		[false, '', 'watch'],
		[false, '', 'watches'],
		[false, '', 'sessions'],
	]);
});

test('Esc returns to the view that led to the events, and widens them again', () => {
	const narrowed = [{type: 'show', view: 'watchers'}, showEvent('7', 'agent:main:main')];
	expect(eventsState.of(after(...narrowed)).key).toBe('agent:main:main');
	const state = after(...narrowed, back);
	expect([state.view, eventsState.of(state).key]).toEqual(['watchers', undefined]);
});

test('a pane that describes a selection starts from its top only when that changes', () => {
	const scrolled = [select('sessions', 'a'), scroll('detail', 4)];
	const reordered = {type: 'place', pane: 'sessions', place: {id: 'a', index: 9, top: 3}};
	expect(after(scrolled, reordered).places.detail.top).toBe(4);
	expect(after(scrolled, select('sessions', 'b')).places.detail).toBeUndefined();
});

test('typing a filter gives up the selection, except in the order of time, and clearing it does not', () => {
	expect(after(select('sessions', 'a'), filter('sessions', 'x')).places.sessions).toBeUndefined();
	expect(after(filter('sessions', 'x'), select('sessions', 'a'), back).places.sessions.id).toBe('a');
	expect(after(showEvent('7'), filter('events', 'x')).places.log.id).toBe('7');
});

test('cancelling an edit brings back what was there', () => {
	const edit = [
		{type: 'edit', field: filterField('sessions')},
		{type: 'erase', what: 'word-back'},
		{type: 'type', text: 'bo'},
	];
	expect(filterOf(after(filter('sessions', 'is:pinned ann'), edit), 'sessions')).toBe('is:pinned bo');
	const cancelled = after(filter('sessions', 'is:pinned ann'), edit, {type: 'stop-editing', keep: false});
	expect([filterOf(cancelled, 'sessions'), cancelled.editing]).toEqual(['is:pinned ann', undefined]);
});

test.each([
	['yes', ''],
	['ye', ''],
	['I said ', 'I said '],
])('%j typed before a preview appears leaves %j as its answer', (text, answer) => {
	expect(after(dialog('preparing'), {type: 'type', text}, dialog('confirm')).fields.confirmation).toBe(answer);
});

test('a search in a timeline asks for the nearest match, and clearing it asks for none', () => {
	expect(timelineState.of(after(timeline, filter('timeline', 'plan'))).seek).toBe('nearest');
	expect(timelineState.of(after(timeline, filter('timeline', 'plan'), back)).seek).toBeUndefined();
});

test('no two views share a tab or a pane', () => {
	const names = views.flatMap(view => [view.tab ?? view.id, ...Object.keys(view.panes).map(pane => `pane ${pane}`)]);
	expect(new Set(names).size).toBe(names.length);
});

test('after any events the focus is in the view, fields are bounded, and text shows only in its timeline', () => {
	const step = fc.oneof(
		fc.constantFrom(...views).map(({id}) => [{type: 'show', view: id, canReturn: true}]),
		fc.constantFrom(back, zoom, {type: 'cycle-pane', by: 1}, {type: 'cycle-pane', by: -1}).map(event => [event]),
		fc.constant([...timeline, timelineState.set({showsText: true})]),
		fc.constantFrom(...views).map(({id}) => filter(id, 'x'.repeat(longestField - 1))),
	);
	fc.assert(
		fc.property(fc.array(step, {maxLength: 12}), steps => {
			const state = after(...steps);
			expect(Object.keys(viewNamed(state.view).panes)).toContain(focusOf(state));
			expect(Math.max(0, ...Object.values(state.fields).map(text => text.length))).toBeLessThanOrEqual(longestField);
			expect(state.view === 'timeline' || !timelineState.of(state).showsText).toBe(true);
		}),
	);
});
