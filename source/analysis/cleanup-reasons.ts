import type {Limits} from '../model/cleanup/limits.js';
import type {PlannedRow} from '../model/cleanup/plan.js';
import {pinHolds, type Protection} from '../model/cleanup/protections.js';
import {isCronRunKey} from '../model/keys.js';
import type {Rules} from '../model/releases.js';
import {activityOf} from '../model/session.js';
import {day, exactDuration, hour, minute, second, shortSize} from '../util/units.js';
import {count} from '../util/values.js';
import type {StorePlan} from './cleanup.js';

export const protectionNames: Record<Protection, string> = {
	held: 'held by --active-key',
	archived: 'already archived',
	pinned: 'pinned',
	'model-locked': 'model-locked',
	running: 'running',
	primary: 'main session',
	thread: 'thread',
	group: 'group',
	dm: 'direct message',
	external: 'delivers to a channel',
	recent: 'within preserveRecent',
};

const lengths = [
	[day, 'day'],
	[hour, 'hour'],
	[minute, 'minute'],
	[second, 'second'],
] as const;

export function lengthInWords(milliseconds: number): string {
	const [length, unit] = lengths.find(([size]) => milliseconds >= size) ?? lengths[3];
	return count(Math.round(milliseconds / length), unit);
}

type Judged = {readonly limits: Limits; readonly rules: Rules; readonly now: number};

function outlook({pass, at}: NonNullable<PlannedRow['due']>, now: number): string {
	if (pass === 'reaper')
		return `the cron reaper deletes it ${at < now ? 'at its next run' : `in ${lengthInWords(at - now)}`}`;
	return `${lengthInWords(at - now)} short of ${pass === 'age' ? 'pruneAfter' : 'archiveDashboardAfter'}`;
}

/** A protection does not hold against every rule, so the first one that will take the row is named beside it. */
function keptReason({protection, due, session}: PlannedRow, {now, limits}: Judged): string {
	if (limits.cronDoubt && isCronRunKey(session.key)) return 'when the cron reaper deletes it is unknown';
	if (!protection) return due ? outlook(due, now) : 'has no updatedAt to age by';
	return due ? `${protectionNames[protection]}; ${outlook(due, now)}` : protectionNames[protection];
}

function baseReason(row: PlannedRow, judged: Judged): string {
	const {session, pass} = row;
	const {limits, now} = judged;
	const unwritten = lengthInWords(now - (session.updatedAt ?? now));
	switch (pass) {
		case 'missing':
			return 'no message in its transcript (--fix-missing)';
		case 'dm-scope':
			return 'peer row under dmScope main (--fix-dm-scope)';
		case 'probe':
			return 'model probe over a day old, in a store over maxEntries';
		case 'dashboard':
			return `idle ${lengthInWords(now - activityOf(session))}, past archiveDashboardAfter ${exactDuration(limits.archiveDashboardAfter ?? 0)}`;
		case 'age':
			return `${unwritten} old, past pruneAfter ${exactDuration(limits.pruneAfter)}`;
		case 'cap':
			return `among the oldest over maxEntries ${limits.maxEntries}`;
		case 'disk':
			return 'among the oldest over maxDiskBytes';
		case undefined:
			return keptReason(row, judged);
	}
}

/** Why the plan does what it does with a row, a kept one too. */
export function reasonOf(row: PlannedRow, judged: Judged): string {
	const isPinIgnored =
		row.session.pinnedAt !== undefined && !row.protection && !pinHolds(row.session, row.key, judged.rules);
	return baseReason(row, judged) + (isPinIgnored ? '; its pin does not count' : '');
}

/** Why eviction cannot do what it sets out to, if that is so. */
export function floorInWords({disk: {floor, budget}}: StorePlan): string | undefined {
	if (!floor || !budget) return undefined;
	const part =
		floor.largest.bytes < 0.95 * floor.bytes ? `${shortSize(floor.largest.bytes)} of it` : 'nearly all of it';
	return `Eviction takes all the past history that it may, and still cannot reach the high-water mark of ${shortSize(budget.highWaterBytes)}: at least ${shortSize(floor.bytes)} stays, ${part} in ${floor.largest.name}`;
}
