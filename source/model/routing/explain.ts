import {fold} from '../../util/values.js';
import {channelOf, isModelled} from '../channels/index.js';
import {accountSlug, isMainKey, restOf} from '../keys.js';
import {dmScopes} from '../settings.js';
import {possibleAcpKeys} from './acp-bindings.js';
import type {Message} from './message.js';
import {keyRest} from './route.js';

/**
 * Whether some agent, scope, link or binding would give this chat that key. If none would, the chat's plugin has a rule
 * that is not modelled, and no prediction about the chat can be trusted.
 */
export function rulesExplain(chat: Message, key: string, linkNames: ReadonlySet<string>): boolean {
	const [rest = ''] = restOf(key).split(':thread:');
	if (rest === 'main' || isMainKey(key)) return true;
	const message = {...chat, accountId: accountSlug(chat.accountId)};
	const isAmong = (rests: readonly string[]) => rests.some(other => fold(other) === rest);
	const scopes = chat.peer.kind === 'direct' ? dmScopes : (['per-group'] as const);
	if (isAmong(scopes.map(scope => keyRest(message, scope)))) return true;
	if (isAmong(channelOf(chat.channel).otherKeys?.(message) ?? [])) return true;
	if (rest.startsWith('acp:binding:')) return isAmong(possibleAcpKeys(message));

	// A link may since have been removed. Only where the channel's ids are known can any other name be taken for one.
	const name = /(?:^|:)direct:(.+)$/s.exec(rest)?.[1];
	const mayBeLink = name && (linkNames.has(name) || (isModelled(chat.channel) && !name.includes(':')));
	return mayBeLink ? isAmong(scopes.map(scope => keyRest(message, scope, {name}))) : false;
}
