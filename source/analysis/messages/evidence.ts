import {channelOf} from '../../model/channels/index.js';
import {routingId} from '../../model/channels/stored-chat.js';
import {
	isOpen,
	laneOf,
	type Arrival,
	type AuditedRun,
	type CachedMessage,
	type Lane,
	type PairingRequest,
} from '../../model/messages/arrival.js';
import type {Evidence} from '../../model/messages/fate.js';
import {recordingTime, sendingTime} from '../../model/messages/fate-of-turn.js';
import {pairCached} from '../../model/messages/pair-cached.js';
import type {Turn} from '../../model/messages/turn.js';
import {routeMessage, type InboundRoute} from '../../model/routing/inbound.js';
import type {Message} from '../../model/routing/message.js';
import type {Router} from '../../model/routing/route.js';
import type {Session} from '../../model/session.js';
import type {Snapshot} from '../../store/snapshot.js';
import {minute, second} from '../../util/units.js';
import {fold} from '../../util/values.js';
import {admissionOf, approvalsOn, withholdingOf} from '../admission.js';
import {findSession, routerAt} from '../lookup.js';
import {TurnFinder} from './turn-finder.js';
import {blockedLanes, openRequests, queueOf, type BlockedLane} from './waiting.js';
import {isRunning} from '../run-status.js';

/** The evidence, with the message as its channel would hand it to the router. */
export type Gathered = Evidence & {readonly message: Message; readonly route?: InboundRoute};

const longestStart = 10 * minute;

/** Gathers the traces of arrivals that lie close together, reading once what they share. */
export class Gatherer {
	readonly #router?: Router;
	readonly #turns: TurnFinder;
	readonly #requests: readonly PairingRequest[];
	readonly #readCache;
	readonly #cacheWholeSince;
	#blocked?: readonly BlockedLane[];

	constructor(
		private readonly snapshot: Snapshot,
		private readonly now: number,
		earliest: number,
	) {
		const {telegramCache: cache} = snapshot.live;
		this.#router = snapshot.config.settings && routerAt(snapshot, snapshot.config, now);
		this.#turns = new TurnFinder(snapshot, earliest);
		this.#requests = snapshot.shared.pairingRequests;
		this.#readCache = cache?.reader();
		this.#cacheWholeSince = {direct: cache?.wholeSince(false), room: cache?.wholeSince(true)};
	}

	/** `arrivals` are all those of one chat over some time, oldest first. They compete for the same traces. */
	ofChat(arrivals: readonly Arrival[], isWanted: (arrival: Arrival) => boolean): Gathered[] {
		const [first] = arrivals;
		if (!first) return [];
		const {peer} = laneOf(first);
		const hasCache = channelOf(first.channel).hasMessageCache === true;
		const readCache = (from: number, to: number) =>
			(hasCache && this.#readCache?.(first.accountId, peer.id, from, to)) || [];
		const until = Math.max(...arrivals.map(({at, endedAt = Math.max(at, this.now)}) => endedAt)) + sendingTime;
		const cache = readCache(first.at, until);
		const {messages, edits} = pairCached(arrivals, cache);
		const wholeSince =
			(hasCache ? this.#cacheWholeSince[peer.kind === 'direct' ? 'direct' : 'room'] : undefined) ?? Infinity;
		const findTurn = this.#turns.forChat({...first, lane: laneOf(first)}, {arrivals, messages});

		return arrivals.slice(0, arrivals.findLastIndex(isWanted) + 1).flatMap(arrival => {
			const cached = messages.get(arrival);
			const lane = laneOf(arrival);
			// An arrival that is not wanted matters only if it could take the turn of one that is.
			if (!isWanted(arrival) && (lane.messageId ?? (this.snapshot.release.rules.store === 'sqlite' && cached)))
				return [];
			const request = this.#requestFor(arrival, lane);
			const asRouted = this.#messageOf(arrival, lane, cached, request);
			const route = this.#router && routeMessage(this.#router, asRouted);
			const predicted = route?.sessionKey ? findSession(this.snapshot, route.sessionKey, route.agentId) : undefined;
			// What passed admission is in the cache, so an arrival that is missing there has no turn to look for.
			const wasAdmitted =
				cached !== undefined || arrival.at < wholeSince || !this.snapshot.release.rules.cachesCommands;
			const {turn, session = predicted, link, gap} = (wasAdmitted && findTurn(arrival, lane, cached, predicted)) || {};
			if (!isWanted(arrival)) return [];

			const linked = link && lane.isOpaque ? {kind: link.kind, id: link.peerId} : undefined;
			const replyAt = turn?.reply?.at ?? 0;
			const later = replyAt + sendingTime / 2 > until ? readCache(arrival.at, replyAt + sendingTime) : cache;
			const isKnown = !lane.isOpaque || request !== undefined;
			const admission =
				this.#router && route && !turn && isKnown
					? admissionOf(this.snapshot, this.#router, route, {senderId: cached?.senderId}, arrival.at)
					: undefined;
			return {
				arrival,
				lane,
				message: linked ? {...asRouted, peer: linked} : asRouted,
				route: isKnown ? route : undefined,
				now: this.now,
				isAlive: this.snapshot.gateway.state !== 'down',
				isCacheWhole: arrival.at >= wholeSince,
				rules: this.snapshot.release.rules,
				cached,
				isEdit: edits.has(arrival),
				later: later.filter(({sentAt, cachedAt}) => cachedAt >= arrival.at && sentAt >= arrival.at - second),
				request,
				pairingNow: () => this.#pairingOf(arrival, asRouted.peer.id),
				blocker: isOpen(arrival) ? this.#blockerOf(arrival) : undefined,
				admission,
				withholding:
					this.#router && turn && session && withholdingOf(this.#router, session, (linked ?? peer).kind !== 'direct'),
				session: turn || isKnown ? session : undefined,
				isSessionRunning: () =>
					(turn !== undefined || isKnown) && session !== undefined && isRunning(this.snapshot, session),
				turn,
				gap,
				run: turn && session && this.#runOf(arrival, turn, session),
				hasLostDelivery: () =>
					this.snapshot.shared.lostDeliveries.some(at => at >= replyAt && at <= replyAt + recordingTime),
			};
		});
	}

	#messageOf({channel, accountId}: Arrival, lane: Lane, cached?: CachedMessage, request?: PairingRequest): Message {
		const peer = lane.isOpaque && request ? {kind: 'direct' as const, id: request.senderId} : lane.peer;
		return {channel, accountId, peer, threadId: lane.threadId ?? cached?.threadId, teamId: lane.teamId};
	}

	/** Where the lane names no sender, only a request that was made or repeated just then is this message's. */
	#requestFor({channel, accountId, at, endedAt = at}: Arrival, {peer, isOpaque}: Lane): PairingRequest | undefined {
		const isThen = (time: number) => time >= at && time <= endedAt;
		return this.#requests.find(request => {
			if (request.channel !== channel || request.accountId !== accountId) return false;
			if (isOpaque) return isThen(request.createdAt) || isThen(request.lastSeenAt);
			const isSender = peer.kind === 'direct' && fold(routingId(channel, request.senderId)) === fold(peer.id);
			return isSender && request.createdAt <= endedAt && request.lastSeenAt >= at;
		});
	}

	#pairingOf({channel, accountId}: Arrival, senderId: string): 'approved' | 'requested' | undefined {
		const isSender = (other: {readonly senderId: string}) =>
			fold(routingId(channel, other.senderId)) === fold(routingId(channel, senderId));
		if (approvalsOn(this.snapshot, channel, accountId).some(isSender)) return 'approved';
		const requests = openRequests(this.snapshot, this.now);
		return requests.some(other => other.channel === channel && other.accountId === accountId && isSender(other))
			? 'requested'
			: undefined;
	}

	#blockerOf(arrival: Arrival): Arrival | undefined {
		this.#blocked ??= blockedLanes(this.snapshot, this.now);
		return this.#blocked.find(({head}) => queueOf(head) === queueOf(arrival))?.head;
	}

	/** Without a reply to name it, the run is the session's that began nearest to the turn. */
	#runOf(arrival: Arrival, {runId, prompt, nextAt = Infinity}: Turn, session: Session): AuditedRun | undefined {
		const {audit} = this.snapshot.live;
		if (runId || !audit) return audit?.run(runId ?? '');
		const ids = [session.sessionId, ...(session.formerSessionIds ?? [])];
		const [nearest] = audit
			.runsStarted(arrival.at, Math.min(nextAt, prompt.at + longestStart))
			.filter(({key, sessionId}) => key === session.key || (sessionId && ids.includes(sessionId)))
			.sort((a, b) => Math.abs(a.at - prompt.at) - Math.abs(b.at - prompt.at));
		return nearest && audit.run(nearest.runId);
	}
}
