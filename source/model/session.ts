import {asId, asNumber, asRecord, asText, fold, isRecord, type Json} from '../util/values.js';
import {hasRoomMarker, isMainKey, isRoomType, parseAgentKey} from './keys.js';
import {pinnedLoginOf, pinnedModelOf} from './pins.js';
import {troubleIn, type Trouble} from './session-trouble.js';

/** Where replies go. It describes the latest sender only. */
export type Delivery = {
	readonly channel: string;
	readonly accountId?: string;
	readonly to?: string;
	readonly from?: string;
	readonly threadId?: string;
	readonly chatType?: string;
	readonly name?: string;
};

/** The fields of a stored row that clawloupe uses. None of them holds message text. */
export type Session = {
	/** Unique across agents, which a key such as `global` is not. */
	readonly id: string;
	readonly agentId: string;
	readonly key: string;
	readonly sessionId?: string;
	readonly sessionStartedAt?: number;
	readonly lastInteractionAt?: number;
	readonly updatedAt?: number;
	readonly lastActivityAt?: number;
	readonly createdAt?: number;
	readonly runStartedAt?: number;
	readonly endedAt?: number;
	/** A child's start is that of its first run, and this leaves out the waits between its runs. */
	readonly runtimeMs?: number;
	readonly pinnedAt?: number;
	readonly archivedAt?: number;
	readonly archiveReason?: string;
	readonly lifecycleRevision?: string;
	readonly status?: string;
	/** The operator's label, or a room's subject. A DM's `displayName` can be its first message, so it is never read. */
	readonly label?: string;
	readonly chatType?: string;
	/** The guild or team of a room. */
	readonly space?: string;
	readonly delivery?: Delivery;
	readonly originChatType?: string;
	readonly deliversExternally: boolean;
	readonly spawnedBy?: string;
	readonly parentSessionKey?: string;
	readonly fromHook: boolean;
	readonly goalStatus?: string;
	readonly compactionCount?: number;
	readonly totalTokens?: number;
	readonly contextTokens?: number;
	readonly model?: string;
	/** The model and the login that someone chose for it. A reset keeps both, and no fallback is tried. */
	readonly pinnedModel?: string;
	readonly pinnedLogin?: string;
	readonly sendPolicy?: string;
	/** What `/activation` set in a room. */
	readonly groupActivation?: string;
	readonly trouble?: Trouble;
	/** The git worktree that the gateway made for it. */
	readonly worktree?: {readonly id?: string; readonly branch?: string; readonly repoRoot?: string};
	readonly modelSelectionLocked: boolean;
	/** A plugin owns it, and no harness runs it. */
	readonly isPluginOwned?: true;
	readonly initializationPending: boolean;
	/** How a CLI provider owns the conversation, if one does. */
	readonly cliOwnership?: 'binding' | 'claudeCliSessionId';
	readonly sessionFile?: string;
	/** Earlier transcripts that the row still refers to. */
	readonly formerSessionIds?: readonly string[];
	/** Fields of the wrong type, which were read as missing. */
	readonly malformed?: readonly string[];
};

export const sessionIdentity = (agentId: string, key: string): string => `${agentId} ${key}`;

/** Enough of a session to act on it. */
export type SessionRef = Pick<Session, 'id' | 'agentId' | 'key' | 'pinnedAt' | 'archivedAt'>;

export const refOf = ({id, agentId, key, pinnedAt, archivedAt}: Session): SessionRef => ({
	id,
	agentId,
	key,
	pinnedAt,
	archivedAt,
});

const timeFields = ['sessionStartedAt', 'lastInteractionAt', 'updatedAt', 'pinnedAt', 'archivedAt'];
const textFields = ['sessionId', 'label', 'status', 'chatType', 'spawnedBy', 'parentSessionKey'];

const checkedFields = [
	...timeFields.map(name => ({name, type: 'number'})),
	...textFields.map(name => ({name, type: 'string'})),
];

function malformedFields(entry: Json): string[] | undefined {
	let fields: string[] | undefined;
	for (const {name, type} of checkedFields) {
		const value = entry[name];
		if (value != null && typeof value !== type) (fields ??= []).push(name);
	}
	return fields;
}

function deliveryOf(entry: Json, origin: Json): Delivery | undefined {
	const {delivery} = entry;
	if (isRecord(delivery) && delivery.kind !== 'external') return undefined;
	const context = asRecord(isRecord(delivery) ? delivery.context : entry.deliveryContext);
	const channel = asText(entry.lastChannel ?? context.channel ?? entry.channel ?? origin.provider);
	if (!channel) return undefined;
	return {
		channel: fold(channel),
		accountId: asText(context.accountId ?? entry.lastAccountId ?? origin.accountId),
		to: asId(context.to ?? entry.lastTo ?? origin.to),
		from: asId(origin.from),
		threadId: asId(context.threadId ?? entry.lastThreadId ?? origin.threadId),
		chatType: asText(origin.chatType),
		name: asText(origin.label)?.replace(/( \(@\w+\))? id:\S+( topic:\S+)?$/, ''),
	};
}

function cliOwnershipOf(entry: Json): Session['cliOwnership'] {
	if (!entry.cliSessionBindings && !entry.cliSessionIds && !entry.claudeCliSessionId) return undefined;
	// A provider with no model beside it does not survive in the store.
	const provider = fold(asText(entry.providerOverride ?? (entry.model ? entry.modelProvider : undefined)));
	if (!provider) return undefined;
	const bound = asRecord(asRecord(entry.cliSessionBindings)[provider]).sessionId;
	if (fold(asText(bound)) || fold(asText(asRecord(entry.cliSessionIds)[provider]))) return 'binding';
	return provider === 'claude-cli' && fold(asText(entry.claudeCliSessionId)) ? 'claudeCliSessionId' : undefined;
}

function formerIdsOf({previousSessionId, usageFamilySessionIds}: Json): string[] | undefined {
	if (!previousSessionId && !usageFamilySessionIds) return undefined;
	return [previousSessionId, usageFamilySessionIds].flat().filter(id => typeof id === 'string');
}

function worktreeOf({worktree}: Json): Session['worktree'] {
	if (!isRecord(worktree)) return undefined;
	return {id: asText(worktree.id), branch: asText(worktree.branch), repoRoot: asText(worktree.repoRoot)};
}

/** Reads a stored entry of any release. */
export function toSession(agentId: string, key: string, entry: Json): Session {
	const origin = asRecord(isRecord(entry.delivery) ? entry.delivery.origin : entry.origin);
	const chatType = asText(entry.chatType);
	return {
		id: sessionIdentity(agentId, key),
		agentId,
		key,
		sessionId: asText(entry.sessionId),
		sessionStartedAt: asNumber(entry.sessionStartedAt),
		lastInteractionAt: asNumber(entry.lastInteractionAt),
		updatedAt: asNumber(entry.updatedAt),
		lastActivityAt: asNumber(entry.lastActivityAt),
		createdAt: asNumber(entry.createdAt),
		runStartedAt: asNumber(entry.startedAt),
		endedAt: asNumber(entry.endedAt),
		runtimeMs: asNumber(entry.runtimeMs),
		pinnedAt: asNumber(entry.pinnedAt),
		archivedAt: asNumber(entry.archivedAt),
		archiveReason: asText(entry.archiveReason),
		lifecycleRevision: asText(entry.lifecycleRevision),
		status: asText(entry.status),
		label: asText(entry.label) ?? (isRoomType(chatType) ? asText(entry.subject) : undefined),
		chatType,
		space: asId(entry.space),
		delivery: deliveryOf(entry, origin),
		originChatType: asText(origin.chatType),
		deliversExternally: asRecord(entry.delivery).kind === 'external',
		spawnedBy: asText(entry.spawnedBy),
		parentSessionKey: asText(entry.parentSessionKey),
		fromHook: entry.hookExternalContentSource !== undefined,
		goalStatus: isRecord(entry.goal) ? (asText(entry.goal.status) ?? 'set') : undefined,
		compactionCount: asNumber(entry.compactionCount),
		totalTokens: asNumber(entry.totalTokens),
		contextTokens: asNumber(entry.contextTokens),
		model: asText(entry.model),
		pinnedModel: pinnedModelOf(entry),
		pinnedLogin: pinnedLoginOf(entry),
		sendPolicy: asText(entry.sendPolicy),
		groupActivation: asText(entry.groupActivation),
		trouble: troubleIn(entry),
		worktree: worktreeOf(entry),
		modelSelectionLocked: entry.modelSelectionLocked === true,
		isPluginOwned: entry.pluginOwnerId && !entry.agentHarnessId ? true : undefined,
		initializationPending: entry.initializationPending === true,
		cliOwnership: cliOwnershipOf(entry),
		sessionFile: asText(entry.sessionFile),
		formerSessionIds: formerIdsOf(entry),
		malformed: malformedFields(entry),
	};
}

export const newestFirst = (a: Session, b: Session): number =>
	(b.updatedAt ?? 0) - (a.updatedAt ?? 0) || (a.id < b.id ? -1 : 1);

export const isRoom = (session: Pick<Session, 'chatType' | 'key'>): boolean =>
	isRoomType(session.chatType) || hasRoomMarker(session.key);

/** The kind that `openclaw sessions` shows. */
export function officialKind(session: Session): string {
	if (session.key === 'global' || session.key === 'unknown') return session.key;
	if (/^agent:[^:]+:cron:/i.test(session.key)) return 'cron';
	if (session.spawnedBy) return 'spawn-child';
	return isRoom(session) ? 'group' : 'direct';
}

export type Role = 'main' | 'direct' | 'group' | 'child' | 'cron' | 'hook' | 'dashboard' | 'heartbeat' | 'other';

/** What the session is for. Finer than the official kind, which calls hooks and dashboards `direct`. */
export function roleOf(session: Session): Role {
	const rest = parseAgentKey(session.key)?.rest ?? '';
	if (isMainKey(session.key)) return 'main';
	if (session.fromHook || rest.startsWith('hook:')) return 'hook';
	if (rest.startsWith('cron:')) return 'cron';
	if (session.spawnedBy || rest.startsWith('subagent:')) return 'child';
	if (rest === 'heartbeat' || rest.endsWith(':heartbeat')) return 'heartbeat';
	if (rest.startsWith('dashboard:')) return 'dashboard';
	if (isRoom(session)) return 'group';
	return session.delivery || /(^|:)(direct|dm):/.test(rest) ? 'direct' : 'other';
}

export const parentOf = (session: Session | undefined): string | undefined =>
	session?.spawnedBy ?? session?.parentSessionKey;

export const activityOf = (session: Session): number =>
	Math.max(
		session.updatedAt ?? 0,
		session.lastInteractionAt ?? 0,
		session.lastActivityAt ?? 0,
		session.sessionStartedAt ?? 0,
	);

/** Whether the context was started afresh between two readings of a row. Later releases keep the session id. */
export function wasReset(before: Session, after: Session): boolean {
	const moved = (field: 'sessionStartedAt' | 'lifecycleRevision') =>
		before[field] !== undefined && before[field] !== after[field];
	return before.sessionId !== after.sessionId || moved('sessionStartedAt') || moved('lifecycleRevision');
}
