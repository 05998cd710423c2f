import {asId, asList, asNumber, asRecord, asText, type Json} from '../util/values.js';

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
	readonly failed?: boolean;
	readonly tokensBefore?: number;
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

function senderOf(message: Json): Pick<TranscriptEntry, 'sender' | 'conversationRef' | 'via'> {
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
	};
}

function messageEntries(message: Json, at: number): TranscriptEntry[] {
	const role = asText(message.role);
	const text = textOf(message.content);
	if (role === 'toolResult')
		return [{at, kind: 'tool_result', tool: asText(message.toolName), failed: message.isError === true, text}];
	if (role !== 'assistant') return [{at, kind: 'turn', role, text, ...senderOf(message)}];
	const calls = asList(message.content)
		.map(asRecord)
		.filter(part => part.type === 'toolCall')
		.map(call => ({at, kind: 'tool_call', tool: asText(call.name), text: JSON.stringify(call.arguments)}) as const);
	const reply = {at, kind: 'turn', role, text, failed: message.stopReason === 'error'} as const;
	return text || calls.length === 0 ? [reply, ...calls] : calls;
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
			return messageEntries(asRecord(event.message), at);
		case 'reset':
			return [{at, kind: 'reset', reason: asText(event.reason)}];
		case 'compaction':
			return [{at, kind: 'compaction', tokensBefore: asNumber(event.tokensBefore), text: asText(event.summary)}];
		case 'custom_message':
			return [{at, kind: 'notice', reason: asText(event.customType), text: textOf(event.content)}];
		default:
			return [];
	}
}

export const isMessage = ({kind}: TranscriptEntry): boolean => kind === 'turn' || kind.startsWith('tool_');
