import {accountSlug, agentSlug, parseAgentKey, shapesOf} from '../../model/keys.js';
import {fold} from '../../util/values.js';

const words = (text: string) => new Set(text.split(/\s+/));

const channels = words(`discord feishu googlechat imessage irc line matrix mattermost msteams nextcloud-talk nostr
	signal slack sms synology-chat telegram tlon twitch webchat whatsapp zalo zalouser`);

const keyWords = words(`acp acp-bridge binding channel cron dashboard direct direct-topic dm explicit global group
	heartbeat hook internal-session-effects main node run sender slash subagent thread topic unknown user`);

/**
 * Numbers names in the order they are met. A number says nothing about the name, so no guess can be tested against it.
 * Only OpenClaw's own vocabulary passes through.
 */
export class Pseudonyms {
	readonly #numbers = new Map<string, Map<string, number>>();

	channel(name: string): string {
		return this.#marked(name, channels.has(fold(name)) ? fold(name) : this.#numbered('channel', fold(name)));
	}

	agent(id: string): string {
		return agentSlug(id) === 'main' ? 'main' : this.#numbered('agent', agentSlug(id));
	}

	account(id: string): string {
		if (id.trim() === '*') return '*';
		return accountSlug(id) === 'default' ? 'default' : this.#numbered('account', accountSlug(id));
	}

	/** A peer, group, job, thread, guild, role or link name. Each part between colons is named apart, as in a key. */
	id(text: string): string {
		return text.trim() === '*'
			? '*'
			: text
					.split(':')
					.slice(0, 12)
					.map(part => this.#part(part))
					.join(':');
	}

	key(key: string): string {
		const agentId = parseAgentKey(key)?.agentId;
		if (!agentId) return this.id(key);
		const [shape] = shapesOf(key);
		const parts = key
			.trim()
			.split(':')
			.slice(2, 14)
			.map((part, index) => {
				if (index === 0 && shape?.channel === fold(part)) return this.channel(part);
				return index === 1 && shape?.accountId ? this.account(part) : this.#part(part);
			});
		return ['agent', this.agent(agentId), ...parts].join(':');
	}

	#part(part: string): string {
		const name = fold(part);
		if (channels.has(name) || this.#numbers.get('channel')?.has(name)) return this.channel(part);
		return this.#marked(part, keyWords.has(name) ? name : this.#numbered('id', name));
	}

	/** Case decides whether some bindings match, so its presence is shown. */
	#marked(original: string, shown: string): string {
		return original === original.toLowerCase() ? shown : `${shown}^`;
	}

	#numbered(kind: string, name: string): string {
		const numbers = this.#numbers.get(kind) ?? new Map<string, number>();
		const number = numbers.get(name) ?? numbers.size + 1;
		this.#numbers.set(kind, numbers.set(name, number));
		return `${kind}-${number}`;
	}
}
