import {messageFrom} from '../../analysis/conversations.js';
import {chatsIn} from '../../analysis/senders.js';
import {requireAccepted} from '../../analysis/simulation.js';
import {parsePeer, traceAutomation, traceMessage, type Trace} from '../../analysis/trace.js';
import {channelOf} from '../../model/channels/index.js';
import {agentSlug, splitThread, restOf} from '../../model/keys.js';
import type {Message, Peer} from '../../model/routing/message.js';
import type {Session} from '../../model/session.js';
import {traceBlocks} from '../../wording/trace.js';
import type {Size} from '../layout.js';
import type {Action} from '../reducer.js';
import {messageFields, type Fields} from '../state.js';
import type {Body, Scene} from '../view.js';
import {formList, formPane} from '../widgets/form.js';
import {notice, textPane} from '../widgets/text.js';

const hints: Record<(typeof messageFields)[number], [label: string, hint: string]> = {
	channel: ['Channel', 'such as telegram'],
	account: ['Account', 'the default one'],
	peer: ['Peer', 'such as direct:41'],
	thread: ['Thread', 'none'],
	parentPeer: ['Parent', 'none'],
	guild: ['Guild', 'none'],
	team: ['Team', 'none'],
	roles: ['Roles', 'none'],
	cron: ['or Cron', 'a job id'],
	hook: ['or Hook', 'a hook key'],
	agent: ['run by', 'the default agent'],
};

const form = formList(
	'message',
	messageFields.map(field => ({field, label: hints[field][0], hint: hints[field][1]})),
);

const emptyForm: Fields = Object.fromEntries(messageFields.map(field => [field, '']));

const peerText = (peer: Peer | undefined) => (peer ? `${peer.kind}:${peer.id}` : '');

export const formFor = ({
	channel,
	accountId,
	peer,
	parentPeer,
	threadId,
	guildId,
	teamId,
	memberRoleIds,
}: Message): Fields => ({
	...emptyForm,
	channel,
	account: accountId,
	peer: peerText(peer),
	parentPeer: peerText(parentPeer),
	thread: threadId,
	guild: guildId,
	team: teamId,
	roles: memberRoleIds?.join(' '),
});

/** The form for a message like the session's latest, if it has had one. */
export function formForSession({snapshot}: Scene, session: Session | undefined): Fields | undefined {
	if (!session) return undefined;
	const [, kind, id] = /^(cron|hook):(.+?)(:run:.*)?$/s.exec(restOf(session.key)) ?? [];
	if (kind) return {...emptyForm, [kind]: id, agent: session.agentId};
	const [latest] = chatsIn(snapshot, session).toSorted((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
	if (!latest) return undefined;
	const suffix = splitThread(session.key).threadId;
	const {threadIn = String} = channelOf(latest.channel);
	return formFor({...messageFrom(latest), threadId: suffix && threadIn(suffix, latest.peer)});
}

/** The selected session's chat, or else the latest chat of any, so that the view does not open empty. */
export const startingForm = (scene: Scene, selected: Session | undefined): Fields | undefined =>
	formForSession(scene, selected) ??
	formForSession(
		scene,
		scene.snapshot.sessions.find(session => session.delivery),
	);

export const showTrace = (fields: Fields): Action[] => [
	{type: 'fill', fields},
	{type: 'show', view: 'routing', pane: 'message', canReturn: true},
];

function traceOf(scene: Scene): Trace | undefined {
	const {
		state: {fields},
		clock: {now},
	} = scene;
	const snapshot = {...scene.snapshot, config: scene.derived.proposal(scene)};
	if (snapshot.config !== snapshot.savedConfig) requireAccepted(snapshot.savedConfig, snapshot.config);
	const {channel, peer, parentPeer, cron, hook} = fields;
	const agentId = fields.agent?.trim() ? agentSlug(fields.agent) : undefined;
	if (cron?.trim()) return traceAutomation(snapshot, 'cron', cron, now, agentId);
	if (hook?.trim()) return traceAutomation(snapshot, 'hook', hook, now, agentId);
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
	return traceMessage(snapshot, message, now);
}

export const messagePane = ({state}: Scene, size: Size): Body => ({title: 'Message', ...formPane(state, form, size)});

export function tracePane(scene: Scene, size: Size): Body {
	const trace = traceOf(scene);
	const title = trace && trace.config !== scene.snapshot.savedConfig ? 'Trace · what-if' : 'Trace';
	if (!trace) return {title, ...notice('Enter a channel and a peer, or press w on a session to start from it.', size)};
	const key = trace.destinations[0]?.key;
	return {
		title,
		...textPane(scene.state, 'trace', traceBlocks(trace, scene.clock), size),
		copy: key ? {what: 'the key', text: key} : undefined,
	};
}
