import {fold} from '../util/values.js';
import type {PeerKind} from './settings.js';

const validSlug = /^[a-z\d][\w-]{0,63}$/i;

function slug(value: string | undefined): string {
	const text = (value ?? '').trim();
	if (validSlug.test(text)) return text.toLowerCase();
	return text
		.toLowerCase()
		.replaceAll(/[^a-z\d_-]+/g, '-')
		.replaceAll(/^-+|(?<!-)-+$/g, '')
		.slice(0, 64);
}

export const agentSlug = (value: string | undefined): string => slug(value) || 'main';

export function accountSlug(value: string | undefined): string {
	const account = slug(value);
	return ['', '__proto__', 'prototype', 'constructor'].includes(account) ? 'default' : account;
}

export const mainKeyOf = (agentId: string): string => `agent:${agentId}:main`;

export type AgentKey = {readonly agentId: string; readonly rest: string};

/** Splits `agent:<id>:<rest>`, in lower case. `global` and legacy keys have no such form. */
export function parseAgentKey(key: string): AgentKey | undefined {
	const text = fold(key);
	if (!text.startsWith('agent:')) return undefined;
	const colon = text.indexOf(':', 6);
	if (colon <= 6 || colon === text.length - 1 || text[colon + 1] === ':') return undefined;
	return {agentId: text.slice(6, colon), rest: text.slice(colon + 1)};
}

export const restOf = (key: string): string => parseAgentKey(key)?.rest ?? fold(key);

/** A key as the gateway stores it: lower case, except Matrix room and thread ids and Signal group ids. */
export function normalizeKey(key: string): string {
	const text = key.trim();
	const matrix = /^((?:agent:[^:]+:)?matrix:(?:channel|group):)(.+)$/is.exec(text);
	if (matrix) return fold(matrix[1]) + (matrix[2] ?? '').replaceAll(/:thread:/gi, ':thread:');
	const signal = /^((?:agent:[^:]+:)?signal:group:)([^:]+)(.*)$/is.exec(text);
	if (signal) return fold(signal[1]) + (signal[2] ?? '') + (signal[3] ?? '').toLowerCase();
	return text.toLowerCase();
}

/** The key without its thread suffix, and the id after the last `:thread:`. */
export function splitThread(key: string): {readonly base: string; readonly threadId?: string} {
	const match = /:thread:(?!.*:thread:)(.*)$/is.exec(key);
	const threadId = match?.[1]?.trim();
	return threadId ? {base: key.slice(0, match?.index), threadId} : {base: key};
}

export type KeyShape = {
	readonly kind: PeerKind;
	readonly channel?: string;
	readonly accountId?: string;
	readonly peerId: string;
};

const shapePatterns = [
	/^(?<kind>direct|dm):(?<peer>.+)$/s,
	/^(?<channel>[^:]+):(?<kind>direct|dm|group|channel):(?<peer>.+)$/s,
	/^(?<channel>[^:]+):(?<account>[^:]+):(?<kind>direct|dm|group|channel):(?<peer>.+)$/s,
	/^(?<kind>group|channel):(?<peer>.+)$/s,
	/^(?:(?<channel>whatsapp):)?(?<peer>[^:]+@g\.us)$/,
	/^(?<channel>discord):(?:(?<account>[^:]+):)?guild-[^:]+:(?<kind>channel)-(?<peer>[^:]+)$/,
];

/** Every way the key can be read as a conversation. More than one makes it ambiguous. */
export function shapesOf(key: string): KeyShape[] {
	const rest = splitThread(restOf(key)).base;
	return shapePatterns.flatMap(pattern => {
		const found = pattern.exec(rest)?.groups;
		if (!found) return [];
		const kind = found.kind === 'dm' ? 'direct' : ((found.kind ?? 'group') as PeerKind);
		return {kind, channel: found.channel, accountId: found.account, peerId: found.peer ?? ''};
	});
}

export const hasRoomMarker = (key: string): boolean => /:(group|channel):/i.test(key);

export const isRoomType = (chatType: string | undefined): boolean => chatType === 'group' || chatType === 'channel';

export const isMainKey = (key: string): boolean => key === 'global' || /^agent:[^:]+:main$/i.test(key);

export const isCronRunKey = (key: string): boolean => /^cron:[^:]+:run:[^:]+/.test(parseAgentKey(key)?.rest ?? '');

export const isIncognitoKey = (key: string): boolean =>
	/^(dashboard|subagent|internal-session-effects):incognito-/.test(restOf(key));

/** SQLite's order for keys: by UTF-8 bytes, which is by code point and not JavaScript's order. */
export function compareKeyBytes(left: string, right: string): number {
	let index = 0;
	while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
	return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}
