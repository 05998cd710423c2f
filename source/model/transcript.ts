import {asId, asList, asNumber, asRecord, asText, isRecord, type Json} from '../util/values.js';
import type {Problem} from './problem.js';
import type {HideSecrets} from './secrets.js';

export type Sender = {readonly id?: string; readonly name?: string; readonly channel?: string};

/** One thing that happened in a transcript. `text` is message content, and stays hidden until asked for. */
export type TranscriptEntry = {
	readonly at: number;
	readonly kind: 'start' | 'turn' | 'tool_call' | 'tool_result' | 'reset' | 'compaction' | 'notice' | 'unreadable';
	readonly role?: string;
	readonly sender?: Sender;
	readonly conversationRef?: string;
	/** How an incoming turn came. Unset for the gateway's own prompts, and on 2026.7 for the `agent` RPC. */
	readonly via?: 'channel' | 'client' | 'agent';
	readonly tool?: string;
	readonly reason?: string;
	/** Set on an `unreadable` entry that stands for all of a transcript, or all the rest of it. */
	readonly file?: string;
	readonly failed?: boolean;
	/** It can quote a message or a key. */
	readonly error?: string;
	readonly tokensBefore?: number;
	readonly id?: string;
	readonly runId?: string;
	readonly stopReason?: string;
	/** The channel's id for an incoming message, and when it was sent there. */
	readonly messageId?: string;
	readonly sentAt?: number;
	/** It joined a run that was in progress. */
	readonly isSteered?: true;
	/** The gateway's own prompt to go on after a restart. */
	readonly isResume?: true;
	/** A copy of something that the gateway sent, and nothing that the model said. */
	readonly isMirror?: true;
	/** Of one answer from the model, on the first entry that it makes. */
	readonly usage?: {readonly tokens: number; readonly costUsd: number};
	readonly text?: string;
};

function textOf(content: unknown): string | undefined {
	return (
		asText(content) ??
		asText(
			asList(content)
				.flatMap(part => asText(asRecord(part).text) ?? [])
				.join('\n'),
		)
	);
}

function viaOf({provenance, idempotencyKey, __openclaw: facts}: Json): TranscriptEntry['via'] {
	const {kind, sourceSessionKey} = asRecord(provenance);
	if (kind === 'inter_session' || sourceSessionKey) return 'agent';
	if (!facts || kind === 'internal_system') return undefined;
	const {channel, clients} = asRecord(asRecord(facts).transport);
	if (channel) return channel === 'webchat' ? 'client' : 'channel';
	// 2026.7 records no transport. There only a client's turn has an idempotency key.
	return clients || asText(idempotencyKey)?.startsWith('channel-user:') === false ? 'client' : 'channel';
}

function senderOf(message: Json): Partial<TranscriptEntry> {
	const facts = asRecord(message.__openclaw);
	const transport = asRecord(facts.transport);
	const sender = {
		id: asId(facts.senderId) ?? asText(asRecord(message.provenance).sourceSessionKey),
		name: asText(facts.senderName),
		channel: asText(transport.channel),
	};
	return {
		sender: Object.values(sender).some(Boolean) ? sender : undefined,
		conversationRef: asText(transport.conversationRef),
		via: viaOf(message),
		messageId: asId(transport.messageId),
		sentAt: asNumber(message.timestamp),
		isSteered: facts.steerTargetRunId ? true : undefined,
		isResume: asRecord(message.provenance).sourceTool === 'main_session_restart_recovery' || undefined,
	};
}

function usageOf({usage}: Json): TranscriptEntry['usage'] {
	if (!isRecord(usage)) return undefined;
	const parts = [usage.input, usage.output, usage.cacheRead, usage.cacheWrite];
	const sum = parts.reduce<number>((total, part) => total + (asNumber(part) ?? 0), 0);
	return {tokens: sum || (asNumber(usage.totalTokens) ?? 0), costUsd: asNumber(asRecord(usage.cost).total) ?? 0};
}

function messageEntries(message: Json, at: number, id?: string): TranscriptEntry[] {
	const role = asText(message.role);
	const text = textOf(message.content);
	if (role === 'toolResult')
		return [{at, kind: 'tool_result', tool: asText(message.toolName), failed: message.isError === true, text}];
	if (role !== 'assistant') return [{at, id, kind: 'turn', role, text, ...senderOf(message)}];
	const runId = asText(asRecord(message.__openclaw).runId);
	const calls = asList(message.content)
		.map(asRecord)
		.filter(part => part.type === 'toolCall')
		.map(
			call => ({at, runId, kind: 'tool_call', tool: asText(call.name), text: JSON.stringify(call.arguments)}) as const,
		);
	const stopReason = asText(message.stopReason);
	const failed = stopReason === 'error';
	const error = failed ? asText(message.errorMessage) : undefined;
	const isMirror = message.provider === 'openclaw' || undefined;
	const reply = {at, id, runId, kind: 'turn', role, text, stopReason, failed, error, isMirror} as const;
	const entries = text || calls.length === 0 ? [reply, ...calls] : calls;
	return entries.map((entry, index) => (index === 0 ? {...entry, usage: usageOf(message)} : entry));
}

function noticeOf({customType, content, details}: Json, at: number): TranscriptEntry {
	const notice = {at, kind: 'notice', reason: asText(customType), text: textOf(content)} as const;
	const {runId, error} = asRecord(details);
	return customType === 'run-failed-before-reply'
		? {...notice, failed: true, runId: asText(runId), error: asText(error)}
		: notice;
}

/** Reads one stored event, given as JSON. Bookkeeping such as model changes gives nothing. */
export function transcriptEntries(json: string, storedAt: number): TranscriptEntry[] {
	let event: Json;
	try {
		event = asRecord(JSON.parse(json));
	} catch {
		return [{at: storedAt, kind: 'unreadable', reason: 'the event is not valid JSON'}];
	}
	const at = asNumber(event.timestamp) ?? asNumber(Date.parse(asText(event.timestamp) ?? '')) ?? storedAt;
	switch (event.type) {
		case 'session':
			return [{at, kind: 'start'}];
		case 'message':
			return messageEntries(asRecord(event.message), at, asText(event.id));
		case 'reset':
			return [{at, kind: 'reset', reason: asText(event.reason)}];
		case 'compaction':
			return [{at, kind: 'compaction', tokensBefore: asNumber(event.tokensBefore), text: asText(event.summary)}];
		case 'custom_message':
			return [noticeOf(event, at)];
		default:
			return [];
	}
}

export const isMessage = ({kind}: TranscriptEntry): boolean => kind === 'turn' || kind.startsWith('tool_');

/** The text of a failed turn, tool call or notice is an error too, and the gateway's own messages can quote one. */
export function* withoutSecrets(entries: Iterable<TranscriptEntry>, hide: HideSecrets): Generator<TranscriptEntry> {
	for (const entry of entries) {
		const {failed, isMirror, error, text} = entry;
		yield failed || isMirror ? {...entry, error: error && hide(error), text: text && hide(text)} : entry;
	}
}

/** What a total or a search lacks, where it meets an `unreadable` entry of a key. */
export function gapAt({reason = '', file}: TranscriptEntry, agentId: string, key: string, storePath: string): Problem {
	const message = file
		? `A transcript of ${key} is left out. ${reason}`
		: `An entry in a transcript of ${key} is left out: ${reason}.`;
	return {code: 'transcript-unreadable', agentId, path: file ?? storePath, message};
}
