import type {Edit} from '../../config/edits.js';
import {chatIdOf, deliveryChatOf} from '../../model/chat-records.js';
import {rosterOf} from '../../model/routing/roster.js';
import type {Router} from '../../model/routing/route.js';
import type {Session} from '../../model/session.js';
import {day, hour, minute, parseDuration, shortDuration} from '../../util/units.js';
import {asRecord, asText, count, unique} from '../../util/values.js';
import {nameOf, type Stay} from '../conversations.js';
import type {Placement} from '../simulation.js';
import {ifAny, listed, type Diagnosis, type Predictions} from './finding.js';

type LeftMain = Placement & {readonly stay: Stay};

const defaultsPath = ['agents', 'defaults', 'heartbeat'];

function heartbeatOf({settings}: Router, agentId: string) {
	const agent = rosterOf(settings).find(({id}) => id === agentId);
	const path = agent?.block.heartbeat ? [...agent.path, 'heartbeat'] : defaultsPath;
	const {every, target, session} = {
		...asRecord(settings.agents?.defaults?.heartbeat),
		...asRecord(agent?.block.heartbeat),
	};
	const runsInMain = ['main', undefined].includes(asText(session));
	return {path, deliversFromMain: runsInMain && target !== 'none' && parseDuration(every, minute) !== 0};
}

/** Heartbeats move `updatedAt` and leave the other times alone. */
function isKeptAlive({updatedAt = 0, lastInteractionAt = 0, sessionStartedAt = 0, pinnedAt = 0}: Session, now: number) {
	return now - updatedAt < day && updatedAt - Math.max(lastInteractionAt, sessionStartedAt, pinnedAt) > hour;
}

function silencing(router: Router, agentId: string): Edit[] {
	const {path} = heartbeatOf(router, agentId);
	// An agent in a list cannot be changed by a fragment without copying its whole block.
	if (path[1] === 'list') return [];
	// A block that did not exist would enrol every agent, unless it names one.
	const namesAgent =
		path === defaultsPath &&
		router.rules.roster === 'entries' &&
		rosterOf(router.settings).length > 1 &&
		router.settings.agents?.defaults?.heartbeat === undefined;
	return [
		{path: [...path, 'target'], value: 'none'},
		...(namesAgent ? [{path: [...path, 'agentId'], value: agentId}] : []),
	];
}

/** A chat that has a session of its own, and is still the delivery target of a main session that heartbeats keep alive. */
export function mainStillDelivers({router, now}: Predictions, leftMain: readonly LeftMain[]): Diagnosis[] {
	const doubled = leftMain.filter(({conversation, stay: {session}}) => {
		const target = session.delivery && deliveryChatOf(session);
		const isTarget = target !== undefined && chatIdOf(target) === conversation.id;
		return isTarget && isKeptAlive(session, now) && heartbeatOf(router, session.agentId).deliversFromMain;
	});
	const edits = unique(doubled.map(({stay}) => stay.session.agentId)).flatMap(agentId => silencing(router, agentId));
	return ifAny(doubled, first => ({
		cause: 'main-delivers',
		severity: 'warning',
		title: `Two live sessions deliver to one chat, one of them main, in ${count(doubled.length, 'case')}`,
		basis: 'observed',
		keys: unique(doubled.flatMap(({conversation}) => conversation.stays.map(stay => stay.session.key))),
		evidence: listed(doubled, ({conversation, current, stay: {session}}) => {
			const {channel, peer} = conversation.message;
			const age = shortDuration(now - (session.updatedAt ?? now));
			return `${nameOf(conversation)} writes into ${current.key ?? ''}. ${session.key} still delivers to ${channel}:${peer.id}, and was written ${age} ago with no message, as a heartbeat does`;
		}),
		fix: {
			edits: edits.length > 0 ? edits : undefined,
			summary: `${edits.length > 0 ? 'Set' : 'Still to do: set'} the heartbeat’s target to "none". That stops its alerts, which the chat’s own session never sees. If the chat is yours and you want them, set the heartbeat’s session to the chat’s key instead. A reset does not help: main keeps its target.`,
		},
		lead: {to: 'session', key: first.stay.session.key},
	}));
}
