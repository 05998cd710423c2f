import {createHmac} from 'node:crypto';
import {ports, token} from './config.js';

export const botUserId = 'U0EXAMPLEBOT';
const appId = 'A0EXAMPLE01';
const botId = 'B0EXAMPLE01';
const seconds = () => Math.floor(Date.now() / 1000);

const webhookPath = account => `/slack/${account}`;

/** What an account needs to talk to this mock. Its bot token names the team, so the mock keeps no list of them. */
export const slackAccount = ({account, team}) => ({
	mode: 'http',
	botToken: `xoxb-${team}-${token}`,
	signingSecret: token,
	webhookPath: webhookPath(account),
});

/** As much of the Web API and the Events API as a gateway needs to take messages and reply. */
export class Slack {
	/** Every Web API call, as `{team, method, params}`. */
	calls = [];
	#messages = [];
	#channelTypes = new Map();
	#serial = 0;

	get replies() {
		return this.calls.filter(({method}) => method === 'chat.postMessage').map(({params}) => JSON.stringify(params));
	}

	/** Posts any event to a workspace's account, and gives it as sent. It is a new message unless it says otherwise. */
	async deliver(fields, {account, team}) {
		const ts = this.#nextTs();
		const event = {type: 'message', ts, event_ts: ts, team, ...fields};
		if (event.channel_type) this.#channelTypes.set(event.channel, event.channel_type);
		if (event.type === 'message') this.#messages.push(event);

		const time = seconds();
		const eventId = `Ev0EXAMPLE${this.#serial}`;
		const body = JSON.stringify({
			type: 'event_callback',
			api_app_id: appId,
			team_id: team,
			event_id: eventId,
			event_time: time,
			event,
		});
		const response = await fetch(`http://127.0.0.1:${ports.gateway}${webhookPath(account)}`, {
			method: 'POST',
			headers: {
				'content-type': 'application/json',
				'x-slack-request-timestamp': String(time),
				'x-slack-signature': `v0=${createHmac('sha256', token).update(`v0:${time}:${body}`).digest('hex')}`,
			},
			body,
		});
		if (!response.ok) throw new Error(`The gateway refused a Slack event: ${response.status} ${await response.text()}`);
		return {...event, eventId};
	}

	answer(method, params, request, response) {
		const team = /xoxb-(\w+)-/.exec(request.headers.authorization ?? params.token)?.[1];
		this.calls.push({team, method, params});
		response.writeHead(200, {'content-type': 'application/json'});
		response.end(JSON.stringify({ok: true, ...this.#resultOf(method, params, team)}));
	}

	#resultOf(method, params, team) {
		switch (method) {
			case 'auth.test':
				return {user_id: botUserId, bot_id: botId, app_id: appId, team_id: team, team: 'Example'};
			case 'users.info':
				return {user: {id: params.user, name: params.user.toLowerCase(), profile: {}}};
			case 'conversations.info':
				return {channel: this.#channel(params.channel)};
			case 'conversations.open':
				return {channel: {id: `D${params.users.slice(1)}`}};
			case 'conversations.history':
				return {messages: this.#messagesIn(params.channel, message => !message.thread_ts).reverse()};
			case 'conversations.replies':
				return {messages: this.#messagesIn(params.channel, ({ts, thread_ts}) => (thread_ts ?? ts) === params.ts)};
			case 'chat.postMessage':
				return {channel: params.channel, ts: this.#nextTs()};
			default:
				return {};
		}
	}

	#channel(id) {
		const type = this.#channelTypes.get(id) ?? (id.startsWith('D') ? 'im' : 'channel');
		return {id, [`is_${type}`]: true, ...(type !== 'im' && {name: id.toLowerCase()})};
	}

	#messagesIn(channel, fits) {
		return this.#messages.filter(message => message.channel === channel && fits(message));
	}

	#nextTs() {
		return `${seconds()}.${String(++this.#serial).padStart(6, '0')}`;
	}
}
