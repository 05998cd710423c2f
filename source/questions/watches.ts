import {logOf, nameFor} from '../analysis/lookup.js';
import {originOf, watchDetailOf, watchesBy, watchesOf, type Watch, type WatchDetail} from '../analysis/watchers.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {matching} from '../util/values.js';
import type {NamedWatch} from '../wording/watchers.js';
import type {Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

export type WatchRow = NamedWatch & Pick<WatchDetail, 'origin'>;

type ListParams = {
	/** Only the cursors that this session holds, or that are on it. */
	readonly key?: string;
	readonly filter?: string;
	readonly pendingFirst?: boolean;
	readonly window?: Window;
};

export type WatchPage = Page<WatchRow> & {readonly stored: number; readonly pending: number};

const isPending = (watch: Watch) => watch.state !== 'caught-up';

const namesOf = (snapshot: Snapshot, {cursor}: Watch) => ({
	watcher: nameFor(snapshot, cursor.watcher),
	target: nameFor(snapshot, cursor.target),
});

const narrowed = derived(
	(snapshot: Snapshot, all: readonly Watch[], filter: string, key?: string, pendingFirst?: boolean) => {
		const ofKey = key === undefined ? all : all.filter(({cursor}) => cursor.watcher === key || cursor.target === key);
		const textOf = (watch: Watch) =>
			[watch.id, ...Object.values(namesOf(snapshot, watch)), watch.state, watch.stranded ? 'stranded' : ''].join(' ');
		const rows = matching(ofKey, filter, textOf);
		const owed = rows.filter(isPending);
		return {shown: pendingFirst ? [...owed, ...rows.filter(watch => !isPending(watch))] : rows, pending: owed.length};
	},
);

export function watches({snapshot, isLive}: Context, {key, filter = '', pendingFirst, window}: ListParams): WatchPage {
	// The screen has a banner for an unreadable log, and a command has only its exit code.
	if (!isLive) logOf(snapshot);
	const all = watchesOf(snapshot);
	const {shown, pending} = narrowed(snapshot, all, filter, key, pendingFirst);
	const toRow = (watch: Watch) => ({
		...watch,
		origin: originOf(snapshot, watch.cursor),
		names: namesOf(snapshot, watch),
	});
	return {...pageOf(shown, watch => watch.id, window, toRow), stored: all.length, pending};
}

export function watchDetail(
	{snapshot}: Context,
	{watcher, target}: {readonly watcher: string; readonly target: string},
): WatchDetail | undefined {
	const watch = watchesBy(snapshot, 'target', target).find(({cursor}) => cursor.watcher === watcher);
	return watch && watchDetailOf(snapshot, watch);
}
