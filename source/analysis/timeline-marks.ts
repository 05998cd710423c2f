import {isNoteOf, isSilence} from '../model/messages/fate-of-turn.js';
import {isPrompt} from '../model/messages/turn.js';
import {resetPolicy, resetSubjectOf, type ResetPolicy} from '../model/reset.js';
import {sendVerdict} from '../model/send-policy.js';
import type {Session} from '../model/session.js';
import type {TranscriptEntry} from '../model/transcript.js';
import type {Snapshot} from '../store/snapshot.js';
import {minute} from '../util/units.js';

export type MarkedEntry = TranscriptEntry & {
	/** A reply that the session's row says was not sent. */
	readonly isUndelivered?: boolean;
	/** An answer of the model that is empty, or asks not to be sent. */
	readonly isSilent?: boolean;
	/** The last thing written before its run was aborted. */
	readonly isStopped?: boolean;
	/** The latest reply of a session that `sendPolicy` denies today. */
	readonly isDenied?: boolean;
	/** An idle or daily reset that today's config would not have made. */
	readonly fitsNoPolicy?: boolean;
};

/** A session that several channels write into is judged by the policy of whichever wrote. */
function policiesOf({config: {settings, rules}}: Snapshot, session: Session): ResetPolicy[] | undefined {
	const block = settings?.session ?? {};
	const subject = resetSubjectOf(session);
	const isShared = !subject.channel || !session.key.includes(`:${subject.channel}:`);
	const channels = isShared ? [undefined, ...Object.keys(block.resetByChannel ?? {})] : [subject.channel];
	return settings && channels.map(channel => resetPolicy(block, {...subject, channel}, rules));
}

const allowsIdle = (policies: readonly ResetPolicy[], silence: number) =>
	policies.some(({mode, idleMinutes}) => mode !== 'none' && idleMinutes && silence >= (idleMinutes - 1) * minute);

/** How a turn ended. The row and today's config speak only of the latest. */
function withEnding(
	{config: {settings}}: Snapshot,
	entry: TranscriptEntry,
	latestOf: Session | undefined,
): MarkedEntry {
	if (isPrompt(entry)) return latestOf?.status === 'killed' ? {...entry, isStopped: true} : entry;
	if (entry.role !== 'assistant' || entry.failed) return entry;
	if (entry.stopReason === 'aborted') return {...entry, isStopped: true};
	if (isSilence(entry)) return {...entry, isSilent: true};
	const isDenied =
		latestOf && settings && !entry.isMirror && sendVerdict(settings.session ?? {}, latestOf).action === 'deny';
	return isDenied ? {...entry, isDenied} : entry;
}

/** Marks entries that come newest first. An idle reset is held back until the turn before it is known. */
export function* marked(
	snapshot: Snapshot,
	session: Session | undefined,
	entries: Iterable<TranscriptEntry>,
): Generator<MarkedEntry> {
	const policies = session && policiesOf(snapshot, session);
	let note = session?.trouble?.undelivered;
	let isLatest = true;
	let held: MarkedEntry[] = [];
	function* release(lastTurnAt: number) {
		const [reset, ...rest] = held;
		held = [];
		if (reset && policies)
			yield* [allowsIdle(policies, reset.at - lastTurnAt) ? reset : {...reset, fitsNoPolicy: true}, ...rest];
	}
	for (const read of entries) {
		let entry = withEnding(snapshot, read, isLatest ? session : undefined);
		isLatest &&= read.kind !== 'turn' && read.kind !== 'reset';
		if (note && note.state !== 'sending' && read.role === 'assistant' && !read.isMirror && isNoteOf(note.at, read)) {
			entry = {...entry, isUndelivered: true};
			note = undefined;
		}
		const isInteraction = isPrompt(read) && read.via !== undefined;
		if (isInteraction || read.kind === 'reset') yield* release(isInteraction ? read.at : -Infinity);
		if (policies && read.kind === 'reset' && read.reason === 'daily' && !policies.some(({mode}) => mode === 'daily'))
			entry = {...read, fitsNoPolicy: true};
		if (held.length > 0 || (policies && read.kind === 'reset' && read.reason === 'idle')) held.push(entry);
		else yield entry;
	}
	yield* release(-Infinity);
}
