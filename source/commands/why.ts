import type {SessionDetail} from '../analysis/detail.js';
import {closeEnough} from '../analysis/messages/who.js';
import {downChannels} from '../model/connection.js';
import type {Ask} from '../questions/index.js';
import {dim, warn} from '../terminal/line.js';
import {Failure, usageError} from '../util/failure.js';
import {parsePast} from '../util/moment.js';
import {minute, second} from '../util/units.js';
import {outageLines} from '../wording/connection.js';
import {journeyBlocks, recordInWords, textBlocks, unrecordedBlocks, whyNoArrival} from '../wording/messages.js';
import {fullTime, span} from '../wording/time.js';
import type {Command} from './command.js';
import {messageFields, withNulls} from './json-fields.js';

/** A session can have turns that the queue has no record of. */
function sessionNamed(ask: Ask, typed: string): SessionDetail | undefined {
	try {
		return ask('sessionDetail', {key: ask('keyFor', {typed})});
	} catch (error) {
		if (error instanceof Failure) return undefined;
		throw error;
	}
}

export const runWhy: Command = ({ask, input, flags, overview}) => {
	const {clock, connection} = overview;
	const who = input.join(' ').trim();
	if (!who) throw usageError('Usage: clawloupe why WHO [--at TIME], where WHO is a name, an id or a session key.');
	const typed = flags.at ? parsePast(flags.at)(clock.now, clock.zone) : undefined;
	// A chat shows whole minutes, so 14:02 means some time in that minute.
	const at = typed !== undefined && typed % minute === 0 ? typed + 30 * second : typed;
	const message = ask('nearestMessage', {who, at, showsText: flags.content});
	const recordedSince = ask('recordedSince', {});
	const record = [dim(recordInWords(recordedSince, clock))];
	const outage = {prose: outageLines(overview, clock, message?.message.channel)};
	const json = () => ({
		recordedSince: recordedSince ?? null,
		message: message ? messageFields(message) : null,
		channelsDown: connection.channels
			? downChannels(connection).map(({channel, accountId, lastError}) => withNulls({channel, accountId, lastError}))
			: null,
	});
	if (!message) {
		const detail = sessionNamed(ask, who);
		const forAgent = overview.agentId ? ` for ${overview.agentId}` : '';
		const prose = detail
			? [[`No message from "${who}" is on record${forAgent}.`], ...unrecordedBlocks(detail, clock)]
			: [[`No message from "${who}" arrived${forAgent}.`]];
		return {json, text: () => [{prose}, {prose: [[whyNoArrival], record]}, outage], exitCode: 1};
	}

	const gap = at === undefined ? 0 : message.at - at;
	const near = `No message from "${who}" arrived near ${fullTime(typed ?? 0, clock).slice(0, 16)}. The nearest came ${span(gap)} ${gap < 0 ? 'earlier' : 'later'}.`;
	return {
		json,
		text: () => [
			{prose: Math.abs(gap) > closeEnough ? [[warn(near)], [whyNoArrival], record] : []},
			{prose: [...journeyBlocks(message, clock), ...textBlocks(message)]},
			outage,
		],
	};
};
