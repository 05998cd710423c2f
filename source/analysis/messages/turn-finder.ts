import {routingId} from '../../model/channels/stored-chat.js';
import type {Arrival, CachedMessage, Lane} from '../../model/messages/arrival.js';
import {findTurn, type Turn} from '../../model/messages/turn.js';
import type {Session} from '../../model/session.js';
import type {TranscriptEntry} from '../../model/transcript.js';
import type {TranscriptReader} from '../../store/sessions/backend.js';
import type {ChatLink, ChatOnAccount} from '../../store/sessions/sqlite-chat-links.js';
import type {Snapshot} from '../../store/snapshot.js';
import {minute} from '../../util/units.js';
import {fold, unique} from '../../util/values.js';
import {findSession, rowsIn, storeOf} from '../lookup.js';

type Found = {readonly turn?: Turn; readonly session?: Session; readonly link?: ChatLink; readonly gap?: string};
type Around = {readonly arrivals: readonly Arrival[]; readonly messages: ReadonlyMap<Arrival, CachedMessage>};
type Linked = ChatLink & {readonly session?: Session};

/** A channel can have thousands of thread sessions, and a message's is among those last written soon after it. */
const mostSessions = 25;

/** The sessions that the chat was still writing into when a message arrived, the one that it left first leading. */
function linksAround({at}: Arrival, {threadId}: Lane, links: readonly Linked[]): Linked[] {
	const isOwnTopic = ({peerId}: Linked) => !threadId || !peerId.includes(':') || peerId.endsWith(`:${threadId}`);
	return links
		.filter(link => link.lastSeenAt >= at - minute && isOwnTopic(link))
		.sort((a, b) => a.lastSeenAt - b.lastSeenAt);
}

/** Finds the turn that an arrival became, in whichever session the config of its day sent it to. */
export class TurnFinder {
	readonly #readers = new Map<Session, TranscriptReader | undefined>();

	constructor(
		private readonly snapshot: Snapshot,
		private readonly earliest: number,
	) {}

	/** The function must be given the chat's arrivals in order, since each takes its turn from those after it. */
	forChat(
		chat: ChatOnAccount,
		{arrivals, messages}: Around,
	): (arrival: Arrival, lane: Lane, cached?: CachedMessage, predicted?: Session) => Found {
		const links = this.snapshot.stores.flatMap(store =>
			(store.live?.chatLinks(chat) ?? []).map((link): Linked => ({...link, session: store.get(link.key)})),
		);
		const refs = new Set(links.map(({ref}) => ref));
		const taken = new Set<string>();
		return (arrival, lane, cached, predicted) => {
			const messageId = lane.messageId ?? (cached && String(cached.messageId));
			const rivals = arrivals
				.slice(arrivals.indexOf(arrival) + 1)
				.map(other => ({arrival: other, text: messages.get(other)?.text}));
			const isOwnChat = (session: Session, prompt: TranscriptEntry) => {
				const {via, sender, conversationRef, messageId: named} = prompt;
				if (via !== 'channel' || (sender?.channel ?? chat.channel) !== chat.channel) return false;
				if (lane.messageId && named === lane.messageId) return true;
				if (conversationRef && refs.size > 0) return refs.has(conversationRef);
				const id = fold(lane.peer.id);
				if (sender?.id && lane.peer.kind === 'direct') return fold(routingId(chat.channel, sender.id)) === id;
				if (`${fold(session.key)}:`.includes(`:${id}:`)) return true;
				// 2026.7 names no sender in a DM, so in a shared session only the words tell whose it is.
				return cached !== undefined && (sender?.id ? sender.id === cached.senderId : prompt.text === cached.text);
			};
			const candidates = this.#candidates(arrival, lane, links, predicted);
			let gap =
				candidates.length > mostSessions
					? `its turn is not in the ${mostSessions} likeliest of ${candidates.length} sessions, and the rest were not searched`
					: undefined;
			for (const session of candidates.slice(0, mostSessions)) {
				const nameOf = ({id, at}: TranscriptEntry) => `${session.id} ${id ?? at}`;
				const turn = findTurn(
					{
						arrival,
						messageId,
						text: cached?.text,
						rivals,
						isOwnChat: prompt => isOwnChat(session, prompt),
						isTaken: prompt => taken.has(nameOf(prompt)),
						onUnreadable: ({reason = ''}) =>
							(gap = `its turn may be in a transcript of ${session.key} that is left out. ${reason.replace(/\.$/, '')}`),
					},
					this.#readerOf(session)?.(arrival.at) ?? [],
				);
				if (!turn) continue;
				taken.add(nameOf(turn.prompt));
				return {turn, session, link: links.find(({ref}) => ref === turn.prompt.conversationRef)};
			}
			const isWholeChat = ({peerId}: Linked) => lane.threadId !== undefined || fold(peerId) === fold(lane.peer.id);
			const then = linksAround(arrival, lane, links).find(link => isWholeChat(link) && link.lastSeenAt >= arrival.at);
			return {link: links[0], session: lane.isOpaque ? undefined : then?.session, gap};
		};
	}

	#candidates(arrival: Arrival, lane: Lane, links: readonly Linked[], predicted?: Session): Session[] {
		const linked = linksAround(arrival, lane, links).map(({session}) => session);
		const others = links.length > 0 ? [] : this.#sessionsThatRan(arrival);
		return unique([predicted, ...linked, ...others]).filter(session => session !== undefined);
	}

	/** For a chat that no table ties to a session. 2026.7 names a shared session's runs by its id alone. */
	#sessionsThatRan({at, endedAt = at}: Arrival): Array<Session | undefined> {
		const {snapshot} = this;
		return (snapshot.live.audit?.runsStarted(at, endedAt + minute) ?? []).flatMap(({agentId, key, sessionId}) => {
			const store = storeOf(snapshot, agentId);
			const holdsRun = (row: Session) => row.sessionId === sessionId || row.formerSessionIds?.includes(sessionId ?? '');
			return [
				findSession(snapshot, key, agentId),
				store?.live?.format === 'json' ? rowsIn(snapshot, store).find(holdsRun) : undefined,
			];
		});
	}

	#readerOf(session: Session): TranscriptReader | undefined {
		if (!this.#readers.has(session))
			this.#readers.set(
				session,
				storeOf(this.snapshot, session.agentId)?.live?.transcriptReader(session.key, this.earliest),
			);
		return this.#readers.get(session);
	}
}
