import type {Watch, WatchDetail} from '../analysis/watchers.js';
import type {Clock} from '../model/reset.js';
import {afterAcknowledgement, afterRestart, mostOwedEvents} from '../model/signals/cursor.js';
import {field, type Block} from '../terminal/flow.js';
import {bad, dim, good, strong, warn, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {count} from '../util/values.js';
import {kindSpan, positionInWords} from './events.js';
import {namedKey} from './names.js';
import {relative, shortTime} from './time.js';

export type NamedWatch = Watch & {readonly names: Readonly<Record<'watcher' | 'target', string>>};

const shownEvents = 10;

export function watchState({state, stranded}: Watch): Span {
	if (stranded) return bad('stranded');
	return state === 'caught-up' ? good('caught up') : warn(state);
}

const sequence = (title: string, name: 'lastSeen' | 'notified' | 'material'): Column<Watch> => ({
	title,
	width: Math.max(6, title.length),
	align: 'right',
	cell: watch => [String(watch.cursor[name])],
});

export const watchColumns = {
	watcher: {
		title: 'WATCHER',
		share: 2,
		cell: ({names, cursor}, width) => namedKey(names.watcher, cursor.watcher, width),
	},
	target: {title: 'TARGET', share: 3, cell: ({names, cursor}, width) => namedKey(names.target, cursor.target, width)},
	state: {title: 'STATE', width: 9, cell: watch => [watchState(watch)]},
	seen: sequence('SEEN', 'lastSeen'),
	notified: sequence('NOTIFIED', 'notified'),
	material: sequence('MATERIAL', 'material'),
} satisfies Record<string, Column<NamedWatch>>;

const origins = {
	ambient: 'ambient: main watches a room once a human writes in it',
	spawn: 'by spawning this child',
	explicit: 'explicit: it asked to watch',
};

function outlook({watch: {cursor, state, stranded}, absent}: WatchDetail): Block[] {
	if (stranded) {
		return [
			field(
				'Next',
				`No notice is queued and acknowledging does nothing, because it was recorded for ${cursor.storePath ?? 'no store'}. A new watch starts afresh.`,
			),
		];
	}
	if (state === 'caught-up') return [field('Next', 'Nothing, until a material event.')];
	const acknowledged = afterAcknowledgement(cursor);
	const onTurn = state === 'frozen' ? `opens one more notice, since ${acknowledged.lastSeen}` : 'catches up';
	const onRestart = absent.watcher
		? ['does nothing, since the watcher has no session']
		: [`queues the notice again, since ${cursor.lastSeen}`, dim(` (${positionInWords(afterRestart(cursor))})`)];
	return [field('Next turn', onTurn, dim(` (${positionInWords(acknowledged)})`)), field('Restart', ...onRestart)];
}

export function watchBlocks(detail: WatchDetail, clock: Clock): Block[] {
	const {watch, origin, owed, isBehindPruning, absent} = detail;
	const {cursor, notice} = watch;
	const noRow = (isAbsent: boolean) => dim(isAbsent ? ' (no session row)' : '');
	const owedLines = owed
		.slice(0, shownEvents)
		.map(event =>
			field(
				'',
				`#${event.sequence} `,
				kindSpan(event.kind),
				dim(
					` ${shortTime(event.occurredAt, clock)}${event.sequence > cursor.notified ? ', after the open notice' : ''}`,
				),
			),
		);
	return [
		field('Watcher', strong(cursor.watcher), noRow(absent.watcher)),
		field('Target', strong(cursor.target), noRow(absent.target)),
		field(
			'State',
			watchState(watch),
			`: ${positionInWords(cursor)}`,
			dim(`, moved ${relative(cursor.updatedAt, clock)}`),
		),
		field('Began', origins[origin]),
		...(notice ? [field('Notice', notice)] : []),
		...outlook(detail),
		field('Owed', owed.length === mostOwedEvents ? `${mostOwedEvents} events or more` : count(owed.length, 'event')),
		...(isBehindPruning ? [field('', warn('and some that have been pruned'))] : []),
		...owedLines,
	];
}
