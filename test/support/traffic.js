import {minute, second} from '../../source/util/units.js';
import {now, State} from './state.js';

export const botId = 7001;
export const ada = {id: 41, first_name: 'Ada'};
export const bram = {id: 42, first_name: 'Bram'};

/** A state directory with the traces that Telegram messages leave, written one step at a time. */
export class Traffic extends State {
	/** Each message comes a minute after the last, starting long enough ago that all have ended. */
	at = now - 600 * minute;
	#serial = 0;

	constructor(telegram = {}, config = {}, options = {}) {
		super({config: {session: {dmScope: 'per-channel-peer'}, channels: {telegram}, ...config}, ...options});
		// An empty cache would prove nothing about what is missing from it.
		this.#cache({chat: 1, at: 1000}, {from: {id: botId, is_bot: true}, text: 'hello'});
	}

	/** Only the queue's row, which is all that a dropped message leaves. */
	arrive(chat, {after = minute, lane = `telegram:${chat}`, channel = 'telegram', ...columns} = {}) {
		this.at += after;
		const {at} = this;
		const eventId = String(++this.#serial).padStart(16, '0');
		this.row('channel_ingress_events', {
			queue_name: JSON.stringify([channel, columns.account_id ?? 'default']),
			event_id: eventId,
			channel_id: channel,
			account_id: 'default',
			status: 'completed',
			lane_key: lane,
			received_at: at,
			updated_at: at,
			completed_at: columns.status ? null : at + 400,
			...columns,
		});
		return {chat, at, eventId};
	}

	/** A message that got past the policies. */
	admit(chat, from, text = 'hello', options = {}) {
		const arrival = this.arrive(chat, options);
		return {...arrival, from, text, messageId: this.#cache({chat, at: arrival.at + 100}, {from, text})};
	}

	/** One that became a turn, with a run that has begun. */
	turn(chat, from, text, {key = keyOf(chat), ...options} = {}) {
		const message = this.admit(chat, from, text, options);
		const at = message.at + 200;
		const runId = `run-${message.messageId}`;
		const kind = chat < 0 ? 'group' : 'direct';
		this.put({[key]: {updatedAt: at, lastInteractionAt: at, status: 'running', startedAt: at, chatType: kind}});
		const entry = this.entry(key);
		const chatOnAccount = {channel: 'telegram', peer: {kind, id: String(chat)}};
		const conversationRef = this.writer.recordSender('main', key, entry, chatOnAccount, String(from.id));
		const transport = {channel: 'telegram', messageId: String(message.messageId), conversationRef};
		const __openclaw = {senderId: String(from.id), senderName: from.first_name, transport};
		this.record(key, {type: 'message', message: {role: 'user', content: message.text, __openclaw}}, at);
		const turn = {...message, key, runId};
		this.audit(turn, 'started', at);
		return turn;
	}

	/** Ends a turn's run. With `text` or `error` the model has answered. */
	end(turn, {text, error, run = error ? 'blocked' : 'succeeded', entry} = {}) {
		const at = turn.at + 2 * second;
		const id = `reply-${turn.messageId}`;
		const outcome = error ? {stopReason: 'error', errorMessage: error} : {stopReason: 'stop'};
		const message = {role: 'assistant', content: text ?? [], __openclaw: {runId: turn.runId}, ...outcome};
		if (text ?? error) this.record(turn.key, {type: 'message', id, message}, at);
		this.put({[turn.key]: {updatedAt: at, status: error ? 'failed' : 'done', lastRunError: error, ...entry}});
		this.audit(turn, run, at);
		return {...turn, replyId: id, replyAt: at, reply: text};
	}

	/** A whole exchange, with the reply seen in the chat. */
	answered(chat, from, text, options) {
		const turn = this.end(this.turn(chat, from, text, options), {text: 'Done.'});
		const sent = {from: {id: botId, is_bot: true}, text: turn.reply};
		this.#cache({chat, at: turn.replyAt + 300}, sent, turn.replyId);
		return turn;
	}

	/** One whose reply Telegram refused. */
	refused(chat, from, text, state = 'owed') {
		const turn = this.turn(chat, from, text);
		const notice = {state, createdAt: turn.at + 2100, context: {to: `telegram:${chat}`}};
		return this.end(turn, {text: 'Done.', entry: {pendingDeliveryNotice: notice}});
	}

	askedToPair(from, {code = 'K7QX2MPD', after} = {}) {
		const arrival = this.arrive(from.id, {after});
		const time = new Date(arrival.at + 100).toISOString();
		const request = {channel_key: 'telegram', account_id: 'default', request_id: String(from.id), code};
		const meta = JSON.stringify({firstName: from.first_name});
		this.row('channel_pairing_requests', {...request, created_at: time, last_seen_at: time, meta_json: meta});
		return arrival;
	}

	audit({key, runId}, status, at) {
		const run = {kind: 'agent_run', run_id: runId, agent_id: 'main', session_key: key};
		return this.row('audit_events', {...run, status, occurred_at: at});
	}

	#cache({chat, at}, fields, transcriptMessageId) {
		const messageId = ++this.#serial;
		const title = chat < 0 ? 'Garden' : undefined;
		const sourceMessage = {message_id: messageId, date: Math.floor(at / second), chat: {id: chat, title}, ...fields};
		this.row('plugin_state_entries', {
			plugin_id: 'telegram',
			namespace: `${chat < 0 ? '@retained.' : ''}telegram.message-cache`,
			entry_key: `scope:default:${chat}:${String(messageId).padStart(chat < 0 ? 10 : 0, '0')}`,
			value_json: JSON.stringify({sourceMessage, botUserId: botId, promptContextProjection: {transcriptMessageId}}),
			created_at: at,
		});
		return messageId;
	}
}

export const keyOf = chat => `agent:main:telegram:${chat < 0 ? 'group' : 'direct'}:${chat}`;
