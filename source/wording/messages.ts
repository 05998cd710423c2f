import type {SessionDetail} from '../analysis/detail.js';
import type {Journey} from '../analysis/messages/journey.js';
import type {Fate} from '../model/messages/fate.js';
import type {Stage} from '../model/messages/stages.js';
import type {Clock} from '../model/reset.js';
import {blank, field, paragraphs, type Block} from '../terminal/flow.js';
import {accent, bad, dim, fit, good, strong, warn, type Line, type Span} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {compactKey} from '../terminal/width.js';
import {capitalised} from '../util/values.js';
import {needsAttention} from './findings.js';
import {fullTime, relative, timeColumn} from './time.js';

const headlines: Record<Fate, string> = {
	answered: 'It was answered',
	'in-progress': 'It is still on its way',
	command: 'It was a command',
	silent: 'The agent stayed silent',
	'no-mention': 'It was ignored, for want of a mention',
	pairing: 'It was dropped, until the sender is paired',
	'dm-blocked': 'It was dropped by the DM policy',
	'group-blocked': 'It was dropped, because of its room',
	'group-sender-blocked': 'It was dropped, because of its sender',
	'send-denied': 'The reply was withheld',
	'run-failed': 'The run failed',
	aborted: 'The run was stopped',
	interrupted: 'The run was cut off',
	'send-failed': 'The reply was not delivered',
	unknown: 'What became of it is not known',
};

function styleOf({fate, trouble}: Journey): (text: string) => Span {
	if (trouble) return trouble === 'failure' ? bad : warn;
	return fate === 'answered' ? good : fate === 'in-progress' ? accent : dim;
}

const isUnconfirmed = ({stages}: Journey) => stages.at(-1)?.outcome === 'unconfirmed';

/** The mark carries the meaning without colour. */
export function fateSpan(journey: Journey): Span {
	const mark = journey.trouble === 'failure' ? '✗' : journey.trouble ? '▲' : ' ';
	return styleOf(journey)(`${mark} ${journey.fate}${isUnconfirmed(journey) ? ' (unconfirmed)' : ''}`);
}

const whoLine = ({name, senderId}: Journey): Line => [name ?? senderId ?? dim('not stored')];

const accountOf = ({message: {channel, accountId}}: Journey) =>
	accountId === 'default' ? channel : `${channel}/${accountId ?? ''}`;

function chatLine(journey: Journey): Line {
	const {peer, threadId} = journey.message;
	const room = `${journey.roomName ?? peer.id}${threadId ? ` #${threadId}` : ''}`;
	return peer.kind === 'direct' ? ['DM', dim(` ${accountOf(journey)}`)] : [room, dim(` ${accountOf(journey)}`)];
}

export function messageColumns(clock: Clock, showsText: boolean): Array<Column<Journey>> {
	const textColumn: Column<Journey> = {
		title: 'TEXT',
		share: 4,
		from: 116,
		cell: ({text = ''}) => [text.replaceAll(/\s+/g, ' ')],
	};
	return [
		timeColumn(clock),
		{title: 'WHO', share: 2, cell: whoLine},
		{title: 'WHERE', share: 3, cell: chatLine},
		{
			title: 'SESSION',
			share: 4,
			from: 132,
			cell: ({sessionKey}, width) => [sessionKey ? compactKey(sessionKey, width) : ''],
		},
		{title: '  FATE', width: 24, cell: journey => [fateSpan(journey)]},
		{title: 'BASIS', width: 8, from: 84, cell: ({basis, fate}) => [dim(fate === 'unknown' ? '' : basis)]},
		...(showsText ? [textColumn] : []),
	];
}

const marks: Record<Stage['outcome'], Span> = {
	passed: good('✓'),
	stopped: bad('✗'),
	waiting: accent('…'),
	unconfirmed: dim('?'),
	unknown: dim('?'),
};

function stageBlock({stage, outcome, at, note}: Stage, clock: Clock): Block {
	const time = at === undefined ? '' : fullTime(at, clock).slice(11);
	const state = outcome === 'passed' ? '' : `${outcome === 'stopped' ? 'stopped here' : outcome} `;
	return {label: [marks[outcome], ' ', ...fit([stage], 10), ...fit([dim(time)], 8)], body: [state, dim(note ?? '')]};
}

/** A setting's name keeps its case. */
const sentence = (text: string) => (/^[a-z]+[A-Z]/.test(text) ? text : capitalised(text)).replace(/(?<![.!?…])$/, '.');

/** What became of a message and why, the stages that it went through, and whose it was. */
export function journeyBlocks(journey: Journey, clock: Clock): Block[] {
	const {fate, basis, reason, source, advice, command, name, senderId, at, message, stages} = journey;
	const isStuck = fate === 'in-progress' && journey.trouble !== undefined;
	const basisInWords = basis === 'stored' ? 'stored' : 'inferred from today’s config';
	return [
		[
			styleOf(journey)(isStuck ? 'It is stuck in the queue' : headlines[fate]),
			dim(fate === 'unknown' ? '' : `  ${fate}, ${basisInWords}`),
		],
		[sentence(reason)],
		...(source ? [field('Config', source)] : []),
		...(advice ? [field('To do', advice)] : []),
		...(command ? [[dim('$ '), accent(command)]] : []),
		...stages.map(stage => stageBlock(stage, clock)),
		blank,
		field('From', name ? strong(`${name} `) : '', senderId ?? dim('not stored')),
		field('In', ...chatLine(journey), dim(journey.roomName ? ` ${message.peer.id}` : '')),
		field('When', fullTime(at, clock), dim(` ${relative(at, clock)}`)),
	];
}

export const textBlocks = ({text, replyText}: Journey): Block[] => [
	...(text ? [blank, ...paragraphs(text).map((line, index) => field(index === 0 ? 'Text' : '', ...line))] : []),
	...(replyText ? paragraphs(replyText).map((line, index) => field(index === 0 ? 'Reply' : '', ...line)) : []),
];

/** How far back the record goes, or why there is none. */
export const recordInWords = (since: number | undefined, clock: Clock): string =>
	since === undefined
		? 'No message from a channel is on record. Dashboard, RPC and cron turns leave none.'
		: `The record goes back to ${fullTime(since, clock).slice(0, 16)}.`;

/** What a session says, where none of its messages is in the queue's record. */
export const unrecordedBlocks = ({session, error, findings = []}: SessionDetail, clock: Clock): Block[] => [
	[
		'It has a session, though. Dashboard, RPC and cron turns skip the queue, as IRC does on 2026.7, and old rows are pruned.',
	],
	field('Session', session.key),
	...(session.lastInteractionAt
		? [
				field(
					'Last turn',
					fullTime(session.lastInteractionAt, clock),
					dim(` ${relative(session.lastInteractionAt, clock)}`),
				),
			]
		: []),
	...(error ? [field('Error', bad(error))] : []),
	...findings.filter(needsAttention).map(({title}) => field('Finding', warn(title))),
];

export const whyNoArrival =
	'A message that never reached the gateway leaves no trace: check that it was running, the bot’s token, and in a Telegram group the bot’s privacy mode.';
