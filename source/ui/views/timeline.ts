import {findSession} from '../../analysis/lookup.js';
import {timelineBackwards, type TimelineEntry} from '../../analysis/timeline.js';
import {paragraphs, type Block} from '../../terminal/flow.js';
import {dim} from '../../terminal/line.js';
import {count} from '../../util/values.js';
import {fullTime} from '../../wording/time.js';
import {entryLine, textIn, timelineColumns, whyNoEntries} from '../../wording/timeline.js';
import type {Result} from '../background.js';
import {reduce, type Action} from '../reducer.js';
import {filterOf} from '../state.js';
import type {Scene, View} from '../view.js';
import {selectEvent} from '../widgets/event-list.js';
import {listPane, selectedIndex, selectedRow, type List} from '../widgets/list.js';
import {notice, textPane} from '../widgets/text.js';
import {rowsPerPage, searchRows, timeOfRow, TimelineWindow, type Row} from './timeline-rows.js';

function entriesOf({state, snapshot}: Scene): Iterable<TimelineEntry> {
	const {agentId = '', key = ''} = state.timeline ?? {};
	return timelineBackwards(snapshot, agentId, key);
}

/** What changes when the timeline does. Reading it far back is slow, so a scrolled one ignores other sessions' writes. */
function signsOfChange({state, snapshot}: Scene, isAtEnd: boolean): unknown[] {
	if (isAtEnd || snapshot.heldTranscripts) return [snapshot];
	const {agentId = '', key = ''} = state.timeline ?? {};
	return [findSession(snapshot, key, agentId), snapshot.shared.log?.head(key, agentId)?.lastSequence, snapshot.rereads];
}

function listOf(scene: Scene): {list: List<Row>; hasEarlier: boolean} {
	const {state, derived} = scene;
	const inputs = [state.timeline, ...signsOfChange(scene, state.following.entries === true)];
	const window = derived.remember('timeline', inputs, () => new TimelineWindow(entriesOf(scene)));
	const list = (): List<Row> => ({pane: 'entries', rows: window.rows, idOf: row => row.id, newest: 'last'});
	const selected = state.following.entries ? undefined : state.places.entries?.id;
	window.extendTo(selected ? timeOfRow(selected) : Infinity);
	if (window.hasEarlier && selectedIndex(state, list()) < rowsPerPage / 2) window.extend();
	return {list: list(), hasEarlier: window.hasEarlier};
}

function matchesOf(scene: Scene): Result<readonly string[]> | undefined {
	const query = filterOf(scene.state, 'timeline').trim();
	const search = () => searchRows(entriesOf(scene), query);
	return query ? scene.derived.search([scene.state.timeline, query], signsOfChange(scene, false), search) : undefined;
}

/** Moves to the match that the operator asked for, once the matches are known. The search wraps at either end. */
function seekActions(scene: Scene): Action[] {
	const {seek} = scene.state;
	const {value: matches, isPending} = (seek && matchesOf(scene)) ?? {isPending: true};
	if (isPending || !matches) return [];
	const {list} = listOf(scene);
	const index = selectedIndex(scene.state, list);
	const newer = new Set(list.rows.slice(seek === 'older' ? index : index + 1).map(row => row.id));
	const id =
		seek === 'newer'
			? (matches.findLast(match => newer.has(match)) ?? matches.at(-1))
			: (matches.find(match => !newer.has(match)) ?? matches[0]);
	return [...(id ? [{type: 'select', pane: 'entries', id} as const] : []), {type: 'seek', to: undefined}];
}

function searchNote(scene: Scene, selected: Row): string | undefined {
	const result = matchesOf(scene);
	if (!result) return undefined;
	const {value: matches = [], failure, isPending} = result;
	const place = matches.indexOf(selected.id) + 1;
	const tally = place > 0 ? `match ${place} of ${matches.length}` : count(matches.length, 'match', 'matches');
	return `/${filterOf(scene.state, 'timeline')} · ${failure ? 'cannot be read' : isPending ? 'searching…' : tally}`;
}

function entryBlocks({state, clock}: Scene, entry: TimelineEntry): Block[] {
	const text = textIn(entry);
	const heading = [dim(`${fullTime(entry.at, clock)}  `), ...entryLine(entry)];
	if (entry.source === 'signal') return [heading, [dim('Enter shows who was notified.')]];
	if (!text) return [heading];
	return [heading, ...(state.showsText ? paragraphs(text) : [[dim('Message text is hidden. Press v to show it.')]])];
}

export function timelineView(asked: Scene): View {
	const seeking = seekActions(asked);
	const scene = {...asked, state: seeking.reduce(reduce, asked.state)};
	const {state, snapshot, clock} = scene;
	const {agentId = '', key = ''} = state.timeline ?? {};
	const about = ({entry}: Row) => ({
		copy:
			state.showsText && textIn(entry) ? {what: 'the text', text: textIn(entry) ?? ''} : {what: 'the key', text: key},
		open: (): Action[] =>
			entry.source === 'signal'
				? [
						{type: 'narrow-events', key},
						selectEvent('log', entry.sequence),
						{type: 'show', view: 'events', pane: 'log', canReturn: true},
					]
				: [{type: 'toggle', name: 'showsText'}],
	});
	return {
		layout: () => ({stacked: [['entries', 0.68], ['entry']]}),
		session: () => findSession(snapshot, key, agentId),
		panes: {
			entries(size) {
				const {list, hasEarlier} = listOf(scene);
				const row = selectedRow(state, list);
				const title = `Timeline · ${key}`;
				if (!row) return {title, ...notice(whyNoEntries(snapshot, agentId), size)};
				const columns = timelineColumns(clock, state.showsText).map(column => ({
					...column,
					cell: ({entry}: Row, width: number) => column.cell(entry, width),
				}));
				const content = listPane(state, list, columns, size);
				return {
					title,
					...content,
					...about(row),
					note: searchNote(scene, row) ?? (hasEarlier ? 'more above' : content.note),
					settle: [...seeking, ...(content.settle ?? [])],
				};
			},
			entry(size) {
				const row = selectedRow(state, listOf(scene).list);
				return {
					title: 'Entry',
					...(row
						? {...textPane(state, 'entry', entryBlocks(scene, row.entry), size), ...about(row)}
						: notice('No entry is selected.', size)),
				};
			},
		},
	};
}
