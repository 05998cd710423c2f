import type {Reach, Step} from '../analysis/stepper.js';
import type {StreamEvent} from '../analysis/stream.js';
import type {Observation} from '../model/observe.js';
import type {Clock} from '../model/reset.js';
import type {Position} from '../model/signals/cursor.js';
import {isMaterial, type SignalEvent} from '../model/signals/events.js';
import {blank, bullet, field, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, strong, title, warn, withText, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {namedKey} from './names.js';
import {fullTime, relative, shortTime} from './time.js';

export function kindSpan(kind: string): Span {
	if (kind.endsWith('_failed') || kind === 'deleted') return bad(kind);
	if (kind === 'message_dropped') return warn(kind);
	return isMaterial(kind) ? accent(kind) : kind;
}

export const actorOf = ({actorType, actorId}: SignalEvent): string => (actorId ? `${actorType} ${actorId}` : actorType);

export function eventColumns(clock: Clock): Array<Column<{readonly event: StreamEvent; readonly name: string}>> {
	const time = (at: number, width: number) =>
		dim(width < 11 ? shortTime(at, clock).replace(/ .*/, '') : shortTime(at, clock));
	return [
		{title: 'TIME', width: 11, align: 'right', from: 70, cell: ({event}, width) => [time(event.occurredAt, width)]},
		{title: 'TIME', width: 8, align: 'right', below: 70, cell: ({event}, width) => [time(event.occurredAt, width)]},
		{
			title: 'SESSION',
			share: 4,
			cell: ({event, name}, width) =>
				event.sessionKey ? namedKey(name, event.sessionKey, width) : [dim('no session')],
		},
		{
			title: 'SOURCE',
			width: 8,
			align: 'right',
			cell: ({event}) => [event.source === 'stored' ? `#${event.sequence}` : dim('observed')],
		},
		{
			title: 'EVENT',
			share: 5,
			cell: ({event}) => [
				event.source === 'stored'
					? kindSpan(event.kind)
					: withText(event.arrivalId ? kindSpan(event.kind) : '', event.summary),
			],
		},
		{title: 'SUMMARY', share: 4, from: 120, cell: ({event}) => [dim(event.source === 'stored' ? event.summary : '')]},
	];
}

export const positionInWords = ({lastSeen, notified, material}: Position): string =>
	`seen ${lastSeen}, notified ${notified}, material ${material}`;

const reaches: Record<Reach, Span[]> = {
	notified: [warn('notified'), ': the notice is still pending'],
	held: [warn('waiting'), ': an earlier notice is open, and acknowledging it brings this one'],
	settled: [good('notified'), ', and it has caught up with this event since'],
	unknown: [
		dim('cannot be known'),
		': it was notified only if its watch had begun, and the store does not say when it did',
	],
	seeded: [accent('starts watching'), ': a spawn seeds its parent’s cursor, with no notice'],
	stranded: [bad('left out'), ': its cursor is stranded in another store'],
	'no-cursor': [dim('cannot be known'), ': it should have heard, but its cursor has gone or was not moved'],
	'log-only': [dim('left out'), ': this kind is only logged'],
	self: [dim('left out'), ': it caused the event itself'],
	'not-an-agent-key': [dim('left out'), ': only agent:… keys get notices'],
};

export function stepBlocks({event, recipients, stateVersion, prunedUpTo}: Step, clock: Clock): Block[] {
	const watchers = recipients.flatMap(({watcher, reach, position, basis}) => [
		bullet(strong(watcher)),
		{label: ['  '], body: reaches[reach]},
		...(position
			? [
					{
						label: ['  '],
						body: [dim(basis === 'stored' ? 'now ' : 'then '), positionInWords(position), dim(` (${basis ?? ''})`)],
					},
				]
			: []),
	]);
	const isReplayed = recipients.some(recipient => recipient.basis === 'replayed');
	return [
		[title(`#${event.sequence} `), kindSpan(event.kind), dim(isMaterial(event.kind) ? '  material' : '  log-only')],
		field('Session', event.sessionKey),
		field('When', fullTime(event.occurredAt, clock), dim(` ${relative(event.occurredAt, clock)}`)),
		field('Actor', actorOf(event)),
		field('Summary', event.summary),
		field('Payload', event.payload === null ? dim('none') : JSON.stringify(event.payload)),
		field(
			'Version',
			stateVersion === event.sequence
				? `${stateVersion}, set by this event`
				: `${event.sequence} after this event, and ${stateVersion} now`,
		),
		...(prunedUpTo > 0 ? [field('Pruned', warn(`this session’s events up to #${prunedUpTo} are gone`))] : []),
		blank,
		...(watchers.length > 0 ? watchers : [[dim('Nobody watches this session now.')]]),
		...(isReplayed
			? [
					blank,
					[
						dim(
							'Disk holds only a cursor’s latest position. A replayed one assumes each notice was acknowledged at once.',
						),
					],
				]
			: []),
	];
}

export const observedBlocks = (event: Observation, clock: Clock): Block[] => [
	[title('observed '), kindSpan(event.kind)],
	field('Session', event.sessionKey || dim('none')),
	field('When', fullTime(event.occurredAt, clock), dim(` ${relative(event.occurredAt, clock)}`)),
	field('Summary', event.summary),
	blank,
	[
		dim(
			event.arrivalId
				? 'Worked out from the traces of a message. Enter shows its journey.'
				: 'Worked out from a change in the session’s row. The gateway does not log it, so it has no version and notifies nobody.',
		),
	],
];
