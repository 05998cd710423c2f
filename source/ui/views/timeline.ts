import {findSession} from '../../analysis/lookup.js';
import {timelineBackwards, withTextUpTo, type TimelineEntry} from '../../analysis/timeline.js';
import {paragraphs, type Block} from '../../text/flow.js';
import {dim} from '../../text/line.js';
import {fullTime} from '../../text/time.js';
import {entryLine, textIn, timelineColumns, whyNoEntries} from '../../text/timeline.js';
import type {Action} from '../reducer.js';
import type {Scene, View} from '../view.js';
import {selectEvent} from '../widgets/event-list.js';
import {listPane, selectedIndex, selectedRow, type List} from '../widgets/list.js';
import {notice, textPane} from '../widgets/text.js';

type Row = {readonly id: string; readonly entry: TimelineEntry};

const entriesPerPage = 100;
const longestText = 8000;

/** The end of a timeline, which grows backwards as the operator scrolls. */
class Window {
	/** Oldest first. */
	rows: readonly Row[] = [];
	hasEarlier = true;
	#failure?: Error;
	readonly #repeats = new Map<string, number>();

	constructor(private readonly entries: Iterator<TimelineEntry, undefined>) {}

	/** A generator that has thrown reports only that it is done, which would read as an empty timeline. */
	#next(): TimelineEntry | undefined {
		if (this.#failure) throw this.#failure;
		try {
			return this.entries.next().value;
		} catch (error) {
			if (error instanceof Error) this.#failure = error;
			throw error;
		}
	}

	extend(): void {
		const page: Row[] = [];
		while (this.hasEarlier && page.length < entriesPerPage) {
			const entry = this.#next();
			this.hasEarlier = entry !== undefined;
			if (!entry) break;
			// The id has to survive new entries at the end, so it cannot be a position.
			const name = `${entry.at} ${entry.kind}`;
			const repeat = (this.#repeats.get(name) ?? 0) + 1;
			this.#repeats.set(name, repeat);
			page.push({id: `${name} ${repeat}`, entry: withTextUpTo(entry, longestText)});
		}
		this.rows = [...page.reverse(), ...this.rows];
	}
}

function listOf({state, snapshot, derived}: Scene): {list: List<Row>; hasEarlier: boolean} {
	const {agentId = '', key = ''} = state.timeline ?? {};
	const inputs = [
		state.timeline,
		findSession(snapshot, key, agentId),
		snapshot.shared.log?.head(key, agentId)?.lastSequence,
		state.following.entries && snapshot,
	];
	const window = derived.remember('timeline', inputs, () => new Window(timelineBackwards(snapshot, agentId, key)));
	const list = (): List<Row> => ({pane: 'entries', rows: window.rows, idOf: row => row.id, newest: 'last'});
	const selectedAt = state.following.entries ? Infinity : Number.parseInt(state.places.entries?.id ?? '', 10);
	while (window.hasEarlier && (window.rows[0]?.entry.at ?? Infinity) > Math.min(selectedAt, Number.MAX_VALUE))
		window.extend();
	if (window.hasEarlier && selectedIndex(state, list()) < entriesPerPage / 2) window.extend();
	return {list: list(), hasEarlier: window.hasEarlier};
}

function entryBlocks({state, clock}: Scene, entry: TimelineEntry): Block[] {
	const text = textIn(entry);
	const heading = [dim(`${fullTime(entry.at, clock)}  `), ...entryLine(entry)];
	if (entry.source === 'signal') return [heading, [dim('Enter shows who was notified.')]];
	if (!text) return [heading];
	return [heading, ...(state.showsText ? paragraphs(text) : [[dim('Message text is hidden. Press v to show it.')]])];
}

export function timelineView(scene: Scene): View {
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
				return {title, ...content, ...about(row), note: hasEarlier ? 'more above' : content.note};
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
