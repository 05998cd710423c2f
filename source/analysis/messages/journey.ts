import {cite} from '../../config/config.js';
import {troubleOf, unknown, type Fate, type Verdict} from '../../model/messages/fate.js';
import {queueVerdict, verdictWithoutTurn} from '../../model/messages/fate-before-turn.js';
import {verdictOfTurn} from '../../model/messages/fate-of-turn.js';
import {stagesOf, type Stage} from '../../model/messages/stages.js';
import {routesOf} from '../../model/routing/inbound.js';
import type {Message} from '../../model/routing/message.js';
import type {Snapshot} from '../../store/snapshot.js';
import type {Gathered} from './evidence.js';
import {deadLettersCommand, pairingCommand} from './waiting.js';
import {guardedAdvice} from '../advice.js';

/** What became of one message. `text` and `replyText` are message content, and stay hidden until asked for. */
export type Journey = {
	readonly id: string;
	readonly at: number;
	readonly eventId: string;
	readonly message: Message;
	readonly senderId?: string;
	readonly name?: string;
	readonly roomName?: string;
	readonly agentId?: string;
	readonly sessionKey?: string;
	/** The agent that took it, or else those that today's config leads to. */
	readonly agentIds: readonly string[];
	/** When its turn entered the session's transcript. */
	readonly turnAt?: number;
	readonly fate: Fate;
	readonly trouble?: 'drop' | 'failure';
	readonly basis: Verdict['basis'];
	readonly reason: string;
	/** The config path, with its line. */
	readonly source?: string;
	readonly advice?: string;
	readonly command?: string;
	readonly stages: readonly Stage[];
	readonly text?: string;
	readonly replyText?: string;
};

const longestText = 2000;

/** A slice would keep the whole text alive behind it. */
const shortened = (text: string | undefined) =>
	text && text.length > longestText ? `${structuredClone(text.slice(0, longestText))}…` : text || undefined;

function verdictOn(evidence: Gathered): Verdict {
	const {turn, gap} = evidence;
	if (turn) return verdictOfTurn(evidence, turn);
	const verdict = queueVerdict(evidence) ?? verdictWithoutTurn(evidence);
	// Whatever is inferred from the lack of a turn holds only if the turn was looked for everywhere.
	return gap && verdict.basis === 'inferred' ? unknown('routed', gap) : verdict;
}

function commandAbout(snapshot: Snapshot, {arrival, pairingNow}: Gathered, fate: Fate): string | undefined {
	if (fate === 'pairing' && pairingNow() !== 'approved') return pairingCommand(snapshot, arrival);
	const hasCommand = arrival.status === 'failed' && snapshot.release.rules.listsDeadLetters;
	return hasCommand ? deadLettersCommand(snapshot, arrival) : undefined;
}

export function journeyFrom(snapshot: Snapshot, evidence: Gathered): Journey {
	const verdict = verdictOn(evidence);
	const {arrival, lane, message, route, cached, turn, session, request} = evidence;
	const {fate, basis, reason, source, advice, stage} = verdict;
	const isRouted = turn !== undefined || fate === 'command' || stage === 'queued';
	const sessionKey = isRouted ? (session?.key ?? route?.sessionKey) : undefined;
	const isDirect = message.peer.kind === 'direct';
	const knowsPeer = isDirect && (!lane.isOpaque || message.peer.id !== lane.peer.id);
	const ownName = isDirect && session?.key.endsWith(`:${message.peer.id}`) ? session.delivery?.name : undefined;
	return {
		id: arrival.id,
		at: arrival.at,
		eventId: arrival.eventId,
		message,
		senderId: cached?.senderId ?? turn?.prompt.sender?.id ?? (knowsPeer ? message.peer.id : undefined),
		name: cached?.name ?? turn?.prompt.sender?.name ?? request?.name ?? ownName,
		roomName: isDirect ? undefined : (cached?.roomName ?? session?.label),
		agentId: sessionKey && (session?.agentId ?? route?.agentId),
		sessionKey,
		agentIds: (turn && session ? [session] : route ? routesOf(route) : []).flatMap(({agentId}) => agentId ?? []),
		turnAt: turn?.prompt.at,
		fate,
		trouble: troubleOf(fate, evidence),
		basis,
		reason,
		source: source && cite(snapshot.config, source),
		advice: advice && guardedAdvice(snapshot, advice),
		command: commandAbout(snapshot, evidence, fate),
		stages: stagesOf(evidence, verdict, sessionKey),
		text: shortened(cached?.text ?? turn?.prompt.text),
		replyText: shortened(turn?.reply?.text),
	};
}
