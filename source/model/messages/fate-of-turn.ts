import {minute, second} from '../../util/units.js';
import {unpinAdvice} from '../pins.js';
import {isOverflow} from '../session-trouble.js';
import type {TranscriptEntry} from '../transcript.js';
import type {CachedMessage} from './arrival.js';
import {stored, unknown, type Evidence, type Verdict, type Withholding} from './fate.js';
import {errorIn, type Turn} from './turn.js';

/** A send, with its retries, takes at most this long. */
export const sendingTime = 5 * minute;
/** The record of a failed send or run is written within this time. */
export const recordingTime = 30 * second;
const quickSend = 3 * second;

const failedRuns = new Set(['failed', 'blocked', 'timed_out']);

export const isSilence = ({text = ''}: TranscriptEntry): boolean => /^\s*(NO_REPLY)?\s*$/.test(text);

const lettersOf = (text = '') => text.replaceAll(/[^\p{L}\p{N}]/gu, '');

/** Whether a session's note of an undelivered reply dates from this one. */
export const isNoteOf = (noteAt: number, reply: TranscriptEntry): boolean =>
	noteAt >= reply.at && noteAt - reply.at <= recordingTime;

/** The bot's message that is the reply: by its link or its words, or failing that only by following it. */
function deliveryOf({later}: Evidence, reply: TranscriptEntry): {sure?: CachedMessage; following?: CachedMessage} {
	const start = lettersOf(reply.text).slice(0, 24);
	const own = later.filter(({isOwn, replyId}) => isOwn && (replyId ?? reply.id) === reply.id);
	const next = later.find(({isOwn, sentAt}) => !isOwn && sentAt > reply.at + quickSend)?.sentAt ?? Infinity;
	const after = own.filter(
		({sentAt, cachedAt}) => cachedAt >= reply.at && sentAt < next && sentAt <= reply.at + sendingTime,
	);
	return {
		sure: own.find(({replyId}) => replyId) ?? after.find(({text}) => start && lettersOf(text).includes(start)),
		following: after.find(({sentAt}) => sentAt > reply.at - second),
	};
}

const answered = ({sentAt, cachedAt}: CachedMessage, reply: TranscriptEntry): Verdict => ({
	...stored('answered', 'delivered', 'the reply reached the chat'),
	// Its place in the cache moves when it is quoted.
	deliveredAt:
		cachedAt - reply.at <= sendingTime && cachedAt - sentAt < 2 * second ? cachedAt : Math.max(sentAt, reply.at),
});

const withheld = ({by, source}: Withholding): Verdict => ({
	fate: 'send-denied',
	basis: 'inferred',
	stage: 'delivered',
	source,
	...(by === 'sendPolicy'
		? {
				reason: 'the model answered, but sendPolicy denies this session',
				advice: 'Change the rule, or send /send on in the chat.',
			}
		: {
				reason: 'the model answered in text, which is not posted under visibleReplies message_tool',
				advice: 'Set it to automatic, or use a model that calls the message tool.',
			}),
});

function deliveryVerdict(evidence: Evidence, turn: Turn, reply: TranscriptEntry): Verdict {
	const {session, withholding, isAlive, isCacheWhole, hasLostDelivery, now} = evidence;
	const {sure, following} = deliveryOf(evidence, reply);
	const {undelivered} = session?.trouble ?? {};
	const note =
		undelivered && isNoteOf(undelivered.at, reply) && undelivered.at < (turn.nextAt ?? Infinity)
			? undelivered
			: undefined;
	const isFresh = isAlive && Math.abs(now - reply.at) < recordingTime;
	if (sure) return answered(sure, reply);
	if (note && (note.state !== 'sending' || !isFresh))
		return stored(
			'send-failed',
			'delivered',
			'the service did not accept the reply, and it is not sent again',
			'The gateway’s log has the cause, such as a blocked bot.',
		);
	if (withholding && !(withholding.by === 'visibleReplies' && (following ?? turn.sentByToolAt)))
		return withheld(withholding);
	if (following) return answered(following, reply);
	if (note ?? (isCacheWhole && isFresh)) return stored('in-progress', 'delivered', 'the reply is being sent');
	if (!isCacheWhole)
		return stored('answered', 'delivered', 'the agent replied; delivery is unconfirmed, since no proof of it is kept');
	return hasLostDelivery()
		? stored('send-failed', 'delivered', 'no message of the bot followed, and the delivery queue gave one up just then')
		: unknown('delivered', 'the agent replied, but no message of the bot followed in the chat');
}

function silenceVerdict({run, later, isAlive, now}: Evidence, {sentByToolAt}: Turn, reply: TranscriptEntry): Verdict {
	if (sentByToolAt) {
		const sent = later.find(({isOwn, sentAt}) => isOwn && Math.abs(sentAt - sentByToolAt) <= recordingTime);
		return {
			...stored(
				'answered',
				'delivered',
				`the agent wrote with the message tool${sent ? '' : '; delivery is unconfirmed'}`,
			),
			deliveredAt: sent?.sentAt,
		};
	}
	if (run?.status === 'succeeded') return stored('silent', 'replied', 'the model chose not to reply');
	if (run?.status) return stored('run-failed', 'replied', 'the model gave no answer where one is required');
	if (isAlive && Math.abs(now - reply.at) < recordingTime) return stored('in-progress', 'replied', 'the run is ending');
	return unknown('replied', 'the model gave no answer, and no record says whether that was allowed');
}

/** The fate of an arrival that became a turn. */
export function verdictOfTurn(evidence: Evidence, turn: Turn): Verdict {
	const {run, session, isAlive, isSessionRunning} = evidence;
	const {reply, nextAt} = turn;
	const error = errorIn(turn);
	const isLatest = nextAt === undefined;
	// 2026.9 leaves an aborted run open in the audit trail.
	const isKilled = isLatest && session?.status === 'killed' && (session.endedAt ?? 0) >= (run?.startedAt ?? Infinity);
	const isRunning = isLatest && !run?.endedAt && isSessionRunning();
	const hasAnswer = reply !== undefined && !error && !isSilence(reply) && reply.stopReason !== 'aborted';
	const sure = hasAnswer && deliveryOf(evidence, reply).sure;
	if (sure) return answered(sure, reply);
	if (isRunning && isAlive)
		return stored('in-progress', 'ran', `the agent is working on it${error ? `, after: ${error}` : ''}`);

	const stopped = stored('aborted', 'ran', 'the run was stopped, as by /stop, before it replied');
	if (reply?.stopReason === 'aborted') return stopped;
	const rowError = isLatest && !reply && session?.status === 'failed' ? session.trouble?.error : undefined;
	if (error ?? rowError ?? failedRuns.has(run?.status ?? '')) {
		const cause = error ?? (isLatest ? session?.trouble?.error : undefined) ?? `the run ended as ${run?.status ?? ''}`;
		return stored(
			'run-failed',
			'ran',
			cause,
			(!isOverflow(cause) && session && unpinAdvice(session, evidence.rules)) ||
				'Check the provider’s key, limits and model. If the context is too long, reset the session.',
		);
	}
	if (reply && isSilence(reply)) return silenceVerdict(evidence, turn, reply);
	if (run?.status === 'cancelled' || (isKilled && !reply)) return stopped;
	if (reply) return deliveryVerdict(evidence, turn, reply);
	if (isRunning || (run?.startedAt && !run.endedAt))
		return stored(
			'interrupted',
			'ran',
			'the gateway stopped during the run',
			isAlive ? 'Ask the sender to write again.' : 'Start the gateway, which resumes the run.',
		);
	return unknown('ran', 'its turn has no reply, and no record of its run says why');
}
