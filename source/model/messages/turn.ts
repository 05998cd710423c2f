import {minute, second} from '../../util/units.js';
import type {TranscriptEntry} from '../transcript.js';
import type {Arrival} from './arrival.js';

/** A message's place in a transcript, and what the agent did about it. */
export type Turn = {
	readonly prompt: TranscriptEntry;
	/** It was put into one prompt with other messages. */
	readonly isMerged: boolean;
	/** The last thing that the agent said, unless that was a tool call. */
	readonly reply?: TranscriptEntry;
	/** A note that the run failed before any reply. */
	readonly failure?: TranscriptEntry;
	readonly runId?: string;
	/** The agent wrote to a chat with the `message` tool. */
	readonly sentByToolAt?: number;
	/** The gateway took the run up again after a restart. */
	readonly isResumed: boolean;
	/** When the next turn began. Unset for the session's latest. */
	readonly nextAt?: number;
};

export type Sought = {
	readonly arrival: Arrival;
	readonly messageId?: string;
	readonly text?: string;
	readonly isOwnChat: (prompt: TranscriptEntry) => boolean;
	/** Another arrival has been matched with it by time. */
	readonly isTaken: (prompt: TranscriptEntry) => boolean;
	/** Is told of a transcript that cannot be read, in which the turn may be. */
	readonly onUnreadable: (entry: TranscriptEntry) => void;
	/** The chat's next arrivals, with their words where those are known. */
	readonly rivals: ReadonlyArray<{readonly arrival: Arrival; readonly text?: string}>;
};

/** A message that waits for a busy run enters the transcript this much later at most. */
export const longestWait = 30 * minute;
/** A service's times are in whole seconds, and by its own clock. */
const clockSlack = 2 * second;
const usualDelay = 5 * second;

export const isPrompt = ({kind, role}: TranscriptEntry): boolean => kind === 'turn' && role === 'user';

/** Where no id ties them, a message that was dropped must not take the turn of one that came just after it. */
function isRivals({arrival, text, rivals}: Sought, prompt: TranscriptEntry): boolean {
	if (text !== undefined && prompt.text === text) return false;
	const {at, endedAt = Infinity} = arrival;
	const sentAt = prompt.sentAt ?? prompt.at;
	const wasPutAside = endedAt < prompt.at && endedAt - at < clockSlack;
	return rivals.some(rival => {
		if (rival.arrival.at > prompt.at || rival.arrival.at > sentAt + usualDelay) return false;
		if (rival.text !== undefined && prompt.text === rival.text) return true;
		return at < sentAt || (wasPutAside && prompt.at <= (rival.arrival.endedAt ?? Infinity));
	});
}

function matchOf(sought: Sought, prompt: TranscriptEntry): 'own' | 'merged' | 'past' | undefined {
	const {arrival, messageId, text} = sought;
	const {at, endedAt = Infinity} = arrival;
	if (!sought.isOwnChat(prompt)) return undefined;
	const isInWindow = prompt.at <= endedAt + clockSlack;
	const isLater = (prompt.sentAt ?? prompt.at) > at + clockSlack;
	if (messageId && prompt.messageId) {
		if (prompt.messageId === messageId) return 'own';
		const isSentAfter = Number(prompt.messageId) > Number(messageId);
		if (isSentAfter && text && prompt.text !== text && prompt.text?.split('\n').includes(text)) return 'merged';
	} else if (!sought.isTaken(prompt) && !isRivals(sought, prompt)) {
		const wasSentThen = prompt.sentAt !== undefined && !isLater && prompt.sentAt >= at - usualDelay;
		if (wasSentThen || (prompt.at <= endedAt && !isLater) || (isInWindow && prompt.sentAt === undefined)) return 'own';
	}
	return isLater && !isInWindow ? 'past' : undefined;
}

/** Follows a turn to its end. A message steered into the run, or a restart, does not end it before its reply. */
function follow(prompt: TranscriptEntry, isMerged: boolean, entries: Iterator<TranscriptEntry>): Turn {
	let turn: Turn = {prompt, isMerged, isResumed: false};
	for (let next = entries.next(); !next.done; next = entries.next()) {
		const entry = next.value;
		if (entry.isMirror || entry.runId?.startsWith('announce:')) continue;
		if (isPrompt(entry)) {
			if (turn.reply ?? turn.failure ?? !(entry.isSteered ?? entry.isResume)) return {...turn, nextAt: entry.at};
			turn = {...turn, isResumed: turn.isResumed || entry.isResume === true};
		} else if (entry.kind === 'reset') return {...turn, nextAt: entry.at};
		else if (entry.kind === 'notice' && entry.failed) turn = {...turn, failure: entry, runId: entry.runId};
		else if (entry.kind === 'tool_call') turn = {...turn, reply: undefined, runId: entry.runId ?? turn.runId};
		else if (entry.kind === 'tool_result' && entry.tool === 'message' && !entry.failed)
			turn = {...turn, sentByToolAt: entry.at};
		else if (entry.role === 'assistant') turn = {...turn, reply: entry, runId: entry.runId ?? turn.runId};
	}
	return turn;
}

/** `transcript` runs forwards from the arrival, and is read only as far as needed. */
export function findTurn(sought: Sought, transcript: Iterable<TranscriptEntry>): Turn | undefined {
	const entries = transcript[Symbol.iterator]();
	const until = (sought.arrival.endedAt ?? Infinity) + longestWait;
	for (let next = entries.next(); !next.done; next = entries.next()) {
		if (next.value.file) sought.onUnreadable(next.value);
		else if (next.value.at > until) break;
		const match = isPrompt(next.value) ? matchOf(sought, next.value) : undefined;
		if (match === 'past') break;
		if (match) return follow(next.value, match === 'merged', entries);
	}
	return undefined;
}

/** The turns among entries that come newest first, back to the last reset. */
export function* turnsBackwards(entries: Iterable<TranscriptEntry>): Generator<Turn> {
	let later: TranscriptEntry[] = [];
	for (const entry of entries) {
		if (entry.kind === 'reset' || entry.kind === 'start') return;
		if (!isPrompt(entry)) later.push(entry.kind === 'turn' ? entry : {...entry, text: undefined});
		else {
			yield follow(entry, false, later.reverse().values());
			later = [];
		}
	}
}

export const errorIn = ({reply, failure}: Turn): string | undefined =>
	failure
		? (failure.error ?? 'the run failed')
		: reply?.failed
			? (reply.error ?? 'the model gave an error')
			: undefined;
