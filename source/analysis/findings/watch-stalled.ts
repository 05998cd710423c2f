import type {Session} from '../../model/session.js';
import type {Snapshot} from '../../store/snapshot.js';
import {collect, type Task} from '../../util/task.js';
import {minute} from '../../util/units.js';
import {count, groupBy, unique} from '../../util/values.js';
import {findSession, isAbsent} from '../lookup.js';
import {isRunning} from '../run-status.js';
import {isBehindPruning, watchesOf, type Watch} from '../watchers.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

const causes = {
	stranded: {
		title: 'stranded by a change of store',
		advice: 'Watch the session again. That starts afresh and forgets the unseen changes.',
	},
	pruned: {
		title: 'owed events that have been pruned',
		advice: 'Give the watcher a turn. It has to read the session itself, since the events are gone.',
	},
	missed: {
		title: 'still pending after the watcher finished a turn',
		advice: 'The notice was dropped. Restart the gateway to queue it again, then give the watcher a turn.',
	},
	gone: {title: 'on a session that is gone', advice: 'Nothing to do: a cursor is pruned after 30 days without change.'},
};

/** A turn drains notices as it starts, so only one that began well after the cursor moved has missed it. */
function finishedTurnSince(snapshot: Snapshot, watcher: Session | undefined, since: number): boolean {
	if (!watcher || isRunning(snapshot, watcher)) return false;
	// A child's `lastInteractionAt` moves when its run ends.
	const startedAt = Math.max(watcher.runStartedAt ?? 0, watcher.spawnedBy ? 0 : (watcher.lastInteractionAt ?? 0));
	return startedAt > since + minute;
}

function causeOf(snapshot: Snapshot, {cursor, state, stranded}: Watch): keyof typeof causes | undefined {
	if (isAbsent(snapshot, cursor.target)) return 'gone';
	if (stranded) return 'stranded';
	if (state === 'caught-up') return undefined;
	if (isBehindPruning(snapshot, cursor)) return 'pruned';
	return finishedTurnSince(snapshot, findSession(snapshot, cursor.watcher), cursor.updatedAt) ? 'missed' : undefined;
}

export function* watchStalled({snapshot}: Facts): Task<Diagnosis[]> {
	const stalled = yield* collect(watchesOf(snapshot), watch => {
		const cause = causeOf(snapshot, watch);
		return cause && {cause, ...watch.cursor};
	});
	return [...groupBy(stalled, item => item.cause)].flatMap(([cause, cursors]) =>
		ifAny(cursors, first => ({
			cause,
			severity: cause === 'gone' ? 'info' : 'warning',
			title: `${count(cursors.length, 'watch', 'watches')} ${causes[cause].title}`,
			basis: 'observed',
			keys: unique(cursors.map(cursor => cursor.watcher)),
			evidence: listed(
				cursors,
				({watcher, target, lastSeen, material}) => `${watcher} → ${target}: seen ${lastSeen}, material ${material}`,
			),
			fix: {summary: causes[cause].advice},
			lead: {to: 'watchers', key: `${first.watcher} ${first.target}`},
		})),
	);
}
