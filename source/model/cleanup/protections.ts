import {fold} from '../../util/values.js';
import {mainKeyOf, parseAgentKey, splitThread} from '../keys.js';
import type {Rules} from '../releases.js';
import {activityOf, type Session} from '../session.js';

export type Protection =
	| 'held'
	| 'archived'
	| 'pinned'
	| 'model-locked'
	| 'running'
	| 'primary'
	| 'thread'
	| 'group'
	| 'dm'
	| 'external'
	| 'recent';

/** What cleanup reads from a key. */
export type KeyClass = {
	readonly rest: string;
	readonly agentId?: string;
	readonly probe: boolean;
	/** Made by automation. Such rows are deleted rather than archived, and most protections skip them. */
	readonly synthetic: boolean;
};

export type Guard = {
	readonly rules: Rules;
	readonly now: number;
	readonly preserveRecent?: number;
	readonly held: ReadonlySet<string>;
};

const probePattern = /^explicit:model-run-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const syntheticPattern = /^(subagent|acp|acp-bridge|hook|node):|^heartbeat$|:heartbeat(:|$)/;

export function classifyKey(key: string, rules: Rules): KeyClass {
	const {agentId, rest = fold(key)} = parseAgentKey(key) ?? {};
	const probe = agentId !== undefined && probePattern.test(rest);
	const isCron = agentId !== undefined && rest.startsWith('cron:');
	return {agentId, rest, probe, synthetic: isCron || syntheticPattern.test(rest) || (probe && rules.protectsPrimary)};
}

export function pinHolds(session: Session, {rest, agentId}: KeyClass, {pinProtects}: Rules): boolean {
	if (pinProtects === 'never' || pinProtects === 'any') return pinProtects === 'any';
	if (rest.startsWith('subagent:') || session.spawnedBy) return false;
	if (!session.parentSessionKey) return true;
	return pinProtects === 'roots-and-children-of-main' && session.parentSessionKey === mainKeyOf(agentId ?? '');
}

function stateProtection(session: Session, key: KeyClass, {rules, held}: Guard): Protection | undefined {
	if (held.has(session.key)) return 'held';
	if (rules.protectsPrimary && session.archivedAt !== undefined) return 'archived';
	if (session.pinnedAt !== undefined && pinHolds(session, key, rules)) return 'pinned';
	if (rules.protectsPrimary && session.modelSelectionLocked) return 'model-locked';
	return rules.protectsConversations && session.status === 'running' ? 'running' : undefined;
}

function conversationProtection(session: Session, {rest, agentId}: KeyClass, rules: Rules): Protection | undefined {
	const chatType = fold(session.chatType ?? session.originChatType);
	if (rules.protectsPrimary && rest === (agentId ? 'main' : 'global')) return 'primary';
	if (splitThread(session.key).threadId || /^telegram:(direct|dm):.+:topic:[^:]+$/.test(rest)) return 'thread';
	if (/^[^:]+:(group|channel):./s.test(rest) || chatType === 'group' || chatType === 'channel') return 'group';
	if (chatType === 'thread') return 'thread';
	if (!rules.protectsConversations) return undefined;
	if (/^(direct|[^:]+(:[^:]+)?:(direct|dm)):./s.test(rest)) return 'dm';
	return session.deliversExternally ? 'external' : undefined;
}

/** Why the probe, age and cap passes skip this row, if they do. */
export function protectionOf(session: Session, key: KeyClass, guard: Guard): Protection | undefined {
	const byState = stateProtection(session, key, guard);
	if (byState || key.synthetic) return byState;
	const activity = activityOf(session);
	const isRecent = guard.preserveRecent !== undefined && activity > 0 && guard.now - activity <= guard.preserveRecent;
	return conversationProtection(session, key, guard.rules) ?? (isRecent ? 'recent' : undefined);
}
