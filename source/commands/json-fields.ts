import type {Journey} from '../analysis/messages/journey.js';
import type {Watch} from '../analysis/watchers.js';
import {dotted} from '../config/edits.js';
import type {Usage} from '../model/digest.js';
import type {ResetVerdict} from '../model/reset.js';
import {officialKind, roleOf, type Session} from '../model/session.js';
import {nameOf} from '../model/session-name.js';
import type {SessionRow} from '../questions/sessions.js';
import type {Json} from '../util/values.js';

/** In JSON output a missing value is `null`, never an absent field. */
export const withNulls = (fields: object): Json =>
	Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? null]));

export const resetFields = (verdict: ResetVerdict | undefined): Json => ({
	mode: verdict?.policy.mode ?? null,
	fresh: verdict?.fresh ?? null,
	staleReason: verdict?.staleReason ?? null,
	dailyResetAt: verdict?.dailyResetAt ?? null,
	idleExpiresAt: verdict?.idleExpiresAt ?? null,
	nextResetAt: verdict?.nextResetAt ?? null,
	unknown: verdict?.lacksZone ? 'time-zone' : null,
	source: verdict?.policy.source ? dotted(verdict.policy.source) : null,
});

const usageFields = ({totalTokens, contextTokens}: Session, {tokens, costUsd, unpricedReplies, isPartial}: Usage) =>
	withNulls({tokens, inContext: totalTokens, contextTokens, costUsd, unpricedReplies, partial: isPartial});

export const sessionFields = ({session, freshness, stateVersion, usage}: SessionRow): Json => ({
	agentId: session.agentId,
	key: session.key,
	name: nameOf(session),
	kind: officialKind(session),
	role: roleOf(session),
	sessionId: session.sessionId ?? null,
	sessionStartedAt: session.sessionStartedAt ?? null,
	lastInteractionAt: session.lastInteractionAt ?? null,
	updatedAt: session.updatedAt ?? null,
	stateVersion: stateVersion ?? null,
	label: session.label ?? null,
	status: session.status ?? null,
	pinnedAt: session.pinnedAt ?? null,
	archivedAt: session.archivedAt ?? null,
	reset: resetFields(freshness),
	...(usage && {usage: usageFields(session, usage)}),
	...(session.malformed && {malformedFields: session.malformed}),
});

export function watchFields({cursor, state, stranded, notice}: Watch): Json {
	const {watcher, target, lastSeen, notified, material, provenance, updatedAt} = cursor;
	return {
		watcher,
		target,
		lastSeen,
		notified,
		material,
		provenance,
		state,
		stranded,
		notice: notice ?? null,
		updatedAt,
	};
}

export const messageFields = ({message, stages, text, replyText, ...journey}: Journey): Json => ({
	...withNulls({
		at: journey.at,
		channel: message.channel,
		accountId: message.accountId,
		eventId: journey.eventId,
		peer: message.peer,
		threadId: message.threadId,
		senderId: journey.senderId,
		name: journey.name,
		roomName: journey.roomName,
		sessionKey: journey.sessionKey,
		fate: journey.fate,
		basis: journey.basis,
		reason: journey.reason,
		source: journey.source,
		advice: journey.advice,
		command: journey.command,
		stages: stages.map(({stage, outcome, at, note}) => withNulls({stage, outcome, at, note})),
	}),
	text,
	replyText,
});
