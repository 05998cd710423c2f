import {agentSlug} from '../../../model/keys.js';
import {parsePeer, type Peer} from '../../../model/routing/message.js';
import type {Inbound} from '../../../questions/trace.js';
import type {FormField} from '../../form.js';
import type {Fields} from '../../state.js';
import type {UiEvent} from '../../ui-event.js';

export const messageForm: readonly FormField[] = [
	{id: 'channel', label: 'Channel', hint: 'such as telegram'},
	{id: 'account', label: 'Account', hint: 'the default one'},
	{id: 'peer', label: 'Peer', hint: 'such as direct:41'},
	{id: 'thread', label: 'Thread', hint: 'none'},
	{id: 'parentPeer', label: 'Parent', hint: 'none'},
	{id: 'guild', label: 'Guild', hint: 'none'},
	{id: 'team', label: 'Team', hint: 'none'},
	{id: 'roles', label: 'Roles', hint: 'none'},
	{id: 'sender', label: 'Sender', hint: 'who wrote in a room'},
	{id: 'mentioned', label: 'Mention', isSwitch: true},
	{id: 'cron', label: 'or Cron', hint: 'a job id'},
	{id: 'hook', label: 'or Hook', hint: 'a hook key'},
	{id: 'agent', label: 'run by', hint: 'the default agent'},
];

const emptyForm: Fields = Object.fromEntries(messageForm.map(({id}) => [id, '']));

const peerText = (peer: Peer | undefined) => (peer ? `${peer.kind}:${peer.id}` : '');

export function formFor(inbound: Inbound): Fields {
	if ('automation' in inbound) return {...emptyForm, [inbound.automation]: inbound.id, agent: inbound.agentId};
	const {channel, accountId, peer, parentPeer, threadId, guildId, teamId, memberRoleIds} = inbound.message;
	return {
		...emptyForm,
		channel,
		account: accountId,
		peer: peerText(peer),
		parentPeer: peerText(parentPeer),
		thread: threadId,
		guild: guildId,
		team: teamId,
		roles: memberRoleIds?.join(' '),
		sender: inbound.senderId,
		mentioned: inbound.mentioned ? 'on' : '',
	};
}

/** Nothing while the form is incomplete. It fails for a peer that cannot be read. */
export function inboundIn(fields: Fields): Inbound | undefined {
	const {channel, peer, parentPeer, cron, hook} = fields;
	const agentId = fields.agent?.trim() ? agentSlug(fields.agent) : undefined;
	if (cron?.trim()) return {automation: 'cron', id: cron, agentId};
	if (hook?.trim()) return {automation: 'hook', id: hook, agentId};
	if (!channel?.trim() || !peer?.trim()) return undefined;
	const message = {
		channel,
		accountId: fields.account,
		peer: parsePeer(peer),
		parentPeer: parentPeer?.trim() ? parsePeer(parentPeer) : undefined,
		threadId: fields.thread,
		guildId: fields.guild,
		teamId: fields.team,
		memberRoleIds: fields.roles?.split(/[\s,]+/),
	};
	return {message, senderId: fields.sender?.trim() || undefined, mentioned: fields.mentioned === 'on'};
}

export const showTrace = (fields: Fields): UiEvent[] => [
	{type: 'fill', fields},
	{type: 'show', view: 'routing', pane: 'message', canReturn: true},
];
