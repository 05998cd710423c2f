import type {TranscriptEntry} from './transcript.js';

/** What the turns of a session's transcripts add up to. The row's own figures cover only its last run. */
export type Digest = {
	tokens: number;
	costUsd: number;
	/** Replies from a model with no price, which the gateway records as costing nothing. */
	unpricedReplies: number;
	/** Names by sender id. */
	senders?: Map<string, string>;
};

export const emptyDigest = (): Digest => ({tokens: 0, costUsd: 0, unpricedReplies: 0});

export function addEntry(digest: Digest, {usage, sender, via}: TranscriptEntry): void {
	if (via === 'channel' && sender?.id && sender.name) (digest.senders ??= new Map()).set(sender.id, sender.name);
	if (!usage) return;
	digest.tokens += usage.tokens;
	digest.costUsd += usage.costUsd;
	if (usage.tokens > 0 && usage.costUsd === 0) digest.unpricedReplies++;
}

export function addDigest(digest: Digest, {tokens, costUsd, unpricedReplies, senders}: Digest): void {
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
};

export const usageIn = ({tokens, costUsd, unpricedReplies}: Digest): Usage => ({
	tokens,
	// Sums of tiny amounts gather rounding noise.
	costUsd: costUsd > 0 ? Number(costUsd.toPrecision(12)) : undefined,
	unpricedReplies,
});
