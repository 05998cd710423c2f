import {setTimeout as sleep} from 'node:timers/promises';

const bot = {id: 7_000_000_001, is_bot: true, first_name: 'Example', username: 'example_bot'};
const seconds = () => Math.floor(Date.now() / 1000);

/** As much of the Bot API as a gateway needs to take messages and reply. */
export class Telegram {
	polls = 0;
	replies = [];
	/** As when the bot's token is revoked. */
	isRefusing = false;
	#updates = [];
	#serial = 0;

	/** Gives the id under which the gateway queues it. */
	deliver(message) {
		const id = ++this.#serial;
		this.#updates.push({update_id: id, message: {message_id: id, date: seconds(), ...message}});
		return String(id).padStart(16, '0');
	}

	async answer(method, params, response) {
		if (this.isRefusing) {
			response.writeHead(401, {'content-type': 'application/json'});
			response.end(JSON.stringify({ok: false, error_code: 401, description: 'Unauthorized'}));
			return;
		}
		const result = await this.#resultOf(method, params);
		response.writeHead(200, {'content-type': 'application/json'});
		response.end(JSON.stringify({ok: true, result}));
	}

	async #resultOf(method, params) {
		if (method === 'getMe') return bot;
		if (method === 'getWebhookInfo') return {url: '', pending_update_count: 0};
		if (method === 'getUpdates') return this.#poll(Number(params.offset ?? 0));
		if (!/^send.*Message$/.test(method)) return true;
		this.replies.push(JSON.stringify(params));
		return {
			message_id: ++this.#serial,
			date: seconds(),
			from: bot,
			chat: {id: Number(params.chat_id)},
			text: params.text,
			// The gateway takes a reply for lost if it does not come back in its topic.
			...(params.message_thread_id && {message_thread_id: Number(params.message_thread_id), is_topic_message: true}),
		};
	}

	async #poll(offset) {
		this.polls++;
		this.#updates = this.#updates.filter(update => update.update_id >= offset);
		for (let waits = 0; waits < 40 && this.#updates.length === 0; waits++) await sleep(50);
		return this.#updates;
	}
}
