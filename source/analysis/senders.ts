import {routingId} from '../model/channels/stored-chat.js';
import {chatIdOf, deliveryChatOf, senderIdOf, type ChatRecord} from '../model/chat-records.js';
import {mostParticipants} from '../model/conversation-rows.js';
import {isMainKey, restOf} from '../model/keys.js';
import {personOf} from '../model/routing/identity.js';
import {isRoom, roleOf, type Session} from '../model/session.js';
import type {TranscriptEntry} from '../model/transcript.js';
import type {LiveStore} from '../store/sessions/backend.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {minute, second} from '../util/units.js';
import {fold, groupBy, unique} from '../util/values.js';
import {linksOf, storeOf} from './lookup.js';

export type NamedChatRecord = ChatRecord & {readonly name?: string; readonly inContext: boolean};

export type SenderReport = {
	readonly channel?: string;
	readonly accountId?: string;
	readonly id: string;
	readonly name?: string;
	/** The same for every id of one human. Unset for an RPC client or another agent. */
	readonly person?: string;
	readonly lastAt?: number;
	/** Wrote since the last reset. */
	readonly inContext: boolean;
};

export type Senders = {
	/** The latest first. It may be only the first few. */
	readonly listed: readonly SenderReport[];
	readonly total: number;
	/** How many different people have written since the last reset. */
	readonly people: number;
	/** The gateway stopped recording senders, or on 2026.7 a room's transcript was not read back to its last reset. */
	readonly isPartial?: boolean;
};

export const noSenders: Senders = {listed: [], total: 0, people: 0};

const transcriptDepth = 400;
/** Sessions that are reached by name or by a binding made at run time, and never by routing. */
const isAddressed = /^(acp(?!:binding:)|acp-bridge|explicit|node|[^:]+:slash):/;
const chatRoles = new Set(['main', 'direct', 'group', 'other']);

type RecentTurns = {
	readonly turns: readonly TranscriptEntry[];
	readonly reachesReset: boolean;
	readonly isCut?: boolean;
	/** Those that one person wrote, or that came through one conversation row. */
	readonly from: (channel: string, id: string, conversationRef?: string) => readonly TranscriptEntry[];
};

function indexed(turns: readonly TranscriptEntry[], reachesReset: boolean): RecentTurns {
	const byRef = groupBy(turns, turn => turn.conversationRef);
	const byChannel = new Map<string, Map<string, TranscriptEntry[]>>();
	const from: RecentTurns['from'] = (channel, id, conversationRef) => {
		const byId =
			byChannel.get(channel) ??
			groupBy(
				turns.filter(turn => (turn.sender?.channel ?? channel) === channel),
				turn => fold(routingId(channel, turn.sender?.id ?? '')),
			);
		byChannel.set(channel, byId);
		return byId.get(fold(id)) ?? (conversationRef === undefined ? undefined : byRef.get(conversationRef)) ?? [];
	};
	return {turns, reachesReset, from};
}

const noTurns: RecentTurns = {turns: [], reachesReset: false, from: () => []};

/** The incoming turns since the last reset, as far back as is cheap to read. */
function recentTurns(live: LiveStore, {key, sessionStartedAt = 0}: Session): RecentTurns {
	const turns: TranscriptEntry[] = [];
	let read = 0;
	for (const entry of live.transcript(key)) {
		if (entry.kind === 'reset' || entry.kind === 'start' || entry.at < sessionStartedAt) return indexed(turns, true);
		if (entry.role === 'user') turns.push(entry);
		if (++read === transcriptDepth) return {...indexed(turns, false), isCut: true};
	}
	return indexed(turns, false);
}

/**
 * The message that opens a context is stamped on arrival, just before `sessionStartedAt`.
 * So a time just short of the start settles nothing, and the transcript decides.
 */
function wroteSinceReset(
	lastAt: number,
	{sessionStartedAt = 0}: Session,
	inTranscript: boolean,
	recent: RecentTurns,
): boolean {
	const shortBy = sessionStartedAt - lastAt;
	if (shortBy <= 0) return true;
	return recent.reachesReset || inTranscript ? inTranscript && shortBy < 5 * minute : shortBy < 5 * second;
}

function mergeChats(earlier: ChatRecord, later: ChatRecord): ChatRecord {
	const known = Object.entries<unknown>(earlier).filter(([, value]) => value !== undefined);
	return {
		...later,
		...Object.fromEntries(known),
		...(earlier.caseLost && !later.caseLost && {peer: later.peer, caseLost: false}),
		lastAt: Math.max(earlier.lastAt ?? 0, later.lastAt ?? 0),
		inContext: earlier.inContext === undefined ? undefined : earlier.inContext || later.inContext,
		isUnproven: earlier.isUnproven && later.isUnproven,
	};
}

/** The run records of 2026.7 name a DM's writer, and the delivery fields its chat. A send changes only the latter. */
function withRunRecords(recorded: readonly ChatRecord[], latest: ChatRecord): ChatRecord[] {
	const isLatest = ({channel, peer}: ChatRecord) =>
		channel === latest.channel && fold(peer.id) === fold(senderIdOf(latest));
	const chats = recorded.map(record =>
		isLatest(record) ? {...record, peer: latest.peer, caseLost: latest.caseLost} : record,
	);
	const isUnrecorded = latest.peer.kind === 'direct' && recorded.length > 0 && !recorded.some(isLatest);
	return [...chats, isUnrecorded ? {...latest, isUnproven: true} : latest];
}

function storedChats(live: LiveStore, session: Session, latest: ChatRecord | undefined): readonly ChatRecord[] {
	const recorded = live.chats(session);
	if (!latest) return recorded;
	if (live.format === 'json') return withRunRecords(recorded, latest);
	return recorded.length > 0 ? recorded : [latest];
}

function readChats(live: LiveStore, session: Session): NamedChatRecord[] {
	const latest = deliveryChatOf(session);
	const latestId = latest && chatIdOf(latest);
	const byChat = new Map<string, ChatRecord>();
	for (const record of storedChats(live, session, latest)) {
		const id = chatIdOf(record);
		const known = byChat.get(id);
		byChat.set(id, known ? mergeChats(known, record) : record);
	}
	const stored = byChat.get(latestId ?? '');
	if (latest && stored?.roughTime)
		byChat.set(chatIdOf(stored), {...stored, lastAt: latest.lastAt ?? stored.lastAt, inContext: latest.inContext});

	const isDoubtful = byChat.size > 1 || (isMainKey(session.key) && stored?.isUnproven);
	const recent = isDoubtful ? recentTurns(live, session) : noTurns;
	return [...byChat].flatMap(([chatId, record]) => {
		const turns = recent.from(record.channel, senderIdOf(record), record.conversationRef);
		if (record.isUnproven && turns.length === 0) return [];
		const ownName = record.peer.kind === 'direct' ? turns.find(turn => turn.sender?.name)?.sender?.name : undefined;
		const judged =
			record.roughTime && recent.reachesReset && recent.turns.length > 0
				? turns.length > 0
				: wroteSinceReset(record.lastAt ?? 0, session, turns.length > 0, recent);
		return {
			...record,
			inContext: record.inContext ?? judged,
			name: ownName ?? (chatId === latestId ? session.delivery?.name : undefined),
		};
	});
}

const takesChats = (session: Session) => chatRoles.has(roleOf(session)) && !isAddressed.test(restOf(session.key));

/** Every chat whose messages have landed in the session. */
export const chatsIn = derived((snapshot: Snapshot, session: Session): readonly NamedChatRecord[] => {
	const live = takesChats(session) ? storeOf(snapshot, session.agentId)?.live : undefined;
	return live ? readChats(live, session) : [];
});

/** Everyone who has written into the session. */
export const sendersOf = derived((snapshot: Snapshot, session: Session): Senders => {
	const live = storeOf(snapshot, session.agentId)?.live;
	if (!live) return noSenders;
	const findLink = linksOf(snapshot.config);
	const recent = recentTurns(live, session);
	const senders = new Map<string, SenderReport>();
	const add = (sender: SenderReport) => {
		const {channel = '', id} = sender;
		const person = channel && channel !== 'agent' ? personOf(findLink, channel, id) : undefined;
		const name = sender.name ?? recent.from(channel, id).find(turn => turn.sender?.name)?.sender?.name;
		if (!senders.get(fold(`${channel} ${id}`))?.inContext)
			senders.set(fold(`${channel} ${id}`), {...sender, person, name});
	};

	const direct = chatsIn(snapshot, session).filter(({peer}) => peer.kind === 'direct');
	for (const {channel, accountId, peer, name, lastAt, inContext} of direct)
		add({channel, accountId, id: peer.id, name, lastAt, inContext});
	const peerIds = new Map(direct.map(record => [fold(`${record.channel} ${senderIdOf(record)}`), record.peer.id]));
	const idOf = (channel: string, address: string) => {
		const id = routingId(channel, address);
		return peerIds.get(fold(`${channel} ${id}`)) ?? id;
	};
	const participants = live.participants(session);
	for (const {channel, accountId, id: actor, lastAt} of participants) {
		const id = idOf(channel ?? '', actor);
		// An RPC client has no channel, and its turns name no sender.
		const inTranscript =
			recent.from(channel ?? '', id).length > 0 || (!channel && recent.turns.some(turn => !turn.sender));
		if (!senders.has(fold(`${channel ?? ''} ${id}`))) {
			add({channel, accountId, id, lastAt, inContext: wroteSinceReset(lastAt ?? 0, session, inTranscript, recent)});
		}
	}
	if (live.format === 'json' && session.delivery) {
		const {channel, accountId} = session.delivery;
		for (const {sender, at} of recent.turns) {
			if (sender?.id && !sender.id.startsWith('agent:'))
				add({channel, accountId, id: idOf(channel, sender.id), lastAt: at, inContext: true});
		}
	}
	const isPartial = live.format === 'json' ? isRoom(session) && recent.isCut : participants.length >= mostParticipants;
	const all = [...senders.values()].sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
	const people = unique(all.flatMap(sender => (sender.inContext && sender.person) || []));
	return {listed: all, total: all.length, people: people.length, isPartial};
});
