import {logOf, nameFor} from '../analysis/lookup.js';
import {originOf, watchDetailOf, watchesBy, watchesOf, type Watch, type WatchDetail} from '../analysis/watchers.js';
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

export function watches(context: Context, {key, filter = '', pendingFirst, window}: ListParams): WatchPage {
	const {snapshot, remember} = context;
	// The screen has a banner for an unreadable log, and a command has only its exit code.
	if (!context.isLive) logOf(snapshot);
	const all = watchesOf(snapshot);
	const namesOf = ({cursor}: Watch) => ({
		watcher: nameFor(snapshot, cursor.watcher),
		target: nameFor(snapshot, cursor.target),
	});
	const {shown, pending} = remember('shown', [all, key, filter, pendingFirst], () => {
		const narrowed =
			key === undefined ? all : all.filter(({cursor}) => cursor.watcher === key || cursor.target === key);
		const textOf = (watch: Watch) =>
			[watch.id, ...Object.values(namesOf(watch)), watch.state, watch.stranded ? 'stranded' : ''].join(' ');
		const rows = matching(narrowed, filter, textOf);
		const owed = rows.filter(isPending);
		return {shown: pendingFirst ? [...owed, ...rows.filter(watch => !isPending(watch))] : rows, pending: owed.length};
	});
	const toRow = (watch: Watch) => ({...watch, origin: originOf(snapshot, watch.cursor), names: namesOf(watch)});
	return {...pageOf(shown, watch => watch.id, window, toRow), stored: all.length, pending};
}

export function watchDetail(
	{snapshot}: Context,
	{watcher, target}: {readonly watcher: string; readonly target: string},
): WatchDetail | undefined {
	const watch = watchesBy(snapshot, 'target', target).find(({cursor}) => cursor.watcher === watcher);
	return watch && watchDetailOf(snapshot, watch);
}
