import type {TranscriptEntry} from './transcript.js';

/** What the turns of a session's transcripts add up to. The row's own figures cover only its last run. */
export type Digest = {
	tokens: number;
	costUsd: number;
	/** Replies from a model with no price, which the gateway records as costing nothing. */
	unpricedReplies: number;
	/** Names by sender id. */
	senders?: Map<string, string>;
	/** What could not be read: each whole transcript, and one entry for each kind of fault. */
	unreadable?: TranscriptEntry[];
};

export const emptyDigest = (): Digest => ({tokens: 0, costUsd: 0, unpricedReplies: 0});

function addUnreadable(digest: Digest, entry: TranscriptEntry): void {
	if (!digest.unreadable?.some(({reason}) => reason === entry.reason)) (digest.unreadable ??= []).push(entry);
}

export function addEntry(digest: Digest, entry: TranscriptEntry): void {
	const {kind, usage, sender, via} = entry;
	if (kind === 'unreadable') addUnreadable(digest, entry);
	if (via === 'channel' && sender?.id && sender.name) (digest.senders ??= new Map()).set(sender.id, sender.name);
	if (!usage) return;
	digest.tokens += usage.tokens;
	digest.costUsd += usage.costUsd;
	if (usage.tokens > 0 && usage.costUsd === 0) digest.unpricedReplies++;
}

export function addDigest(digest: Digest, {tokens, costUsd, unpricedReplies, senders, unreadable}: Digest): void {
	for (const entry of unreadable ?? []) addUnreadable(digest, entry);
	digest.tokens += tokens;
	digest.costUsd += costUsd;
	digest.unpricedReplies += unpricedReplies;
	for (const [id, name] of senders ?? []) (digest.senders ??= new Map()).set(id, name);
}

export type Usage = {
	readonly tokens: number;
	/** Unset if no reply had a price. With `unpricedReplies`, it is only the least that it cost. */
	readonly costUsd?: number;
	readonly unpricedReplies: number;
	/** Some of its transcripts could not be read, so each figure is only the least that it can be. */
	readonly isPartial: boolean;
};

export const usageIn = ({tokens, costUsd, unpricedReplies, unreadable}: Digest): Usage => ({
	tokens,
	// Sums of tiny amounts gather rounding noise.
	costUsd: costUsd > 0 ? Number(costUsd.toPrecision(12)) : undefined,
	unpricedReplies,
	isPartial: unreadable !== undefined,
});
