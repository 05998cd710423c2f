import {sha256} from '@noble/hashes/sha2.js';
import {bytesToHex, utf8ToBytes} from '@noble/hashes/utils.js';
import {channelOf} from '../channels/index.js';
import {fitOf, type BindingRule} from './bindings.js';
import type {Choice} from './route.js';

type Routed = Choice['message'];

const idsOf = (message: Routed) => channelOf(message.channel).acpIds?.(message).filter(Boolean) ?? [];

function keyRestFor({channel, accountId}: Routed, conversationId = ''): string {
	// Loading Node's crypto would slow every start.
	const hash = bytesToHex(sha256(utf8ToBytes(`${channel}:${accountId}:${conversationId}`)));
	return `acp:binding:${channel}:${accountId}:${hash.slice(0, 16)}`;
}

export const takesAcpBindings = (message: Routed): boolean => idsOf(message).length > 0;

/** The keys, without their agent, that an ACP binding could give this message. */
export const possibleAcpKeys = (message: Routed): string[] => idsOf(message).map(id => keyRestFor(message, id));

/** The ACP binding that holds the message. Its own account beats `*`, and then the chat itself beats its parent. */
export function acpBindingFor({contest, message}: Choice): {rule: BindingRule; key: string} | undefined {
	const rules = contest.bindings.filter(rule => rule.binding.type === 'acp' && fitOf(rule, contest.message) === 'acp');
	if (rules.length === 0) return undefined;
	const ids = idsOf(message);
	const {acpId = String} = channelOf(message.channel);
	const [best] = rules
		.map(rule => ({rule, rank: ids.indexOf(acpId(rule.peer?.id ?? ''))}))
		.filter(({rank}) => rank >= 0)
		.sort((a, b) => Number(a.rule.accountId === '*') - Number(b.rule.accountId === '*') || a.rank - b.rank);
	return best && {rule: best.rule, key: `agent:${best.rule.agentId}:${keyRestFor(message, ids[best.rank])}`};
}
