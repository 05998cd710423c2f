import {findSession, requireSession} from '../analysis/lookup.js';
import {resolveKey} from '../analysis/resolve-key.js';
import {timelineBackwards, withTextUpTo, type TimelineEntry} from '../analysis/timeline.js';
import {refOf, type SessionRef} from '../model/session.js';
import {gapAt} from '../model/transcript.js';
import type {Snapshot} from '../store/snapshot.js';
import {Failure} from '../util/failure.js';
import {textIn} from '../wording/timeline.js';
import {ifReady, type Context} from './context.js';
import {indexIn, pageOf, pageStep, type Page, type Window} from './page.js';
import {searchRows, TimelineWindow, timeOfRow, type TimelineRow} from './timeline-window.js';

export type Seek = 'nearest' | 'older' | 'newer';

type Params = {
	readonly agentId: string;
	readonly key: string;
	readonly showsText: boolean;
	readonly search: string;
	/** Moves from the window's row to a match, once the matches are known. */
	readonly seek?: Seek;
	readonly window: Window;
};

export type Search = 'searching' | 'unreadable' | {readonly matches: number; readonly place: number};

export type TimelinePage = Page<{readonly entry: TimelineEntry; readonly hasText: boolean}> & {
	readonly session?: SessionRef;
	readonly search?: Search;
};

const idOf = (row: TimelineRow) => row.id;

const findRows = (snapshot: Snapshot, agentId: string, key: string, search: string) =>
	searchRows(timelineBackwards(snapshot, agentId, key), search);

function matchesOf(context: Context, {agentId, key, search}: Params): readonly string[] | 'searching' | 'unreadable' {
	try {
		return ifReady(() => context.inBackground(findRows, agentId, key, search)) ?? 'searching';
	} catch (error) {
		if (error instanceof Failure) return 'unreadable';
		throw error;
	}
}

/** The search wraps at either end. */
function sought(rows: readonly TimelineRow[], index: number, matches: readonly string[], seek: Seek) {
	const newer = new Set(rows.slice(seek === 'older' ? index : index + 1).map(idOf));
	return seek === 'newer'
		? (matches.findLast(match => newer.has(match)) ?? matches.at(-1))
		: (matches.find(match => !newer.has(match)) ?? matches[0]);
}

/** Reads back until the window's row has its full reach above it, and gives that row's id. */
function readBackTo(timeline: TimelineWindow, window: Window): string | undefined {
	const time = window.id === undefined ? Infinity : timeOfRow(window.id);
	if ((timeline.rows[0]?.entry.at ?? Infinity) >= time) timeline.extend(time);
	const id = timeline.rows[indexIn(timeline.rows, idOf, window)]?.id;
	while (timeline.hasEarlier && indexIn(timeline.rows, idOf, {...window, id}) < window.reach + pageStep)
		timeline.extend();
	return id;
}

export function timeline(context: Context, params: Params): TimelinePage {
	const {agentId, key, showsText, search, seek, window} = params;
	const loaded = context.placeIn(`${agentId} ${key}`, () => new TimelineWindow(agentId, key));
	const matches = search ? matchesOf(context, params) : undefined;
	const id = loaded.readAt(context.snapshot, () => {
		const selected = readBackTo(loaded, window);
		if (!seek || typeof matches !== 'object') return selected;
		const match = sought(loaded.rows, indexIn(loaded.rows, idOf, {...window, id: selected}), matches, seek);
		return readBackTo(loaded, {...window, id: match ?? selected});
	});
	const toRow = ({entry}: TimelineRow) => ({
		entry: showsText ? entry : withTextUpTo(entry, 0),
		hasText: Boolean(textIn(entry)),
	});
	const session = findSession(context.snapshot, key, agentId);
	return {
		...pageOf(loaded.rows, idOf, {...window, id}, toRow),
		nearest: id === window.id ? undefined : id,
		hasEarlier: loaded.hasEarlier,
		session: session && refOf(session),
		search: typeof matches === 'object' ? {matches: matches.length, place: matches.indexOf(id ?? '') + 1} : matches,
	};
}

type EntriesParams = {readonly key: string; readonly showsText: boolean; readonly limit: number};

/** The latest entries of a key that the operator typed, oldest first. */
export function timelineEntries({snapshot}: Context, {key: typed, showsText, limit}: EntriesParams) {
	const {key, agentId} = resolveKey(snapshot, typed);
	const entries: TimelineEntry[] = [];
	for (const entry of timelineBackwards(snapshot, agentId, key)) {
		if (entries.push(withTextUpTo(entry, showsText ? Infinity : 0)) === limit) break;
	}
	if (entries.length === 0) requireSession(snapshot, key);
	const gaps = entries.flatMap(entry =>
		entry.source === 'transcript' && entry.file ? gapAt(entry, agentId, key, entry.file) : [],
	);
	return {agentId, key, entries: entries.reverse(), gaps};
}
