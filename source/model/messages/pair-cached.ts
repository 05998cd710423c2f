import {second} from '../../util/units.js';
import {isOpen, type Arrival, type CachedMessage} from './arrival.js';

/** How long after it was sent a message is taken to arrive, where nothing else ties the two. */
const usualDelay = 10 * second;

const isInWindow = (arrival: Arrival, {cachedAt}: CachedMessage) =>
	cachedAt >= arrival.at && cachedAt <= (arrival.endedAt ?? (isOpen(arrival) ? Infinity : arrival.at));

export type Paired = {
	readonly messages: ReadonlyMap<Arrival, CachedMessage>;
	/** Arrivals that changed an earlier message. */
	readonly edits: ReadonlySet<Arrival>;
};

/** Finds the cached message of each of one chat's arrivals, which come oldest first. No id ties them, only times. */
export function pairCached(arrivals: readonly Arrival[], cached: readonly CachedMessage[]): Paired {
	const left = new Set(cached.filter(message => !message.isOwn));
	const pairs = new Map<Arrival, CachedMessage>();
	const pair = (arrival: Arrival, message: CachedMessage) => {
		pairs.set(arrival, message);
		left.delete(message);
	};

	// A message is cached as it is handled, together with any older one that it quotes.
	for (const arrival of arrivals) {
		const [newest] = [...left]
			.filter(message => !message.isEdited && isInWindow(arrival, message) && message.sentAt <= arrival.at + usualDelay)
			.sort((a, b) => b.messageId - a.messageId);
		if (newest) pair(arrival, newest);
	}
	// One that was quoted since is left with only the second in which it was sent.
	for (const arrival of arrivals.filter(other => !pairs.has(other))) {
		const {at} = arrival;
		const distance = ({sentAt}: CachedMessage) => Math.abs(at - sentAt - second / 2);
		const [nearest] = [...left]
			.filter(({sentAt, cachedAt}) => at >= sentAt - second && at <= Math.min(sentAt + usualDelay, cachedAt))
			.sort((a, b) => distance(a) - distance(b));
		if (nearest) pair(arrival, nearest);
	}

	// In a burst the windows overlap, but messages still arrive in the order of their ids.
	const inOrder = [...pairs.values()].sort((a, b) => a.messageId - b.messageId);
	const messages = new Map(
		arrivals
			.filter(arrival => pairs.has(arrival))
			.flatMap((arrival, index) => (inOrder[index] ? [[arrival, inOrder[index]] as const] : [])),
	);
	const isEdit = (arrival: Arrival) =>
		!pairs.has(arrival) && cached.some(message => message.isEdited && isInWindow(arrival, message));
	return {messages, edits: new Set(arrivals.filter(isEdit))};
}
