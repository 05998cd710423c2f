import {fold} from '../../util/values.js';
import {channelOf} from '../channels/index.js';
import {accountSlug, isCronRunKey} from '../keys.js';
import type {Choice} from './route.js';

/** A conversation that a command or an agent has tied to a session, until it is released or expires. */
export type RuntimeBinding = {
	readonly channel: string;
	readonly accountId: string;
	readonly conversationId: string;
	readonly parentConversationId?: string;
	readonly targetKey: string;
	readonly boundAt: number;
	readonly expiresAt?: number;
};

/** Those in force, by conversation. */
export type RuntimeBindings = ReadonlyMap<string, RuntimeBinding>;

/** Some channels store the conversation with its kind before it. */
export const boundId = ({conversationId}: RuntimeBinding): string => conversationId.replace(/^(user|channel):/, '');

const placeOf = (channel: string, accountId: string, id: string) => `${fold(channel)} ${accountSlug(accountId)} ${id}`;

/** The gateway ignores a binding to a cron run. */
export const bindingsInForce = (stored: readonly RuntimeBinding[], now: number): RuntimeBindings =>
	new Map(
		stored
			.filter(({expiresAt = Infinity, targetKey}) => expiresAt > now && !isCronRunKey(targetKey))
			.map(binding => [placeOf(binding.channel, binding.accountId, boundId(binding)), binding]),
	);

export function runtimeBindingFor(
	bindings: RuntimeBindings | undefined,
	message: Choice['message'],
): RuntimeBinding | undefined {
	if (!bindings?.size) return undefined;
	const {channel, accountId, threadId, peer} = message;
	const ids = channelOf(channel).runtimeIds?.(message) ?? [threadId, peer.id];
	return ids.map(id => (id ? bindings.get(placeOf(channel, accountId, id)) : undefined)).find(Boolean);
}
