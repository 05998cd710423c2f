import type {TimelineEntry} from '../analysis/timeline.js';
import type {MarkedEntry} from '../analysis/timeline-marks.js';
import type {Clock} from '../model/reset.js';
import {thousands} from '../terminal/gauge.js';
import {accent, bad, dim, strong, warn, type Line} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {second} from '../util/units.js';
import {own} from '../util/values.js';
import {kindSpan} from './events.js';
import {shortTime, timeColumn} from './time.js';
import type {Problem} from '../model/problem.js';

/** When an incoming message was sent, if it then had to wait for its turn. */
export const arrivalOf = (entry: TimelineEntry): number | undefined =>
	entry.source === 'transcript' && entry.via === 'channel' && entry.sentAt && entry.at - entry.sentAt >= 3 * second
		? entry.sentAt
		: undefined;

const resets = {reset: 'reset on request', new: 'reset by /new', daily: 'daily reset', idle: 'idle reset'};

const endingOf = ({isUndelivered, isStopped, isDenied}: MarkedEntry): Line => [
	isUndelivered ? bad(' not delivered') : '',
	isStopped ? warn(' · its run was stopped') : '',
	isDenied ? warn(' · today’s sendPolicy withholds it') : '',
];

export function entryLine(entry: TimelineEntry, clock?: Clock): Line {
	if (entry.source === 'signal') return [`#${entry.sequence} `, kindSpan(entry.kind), dim(` ${entry.summary}`)];
	const {sender, tool = '', reason} = entry;
	const failure = entry.failed ? [bad(` failed${entry.error ? `: ${entry.error}` : ''}`)] : [];
	const arrivedAt = arrivalOf(entry);
	const address = [sender?.channel, sender?.name && sender.id].filter(Boolean).join(' ');
	switch (entry.kind) {
		case 'start':
			return [dim('transcript begins')];
		case 'turn':
			if (entry.role === 'assistant')
				return [dim(entry.isSilent ? '  stays silent' : '  reply'), ...failure, ...endingOf(entry)];
			return [
				strong(sender?.name ?? sender?.id ?? entry.role ?? 'user'),
				dim(address && `  ${address}`),
				dim(clock && arrivedAt ? `, arrived ${shortTime(arrivedAt, {...clock, now: entry.at})}` : ''),
				...endingOf(entry),
			];
		case 'tool_call':
			return ['  calls ', accent(tool)];
		case 'tool_result':
			return [dim(`  result of ${tool}`), ...failure];
		case 'reset':
			return [
				warn(`── ${own(resets, reason ?? '') ?? `reset (${reason ?? 'reason not recorded'})`} ──`),
				entry.fitsNoPolicy ? bad(' fits no policy in today’s config') : '',
			];
		case 'compaction':
			return [warn(`── compaction${entry.tokensBefore ? ` from ${thousands(entry.tokensBefore)} tokens` : ''} ──`)];
		case 'notice':
			return [dim(entry.failed ? '  run' : `  notice: ${reason ?? ''}`), ...failure];
		case 'unreadable':
			return [bad(`unreadable: ${reason ?? ''}`)];
	}
}

export const textIn = (entry: TimelineEntry): string | undefined =>
	entry.source === 'transcript' ? entry.text : undefined;

export function timelineColumns(clock: Clock, showsText: boolean): Array<Column<TimelineEntry>> {
	const text: Column<TimelineEntry> = {
		title: 'TEXT',
		cell: (entry, width) => [(textIn(entry) ?? '').slice(0, width * 2).replaceAll(/\s+/g, ' ')],
	};
	return [timeColumn(clock), {title: 'WHAT', cell: entry => entryLine(entry, clock)}, ...(showsText ? [text] : [])];
}

export const whyNoEntries = (problems: readonly Problem[], agentId: string): string =>
	problems.some(problem => problem.code === 'store-unreadable' && (problem.agentId ?? agentId) === agentId)
		? 'This session’s history cannot be read.'
		: 'This session has no transcript and no signals.';
