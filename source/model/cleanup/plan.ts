import {collect, each, type Task} from '../../util/task.js';
import {day} from '../../util/units.js';
import {compareKeyBytes, isCronRunKey, normalizeKey} from '../keys.js';
import type {Rules} from '../releases.js';
import {activityOf, type Session} from '../session.js';
import type {DmScope} from '../settings.js';
import {capTrigger, type Limits} from './limits.js';
import {classifyKey, pinHolds, protectionOf, type KeyClass, type Protection} from './protections.js';

export type CleanupAction = 'keep' | 'archive' | 'delete';
export type Pass = 'missing' | 'dm-scope' | 'probe' | 'dashboard' | 'age' | 'cap' | 'disk';

export type PlannedRow = {
	readonly session: Session;
	readonly key: KeyClass;
	readonly protection?: Protection;
	action: CleanupAction;
	/** The pass that takes the row. */
	pass?: Pass;
	/** For a kept row: the rule that takes it first if nothing touches it, and after which instant. */
	due?: {readonly pass: 'dashboard' | 'age' | 'reaper'; readonly at: number; readonly action: CleanupAction};
};

export type CleanupInput = {
	readonly agentId: string;
	/** In the order of `sessions.json` for a JSON store; any order for SQLite. */
	readonly sessions: readonly Session[];
	readonly limits: Limits;
	readonly rules: Rules;
	readonly now: number;
	readonly dmScope: DmScope;
	readonly fixDmScope?: boolean;
	/** Given for `--fix-missing`. */
	readonly lacksMessages?: (session: Session) => boolean;
	readonly activeKey?: string;
	/** The gateway's own maintenance, which waits for a higher count before it applies the cap. */
	readonly automatic?: boolean;
};

function heldKeys({sessions, activeKey, rules}: CleanupInput): Set<string> {
	const held = new Set<string>();
	if (!activeKey?.trim()) return held;
	const byKey = new Map(sessions.map(session => [normalizeKey(session.key), session]));
	let row = byKey.get(normalizeKey(activeKey));
	while (row && !held.has(row.key)) {
		held.add(row.key);
		if (rules.store === 'json' || (rules.capArchives && row.archivedAt !== undefined)) break;
		row = byKey.get(normalizeKey(row.parentSessionKey ?? ''));
	}
	return held;
}

function isMissing({session, key}: PlannedRow, {rules, lacksMessages}: CleanupInput): boolean {
	if (!lacksMessages || (key.agentId && !session.sessionId)) return false;
	const spared =
		session.archivedAt !== undefined ||
		session.modelSelectionLocked ||
		session.initializationPending ||
		session.sessionId === session.key;
	return !(rules.protectsPrimary && spared) && lacksMessages(session);
}

function isRetiredDm({session, key}: PlannedRow, input: CleanupInput): boolean {
	if (!input.fixDmScope || input.dmScope !== 'main' || session.key === input.activeKey) return false;
	if (input.rules.protectsPrimary && session.archivedAt !== undefined) return false;
	return key.agentId === input.agentId && /^(?!agent:)([^:]+:){0,2}direct:[^:]+$/.test(key.rest);
}

function isOldProbe({session, key, protection}: PlannedRow, {rules, now}: CleanupInput): boolean {
	const spared = rules.protectsPrimary ? protection !== undefined : protection === 'held';
	return key.probe && !spared && session.updatedAt !== undefined && session.updatedAt < now - day;
}

function dashboardDue({session, key, protection}: PlannedRow, {rules, limits}: CleanupInput): PlannedRow['due'] {
	if (!limits.archiveDashboardAfter || !key.agentId || !key.rest.startsWith('dashboard:')) return undefined;
	const exempt = rules.protectsConversations
		? protection !== undefined && protection !== 'recent'
		: protection === 'held' ||
			protection === 'archived' ||
			(session.pinnedAt !== undefined && pinHolds(session, key, rules));
	const activity = activityOf(session);
	if (exempt || activity <= 0) return undefined;
	const grace = Math.max(limits.archiveDashboardAfter, (rules.protectsConversations && limits.preserveRecent) || 0);
	return {pass: 'dashboard', at: activity + grace, action: 'archive'};
}

function ageDue({session, key, protection}: PlannedRow, {rules, limits}: CleanupInput): PlannedRow['due'] {
	if ((protection && protection !== 'recent') || session.updatedAt === undefined) return undefined;
	const recentUntil = protection ? activityOf(session) + (limits.preserveRecent ?? 0) : 0;
	const action = rules.ageArchives && !key.synthetic ? 'archive' : 'delete';
	return {pass: 'age', at: Math.max(session.updatedAt + limits.pruneAfter, recentUntil), action};
}

/** The cron service's reaper is no pass of cleanup, and heeds no protection. */
function reaperDue({session, key}: PlannedRow, {limits}: CleanupInput): PlannedRow['due'] {
	const {cronRetention, isCronRunning} = limits;
	if (!isCronRunning || cronRetention === undefined || session.updatedAt === undefined) return undefined;
	const isRun = key.rest.startsWith('cron:') && isCronRunKey(session.key);
	return isRun ? {pass: 'reaper', at: session.updatedAt + cronRetention, action: 'delete'} : undefined;
}

/** Whether the row counts towards `maxEntries` once its planned action is done. */
export const countsTowardsCap = (
	{session, action}: Pick<PlannedRow, 'session' | 'action'>,
	{capArchives}: Rules,
): boolean => action !== 'delete' && !(capArchives && (action === 'archive' || session.archivedAt !== undefined));

function oldestFirst(rows: readonly PlannedRow[], rules: Rules): PlannedRow[] {
	const age = ({session}: PlannedRow) => (rules.capArchives ? activityOf(session) : (session.updatedAt ?? -Infinity));
	// On a tie the row later in store order goes first. The sort is stable, so reversing settles it for JSON.
	return rows
		.toReversed()
		.sort((a, b) => age(a) - age(b) || (rules.store === 'json' ? 0 : compareKeyBytes(b.session.key, a.session.key)));
}

/** What an enforcing run does to each row, in the order the sessions were given. */
export function* planCleanup(input: CleanupInput): Task<PlannedRow[]> {
	const {rules, limits, now} = input;
	const guard = {rules, now, preserveRecent: limits.preserveRecent, held: heldKeys(input)};
	const take = (row: PlannedRow, pass: Pass, action: CleanupAction) =>
		Object.assign(row, {pass, action, due: undefined});

	const rows = yield* collect(input.sessions, session => {
		const key = classifyKey(session.key, rules);
		const protection = protectionOf(session, key, guard);
		const row: PlannedRow = {session, key, protection, action: 'keep', pass: undefined, due: undefined};
		if (isMissing(row, input)) return take(row, 'missing', 'delete');
		return isRetiredDm(row, input) ? take(row, 'dm-scope', 'delete') : row;
	});
	const counted = () => rows.reduce((total, row) => total + Number(countsTowardsCap(row, rules)), 0);
	const threshold = input.automatic ? capTrigger(limits.maxEntries) : limits.maxEntries + 1;

	const underPressure = counted() >= threshold;
	yield* each(rows, row => {
		if (row.pass) return;
		if (underPressure && isOldProbe(row, input)) take(row, 'probe', 'delete');
		for (const due of [dashboardDue(row, input), ageDue(row, input), reaperDue(row, input)]) {
			if (!due || row.action !== 'keep') continue;
			if (due.at < now && due.pass !== 'reaper') take(row, due.pass, due.action);
			else if (!row.due || due.at < row.due.at) row.due = due;
		}
	});

	const remaining = counted();
	if (remaining < threshold) return rows;
	const candidates = rows.filter(row => !row.pass && !row.protection);
	yield;
	for (const row of oldestFirst(candidates, rules).slice(0, remaining - limits.maxEntries)) {
		take(row, 'cap', rules.capArchives && !row.key.synthetic ? 'archive' : 'delete');
	}
	return rows;
}

const archiveReasons: Partial<Record<Pass, string>> = {
	dashboard: 'stale-dashboard',
	age: 'age-retention',
	cap: 'active-session-cap',
};

/** The `archiveReason` that the gateway writes on a row it archives. */
export const archiveReasonOf = ({action, pass}: PlannedRow, rules: Rules): string | undefined =>
	action === 'archive' && pass && rules.capArchives ? archiveReasons[pass] : undefined;
