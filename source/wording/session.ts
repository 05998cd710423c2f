import type {SessionDetail, WatchSummary} from '../analysis/detail.js';
import type {SenderReport, Senders} from '../analysis/senders.js';
import type {Clock, ResetPolicy} from '../model/reset.js';
import type {SendVerdict} from '../model/send-policy.js';
import {isRoom, parentOf, roleOf, type Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import {blank, field, type Block} from '../terminal/flow.js';
import {gauge, thousands} from '../terminal/gauge.js';
import {bad, dim, fit, strong, warn, type Line, type Span} from '../terminal/line.js';
import {count} from '../util/values.js';
import {historyInWords} from './cleanup.js';
import {severityStyles} from './findings.js';
import {resetBlocks} from './reset.js';
import type {JudgedSession} from './session-columns.js';
import {age, fullTime, missing, relative, shortTime} from './time.js';
import {usageLine} from './usage.js';
import {pinsInWords} from '../model/pins.js';

export const mostSenders = 8;

export const senderName = ({channel, id, name}: SenderReport): string =>
	`${channel ?? 'client'} ${id}${name && !name.startsWith(id) ? ` (${name})` : ''}`;

export function senderBlocks(
	label: string,
	session: Session,
	{listed, total, people, isPartial}: Senders,
	clock: Clock,
): Block[] {
	if (total === 0 && !isPartial) return [field(label, dim('none recorded'))];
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
		...(isPartial ? [[dim('There may be more, since only some of a busy session’s senders can be listed.')]] : []),
	].map((line, index) => field(index === 0 ? label : '', ...line));
}

/** Each timestamp, with the rule that goes by it if this session has that rule. */
function timeBlocks(session: Session, policy: ResetPolicy | undefined, {clock, width}: Surroundings): Block[] {
	const stamps = [
		['sessionStartedAt', policy?.mode === 'daily' && 'daily reset'],
		['lastInteractionAt', policy?.mode !== 'none' && Boolean(policy?.idleMinutes) && 'idle reset'],
		['updatedAt', 'cleanup age'],
	] as const;
	return stamps.map(([name, rule]) => {
		const at = session[name];
		const [format, room] = width >= 62 ? [fullTime, 19] : [shortTime, 11];
		const value = at === undefined ? [dim('not set')] : [format(at, clock)];
		const elapsed = width >= 50 ? fit([at === undefined ? '' : relative(at, clock)], 9, 'right') : [];
		return [...fit([name], 18), ...fit(value, room), ...elapsed, dim(rule ? ` ${width >= 52 ? '→ ' : ''}${rule}` : '')];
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

function troubleBlocks({session, error, toolOnly}: SessionDetail, clock: Clock): Block[] {
	const {recoveryGaveUp, undelivered} = session.trouble ?? {};
	const lastTurn = toolOnly?.lastTurnSent === false ? warn(', and the last turn made no message call') : '';
	return [
		recoveryGaveUp && field('Trouble', bad(refusalInWords(recoveryGaveUp))),
		error && field('Error', bad(error)),
		pinsInWords(session) && field('Pinned to', pinsInWords(session), dim(', which a reset keeps')),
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

function whoBlocks({session, status, isFromGateway}: JudgedSession, width: number): Block[] {
	const states = [
		roleOf(session),
		isFromGateway ? `${status ?? ''}, says the gateway` : status,
		session.pinnedAt !== undefined && 'pinned',
		session.archivedAt !== undefined && `archived${session.archiveReason ? ` (${session.archiveReason})` : ''}`,
		session.goalStatus && `goal ${session.goalStatus}`,
		session.compactionCount && `compacted ${count(session.compactionCount, 'time')}`,
	];
	return [
		[strong(nameOf(session)), '  ', states.filter(Boolean).join(', ')],
		...(isLong(session, width) ? [] : [[dim(session.key)]]),
	];
}

/** The start of the detail, which needs only the row. */
export const headBlocks = (row: JudgedSession, surroundings: Surroundings): Block[] => [
	...whoBlocks(row, surroundings.width),
	...timeBlocks(row.session, row.freshness?.policy, surroundings),
];

const findingBlocks = ({findings = []}: SessionDetail): Block[] =>
	findings.map(({severity, title}) => ({label: [severityStyles[severity](severity)], body: [title]}));

const relativeBlocks = ({relatives = []}: SessionDetail): Block[] =>
	relatives.map(({relation, key, who}) =>
		field(relation === 'moved-to' ? 'Moved to' : 'Came from', key, dim(`  ${who}`)),
	);

export function detailBlocks(detail: SessionDetail, cleanup: Line | undefined, {clock, width}: Surroundings): Block[] {
	const {session, freshness, policySource = '', senders, watchedBy, watching, send, sendSource, stateVersion} = detail;
	const {delivery, totalTokens, contextTokens} = session;
	const optional = (label: string, value: string | Span[] | false | undefined) =>
		value ? [field(label, ...[value].flat())] : [];
	const context =
		totalTokens !== undefined && contextTokens
			? [...gauge(totalTokens / contextTokens, 10), ` ${thousands(totalTokens)}/${thousands(contextTokens)}`]
			: undefined;
	return [
		...whoBlocks(detail, width),
		...troubleBlocks(detail, clock),
		...findingBlocks(detail),
		...timeBlocks(session, freshness?.policy, {clock, width}),
		...relativeBlocks(detail),
		...(freshness
			? resetBlocks(freshness.policy, freshness, policySource, clock)
			: [field('Reset', warn('unknown: the config cannot be loaded'))]),
		...(detail.sendersFault
			? [field('Senders', warn(detail.sendersFault))]
			: senderBlocks('Senders', session, senders, clock)),
		...optional('Context', context),
		...optional(
			'Used',
			detail.usage && (detail.usage.tokens > 0 || detail.usage.isPartial) && [...usageLine(detail.usage)],
		),
		...(detail.gaps ?? []).map(({message}) => field('', warn(message))),
		...optional('Cleanup', cleanup && [...cleanup]),
		...optional('History', detail.history && historyInWords(detail.history, clock.now)),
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
