import type {SessionDetail, WatchSummary} from '../analysis/detail.js';
import type {SenderReport, Senders} from '../analysis/senders.js';
import type {Clock, ResetVerdict} from '../model/reset.js';
import type {SendVerdict} from '../model/send-policy.js';
import {isRoom, parentOf, roleOf, type Session} from '../model/session.js';
import {blank, field, type Block} from '../terminal/flow.js';
import {gauge, thousands} from '../terminal/gauge.js';
import {accent, bad, dim, fit, good, strong, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {shortKey, withShortUuids} from '../terminal/width.js';
import {count} from '../util/values.js';
import {policyInWords, resetBlocks} from './reset.js';
import {age, fullTime, missing, relative, shortTime} from './time.js';

export const mostSenders = 8;

export type JudgedSession = {readonly session: Session; readonly freshness?: ResetVerdict};

/** The one thing most worth knowing about a row's state. */
function stateOf(session: Session, isStale: boolean): Span {
	if (session.malformed) return bad('damaged');
	if (session.archivedAt !== undefined) return dim('archived');
	if (session.trouble?.recoveryGaveUp) return bad('refusing');
	if (session.status === 'running') return good('running');
	if (session.status && session.status !== 'done') return bad(session.status);
	if (isStale) return warn('stale');
	return session.pinnedAt === undefined ? '' : accent('pinned');
}

/** The label follows the key where there is room, since a UUID says nothing. */
function keyCell({key, label, archivedAt}: Session, width: number): Line {
	if (width === Infinity) return [key];
	const text = label ? shortKey(withShortUuids(key), Math.min(width, Math.max(28, width - 16))) : shortKey(key, width);
	return [archivedAt ? dim(text) : text, ...(label && width - text.length >= 8 ? [dim(`  ${label}`)] : [])];
}

export function sessionColumns(clock: Clock, absolute: boolean): Array<Column<JudgedSession>> {
	const time = (
		title: string,
		name: 'sessionStartedAt' | 'lastInteractionAt' | 'updatedAt',
	): Column<JudgedSession> => ({
		title,
		width: absolute ? 11 : title.length,
		align: 'right',
		cell: ({session: {[name]: at}}) => [at === undefined ? dim(missing) : (absolute ? shortTime : age)(at, clock)],
	});
	const nextReset = ({freshness}: JudgedSession): Line => {
		if (!freshness || (freshness.lacksZone && freshness.fresh !== false)) return [dim('unknown')];
		if (freshness.nextResetAt !== undefined) return [relative(freshness.nextResetAt, clock)];
		return [freshness.fresh ? dim('never') : warn('next msg')];
	};
	return [
		{title: 'KEY', cell: ({session}, width) => keyCell(session, width)},
		{title: 'KIND', width: 9, from: absolute ? 98 : 86, cell: ({session}) => [dim(roleOf(session))]},
		{title: 'STATE', width: 8, cell: ({session, freshness}) => [stateOf(session, freshness?.fresh === false)]},
		time('STARTED', 'sessionStartedAt'),
		time('INTERACT', 'lastInteractionAt'),
		time('UPDATED', 'updatedAt'),
		{title: 'RESETS', width: 8, align: 'right', from: absolute ? 124 : 112, cell: nextReset},
		{
			title: 'POLICY',
			width: 30,
			from: 150,
			cell: ({freshness}) => [dim(freshness ? policyInWords(freshness.policy) : '')],
		},
	];
}

export const senderName = ({channel, id, name}: SenderReport): string =>
	`${channel ?? 'client'} ${id}${name && !name.startsWith(id) ? ` (${name})` : ''}`;

export function senderBlocks(label: string, session: Session, {listed, total, people}: Senders, clock: Clock): Block[] {
	if (total === 0) return [field(label, dim('none recorded'))];
	const isShared = people > 1 && !isRoom(session);
	const rest = total - mostSenders;
	const lines = listed.slice(0, mostSenders).map((sender): Line => {
		const when = sender.inContext ? sender.lastAt && age(sender.lastAt, clock) : 'before the reset';
		return [senderName(sender), dim(when ? ` ${when}` : '')];
	});
	return [
		...(isShared ? [[warn(`${people} people share this context`)]] : []),
		...lines,
		...(rest > 0 ? [[dim(`and ${rest} more`)]] : []),
	].map((line, index) => field(index === 0 ? label : '', ...line));
}

function timeBlocks(session: Session, clock: Clock, width: number): Block[] {
	const stamps = [
		['sessionStartedAt', 'daily reset'],
		['lastInteractionAt', 'idle reset'],
		['updatedAt', 'cleanup age'],
	] as const;
	return stamps.map(([name, rule]) => {
		const at = session[name];
		const [format, room] = width >= 62 ? [fullTime, 19] : [shortTime, 11];
		const value = at === undefined ? [dim('not set')] : [format(at, clock)];
		const elapsed = width >= 50 ? fit([at === undefined ? '' : relative(at, clock)], 9, 'right') : [];
		return [...fit([name], 18), ...fit(value, room), ...elapsed, dim(` ${width >= 52 ? '→ ' : ''}${rule}`)];
	});
}

function sendInWords({action, because}: SendVerdict, source: string | undefined): Span[] {
	const why = {
		entry: 'set on the row',
		'no-policy': 'no policy is set',
		'ambiguous-key': 'the key is ambiguous',
		rule: '',
		default: 'no rule matches',
	};
	return [action === 'deny' ? bad('denied') : 'allowed', dim(`: ${[why[because], source].filter(Boolean).join(', ')}`)];
}

function watchesInWords({listed, total, pending}: WatchSummary, side: 'watcher' | 'target'): Span[] {
	const names = total > 2 ? count(total, 'session') : listed.map(watch => watch.cursor[side]).join(', ');
	return [names, pending > 0 ? warn(` ${pending} pending`) : ''];
}

export const refusalInWords = (cause: string): string =>
	`refuses new work until /new or /reset replaces it: restart recovery gave up (${cause})`;

function troubleBlocks({session: {trouble}, error, toolOnly}: SessionDetail, clock: Clock): Block[] {
	const {recoveryGaveUp, undelivered} = trouble ?? {};
	const lastTurn = toolOnly?.lastTurnSent === false ? warn(', and the last turn made no message call') : '';
	return [
		recoveryGaveUp && field('Trouble', bad(refusalInWords(recoveryGaveUp))),
		error && field('Error', bad(error)),
		undelivered?.state === 'owed' && field('Reply', bad('not delivered'), dim(` ${relative(undelivered.at, clock)}`)),
		undelivered?.state === 'sending' &&
			field('Reply', warn('not known to be sent'), dim(` ${relative(undelivered.at, clock)}`)),
		toolOnly &&
			field(
				'Replies',
				'final text is not posted under visibleReplies message_tool',
				lastTurn,
				dim(`  ${toolOnly.source}`),
			),
	].filter(block => typeof block === 'object');
}

type Surroundings = {readonly clock: Clock; readonly width: number};

/** A key of many lines would push everything else out of sight. */
const isLong = ({key}: Session, width: number) => key.length > 3 * width;

/** The start of the detail, which needs only the row. */
export const headBlocks = (session: Session, {clock, width}: Surroundings): Block[] => [
	...(isLong(session, width) ? [] : [[strong(session.key)]]),
	...timeBlocks(session, clock, width),
];

export function detailBlocks(detail: SessionDetail, cleanup: Line | undefined, {clock, width}: Surroundings): Block[] {
	const {session, freshness, policySource = '', senders, watchedBy, watching, send, sendSource, stateVersion} = detail;
	const {delivery, totalTokens, contextTokens} = session;
	const optional = (label: string, value: string | Span[] | false | undefined) =>
		value ? [field(label, ...[value].flat())] : [];
	const states = [
		roleOf(session),
		session.status,
		session.pinnedAt !== undefined && 'pinned',
		session.archivedAt !== undefined && `archived${session.archiveReason ? ` (${session.archiveReason})` : ''}`,
		session.goalStatus && `goal ${session.goalStatus}`,
		session.compactionCount && `compacted ${count(session.compactionCount, 'time')}`,
	];
	const usage =
		totalTokens !== undefined && contextTokens
			? [...gauge(totalTokens / contextTokens, 10), ` ${thousands(totalTokens)}/${thousands(contextTokens)}`]
			: undefined;
	return [
		...headBlocks(session, {clock, width}),
		...troubleBlocks(detail, clock),
		...(freshness
			? resetBlocks(freshness.policy, freshness, policySource, clock)
			: [field('Reset', warn('unknown: the config cannot be loaded'))]),
		...senderBlocks('Senders', session, senders, clock),
		...optional('Context', usage),
		...optional('Cleanup', cleanup && [...cleanup]),
		...optional('Label', session.label),
		field('State', states.filter(Boolean).join(', ')),
		...optional(
			'Delivers',
			delivery && `${delivery.channel}, account ${delivery.accountId ?? 'default'}, to ${delivery.to ?? missing}`,
		),
		...optional('Sending', send && sendInWords(send, sendSource)),
		...optional('Parent', parentOf(session)),
		...optional('Watchers', watchedBy.total > 0 && watchesInWords(watchedBy, 'watcher')),
		...optional('Watching', watching.total > 0 && watchesInWords(watching, 'target')),
		...optional('Version', stateVersion !== undefined && `${stateVersion} in the signal log`),
		field('Agent', session.agentId, dim(session.model ? ` on ${session.model}` : '')),
		field('Id', session.sessionId ?? missing),
		...optional('Damaged', session.malformed && [bad(`wrong type, read as missing: ${session.malformed.join(', ')}`)]),
		...(isLong(session, width) ? [blank, [strong(session.key)]] : []),
	];
}
