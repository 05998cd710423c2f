import {asRecord, fold, type Json} from '../../util/values.js';
import type {Message, Peer} from '../routing/message.js';
import {admitSlack} from './admission/slack.js';
import {noting, routeThreaded, type Incoming, type Channel, type ChannelRoute} from './channel.js';

/** An organisation-wide install names the workspace in every id. */
const enterpriseId = /team:([^:]+):(?:user|channel):([^:]+)$/i;

const userForm = /^(?:user:|slack:|@|<@)(\w+)>?$/i;
const roomForm = /^(?:channel:|#)(\w+)$/i;

const bindingPeerId = ({kind, id}: Peer) => (kind === 'direct' ? userForm : roomForm).exec(id)?.[1] ?? id;

const workspaceMain = (accountId: string, teamId: string) => `main:account:${accountId}:team:${fold(teamId)}`;

function replyMode(account: Json, roomId: string): unknown {
	const rooms = asRecord(account.channels);
	const named = Object.keys(rooms).find(key => fold(key.replace(/^channel:/i, '')) === fold(roomId));
	const ofRoom = asRecord(named && rooms[named]).replyToMode ?? asRecord(rooms['*']).replyToMode;
	return ofRoom ?? asRecord(account.replyToModeByChatType).channel ?? account.replyToMode ?? 'off';
}

function routeDirect(arrival: Incoming, enterpriseTeam: string | undefined): ChannelRoute {
	const route = routeThreaded(arrival, 'never');
	if (!enterpriseTeam || !route.agentId || route.scope.value !== 'main') return route;
	const key = `agent:${route.agentId}:${workspaceMain(route.message.accountId, enterpriseTeam)}`;
	return noting(
		{...route, baseKey: key, sessionKey: key},
		'an organisation-wide Slack install has a main session for each workspace',
	);
}

/** An organisation-wide install takes no binding of a single conversation. */
const conversationIds = ({peer, threadId}: Message) => (enterpriseId.test(peer.id) ? [] : [threadId, peer.id]);

export const slack: Channel = {
	id: 'slack',
	login: {keys: ['botToken', 'userToken'], variable: 'SLACK_BOT_TOKEN'},

	admit: admitSlack,
	lane(laneKey) {
		const [, teamId, id] = /^team:([^:]+):conversation:(.+)$/s.exec(laneKey) ?? [];
		// A DM has an id of its own, and one that starts with G is a group DM or an old private channel.
		return id
			? {peer: {kind: id.startsWith('D') ? 'direct' : 'channel', id}, teamId, isOpaque: !id.startsWith('C')}
			: undefined;
	},

	route(received) {
		const {peer, teamId} = received.message;
		const [, team, bareId = peer.id] = enterpriseId.exec(peer.id) ?? [];
		const arrival = {...received, message: {...received.message, teamId: teamId ?? team}};
		if (peer.kind === 'direct') return routeDirect(arrival, team);
		// Only a message that is answered opens a thread, and the others reach no session.
		const opensThread = peer.kind === 'channel' && replyMode(arrival.account, bareId) !== 'off';
		return routeThreaded(arrival, opensThread ? 'always' : 'replies', 'replyToMode');
	},
	bindingPeerId,
	acpIds: message => conversationIds(message).map(fold),
	acpId: written => fold((userForm.exec(written) ?? roomForm.exec(written))?.[1] ?? written),
	runtimeIds: conversationIds,

	chatOf({to, space}, {peer, teamId}) {
		const [id = peer.id, team, senderId] = enterpriseId.exec(to ?? '') ?? [];
		return {peer: {kind: peer.kind, id}, teamId: teamId ?? team ?? space, senderId};
	},
	otherKeys: ({accountId, teamId}) => (teamId ? [workspaceMain(accountId, teamId)] : []),
};
