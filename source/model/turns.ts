import {routingId} from './channels/stored-chat.js';
import type {Participant} from './chat-records.js';
import type {Observation, RowChange} from './observe.js';
import type {Session} from './session.js';
import type {TranscriptEntry} from './transcript.js';

/** A move of `lastInteractionAt`. A channel, an RPC client and another agent all cause one, and leave the row alike. */
export type Interaction = {
	readonly session: Session;
	readonly at: number;
	/** The move before it. */
	readonly since: number;
	/** The row's delivery began to name another sender at the same time. */
	readonly hasNewSender: boolean;
};

export type TurnOrigin = {readonly via: TranscriptEntry['via']; readonly channel?: string; readonly id?: string};

/** What the store holds beside the row. It is written a moment after the row is. */
export type Traces = {
	readonly participants: readonly Participant[];
	/** The incoming turns since the move before, oldest first. */
	readonly prompts: readonly TranscriptEntry[];
	/** Whether a turn from a channel would name that channel. On 2026.7 none does. */
	readonly namesChannels: boolean;
};

export function turnIn({before, after}: RowChange): Interaction | undefined {
	const at = after?.lastInteractionAt ?? 0;
	if (!after || at <= (before?.lastInteractionAt ?? 0)) return undefined;
	return {
		session: after,
		at,
		since: before?.lastInteractionAt ?? before?.sessionStartedAt ?? 0,
		hasNewSender: after.delivery?.from !== undefined && after.delivery.from !== before?.delivery?.from,
	};
}

/** In a room the delivery fields name the room and not the person. */
function deliveredFrom({delivery}: Session): TurnOrigin {
	const {channel = '', from, chatType = 'direct'} = delivery ?? {};
	return {via: 'channel', channel, id: chatType === 'direct' && from ? routingId(channel, from) : undefined};
}

export function writerOfPrompt({via, sender}: TranscriptEntry, turn: Interaction, traces: Traces): TurnOrigin {
	if (via !== 'channel') return {via, id: via === 'agent' ? sender?.id : undefined};
	if (traces.namesChannels && !sender) return {via: 'client'};
	const delivered = deliveredFrom(turn.session);
	const channel = sender?.channel ?? delivered.channel ?? '';
	return {via, channel, id: sender?.id ? routingId(channel, sender.id) : delivered.id};
}

/** Who wrote, if the store shows it yet. A participant is stamped just before the move, and a prompt just after. */
export function writerOf(turn: Interaction, traces: Traces): TurnOrigin | undefined {
	const {at, since} = turn;
	const [participant] = traces.participants
		.filter(({lastAt = 0}) => lastAt > since && lastAt <= at)
		.sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
	if (participant) {
		const {channel, id} = participant;
		if (!channel || channel === 'agent') return {via: channel ? 'agent' : 'client', id};
		return {via: 'channel', channel, id: routingId(channel, id)};
	}
	const prompt = traces.prompts.find(entry => entry.at >= at);
	if (prompt) return writerOfPrompt(prompt, turn, traces);
	return turn.hasNewSender ? deliveredFrom(turn.session) : undefined;
}

function inWords({delivery}: Session, writer: TurnOrigin | undefined): Pick<Observation, 'kind' | 'summary'> {
	if (!writer)
		return delivery ? {kind: 'message', summary: 'message, sender unknown'} : {kind: 'turn', summary: 'turn started'};
	const {via, channel = '', id} = writer;
	if (via === 'channel')
		return {kind: 'message', summary: id ? `message from ${channel} ${id}` : `message via ${channel}`};
	const from = {client: 'an RPC client', agent: 'another session', none: 'no channel'}[via ?? 'none'];
	return {kind: 'turn', summary: `turn from ${from}`};
}

export const observeTurn = ({session, at}: Interaction, writer: TurnOrigin | undefined): Observation => ({
	...inWords(session, writer),
	agentId: session.agentId,
	sessionKey: session.key,
	occurredAt: at,
	actorId: writer?.id,
});
