import type {Admission} from '../model/admission/admission.js';
import type {Message} from '../model/routing/message.js';
import {second} from '../util/units.js';
import type {Json} from '../util/values.js';
import type {Person} from './cast.js';
import type {StateWriter} from './writer.js';

/** A message as someone wrote it. `subject` is its room's name. */
export type Written = {
	readonly message: Message;
	readonly sender: Person;
	readonly text: string;
	readonly subject?: string;
	readonly mentioned?: boolean;
};

const bot = {id: 7_000_000_001, is_bot: true, first_name: 'Demo'};

/** A room's id carries its topic once it is routed. */
const chatIdOf = ({peer}: Message) => peer.id.replace(/:topic:.*/, '');

function laneKeyOf({channel, peer, teamId = 'T01'}: Message): string {
	if (channel === 'telegram') return `telegram:${peer.id}`;
	if (channel === 'slack') return `team:${teamId}:conversation:${peer.id}`;
	if (channel === 'discord') return `channel:${peer.id}`;
	if (channel !== 'whatsapp') return `${peer.kind}:${peer.id}`;
	return peer.kind === 'direct' ? `${peer.id.replace('+', '')}@s.whatsapp.net` : peer.id;
}

/** The traces that channels leave in the shared database: the queue, pairing requests and Telegram's cache. */
export class DemoChannels {
	#serial = 0;
	readonly #askedAt = new Map<string, number>();

	constructor(
		private readonly writer: StateWriter,
		private readonly clock: () => number,
	) {}

	/** Records the arrival of a routed message, and gives its id on the channel. */
	arrive(written: Written, {verdict}: Pick<Admission, 'verdict'>): string {
		const {message, sender, text} = written;
		const {channel, accountId = 'default'} = message;
		const at = this.clock();
		const messageId = ++this.#serial;
		this.writer.putShared('channel_ingress_events', {
			queue_name: JSON.stringify([channel, accountId]),
			event_id: String(messageId).padStart(channel === 'telegram' ? 16 : 0, '0'),
			channel_id: channel,
			account_id: accountId,
			status: 'completed',
			lane_key: laneKeyOf(message),
			received_at: at,
			updated_at: at,
			completed_at: at,
		});
		if (verdict === 'pairing') this.#askToPair(channel, accountId, sender);
		else if (verdict !== 'dropped')
			this.#cache(written, messageId, {text, from: {id: Number(sender.id), first_name: sender.name}});
		return String(messageId);
	}

	/** Records that the bot wrote back. `replyId` is the transcript event that it delivered. */
	answer(written: Written, text: string, replyId?: string): void {
		this.#cache(written, ++this.#serial, {text, from: bot}, replyId);
	}

	#askToPair(channel: string, accountId: string, {id, name}: Person): void {
		const request = `${channel} ${accountId} ${id}`;
		if (!this.#askedAt.has(request)) this.#askedAt.set(request, this.clock());
		this.writer.putShared('channel_pairing_requests', {
			channel_key: channel,
			account_id: accountId,
			request_id: id,
			code: 'DEMOCODE',
			created_at: new Date(this.#askedAt.get(request) ?? 0).toISOString(),
			last_seen_at: new Date(this.clock()).toISOString(),
			meta_json: JSON.stringify({name}),
		});
	}

	#cache({message, subject}: Written, messageId: number, fields: Json, transcriptMessageId?: string): void {
		if (message.channel !== 'telegram') return;
		const chatId = chatIdOf(message);
		const isGroup = message.peer.kind !== 'direct';
		const date = Math.floor(this.clock() / second);
		const sourceMessage = {message_id: messageId, date, chat: {id: Number(chatId), title: subject}, ...fields};
		this.writer.putShared('plugin_state_entries', {
			plugin_id: 'telegram',
			namespace: `${isGroup ? '@retained.' : ''}telegram.message-cache`,
			entry_key: `demo:${message.accountId ?? 'default'}:${chatId}:${String(messageId).padStart(isGroup ? 10 : 0, '0')}`,
			value_json: JSON.stringify({sourceMessage, botUserId: bot.id, promptContextProjection: {transcriptMessageId}}),
			created_at: this.clock(),
		});
	}
}
