import {endOfArrivals} from '../../model/messages/arrival.js';
import type {Observation} from '../../model/observe.js';
import type {Snapshot} from '../../store/snapshot.js';
import type {Journey} from './journey.js';
import {journeysOf} from './journeys.js';

/** This many of the latest messages are watched, since a fate can change. So are all that have come since the last look. */
const mostWatched = 100;

function toObservation({
	id,
	at,
	fate,
	trouble,
	name,
	senderId,
	roomName,
	message,
	agentId = '',
	sessionKey = '',
}: Journey): Observation {
	return {
		kind: trouble === 'drop' ? 'message_dropped' : 'message_failed',
		agentId,
		sessionKey,
		occurredAt: at,
		summary: `${fate}: ${name ?? senderId ?? roomName ?? message.peer.id} on ${message.channel}`,
		actorId: senderId,
		arrivalId: id,
	};
}

/** Tells each drop and failure among the latest messages once. */
export class MessageNews {
	#told = new Set<string>();
	#newest?: string;

	newsIn(snapshot: Snapshot, now: number): Observation[] {
		const ingress = snapshot.live.arrivals;
		const watched = ingress?.before(endOfArrivals, mostWatched) ?? [];
		const isBurst =
			this.#newest !== undefined && watched.length === mostWatched && this.#newest < (watched[0]?.id ?? '');
		const latest = isBurst ? (ingress?.after(this.#newest ?? '', Number.MAX_SAFE_INTEGER) ?? []) : watched;
		this.#newest = latest.at(-1)?.id ?? '';
		const open = latest.findIndex(({id}) => !this.#told.has(id));
		const journeys =
			open < 0 ? [] : journeysOf(snapshot, latest.slice(open), now).filter(({id}) => !this.#told.has(id));
		const decided = journeys.filter(({fate, trouble}) => trouble ?? (fate !== 'in-progress' && fate !== 'unknown'));
		this.#told = new Set([...latest.filter(({id}) => this.#told.has(id)), ...decided].map(({id}) => id));
		return decided.filter(({trouble}) => trouble).map(toObservation);
	}
}
