import {day, hour, minute} from '../util/units.js';
import {fold, own} from '../util/values.js';
import {fromWallClock, toWallClock} from '../util/zone.js';
import {channelOf} from './channels/index.js';
import {hasRoomMarker, isRoomType, splitThread} from './keys.js';
import type {Rules} from './releases.js';
import type {Session} from './session.js';
import type {ConfigPath, ResetBlock, ResetMode, SessionBlock} from './settings.js';

export type ResetType = 'direct' | 'group' | 'thread';
export type ResetSubject = {readonly type: ResetType; readonly channel?: string};

export type ResetPolicy = {
	readonly mode: ResetMode;
	readonly atHour: number;
	readonly idleMinutes?: number;
	/** The most specific block that applies. With none, the release's default holds. */
	readonly source?: ConfigPath;
	/** The block that fields were inherited from. */
	readonly inherits?: ConfigPath;
	/** A block applies but gives no mode, which means `daily`. */
	readonly modeImplied: boolean;
};

export type ResetVerdict = {
	readonly policy: ResetPolicy;
	/** Unset when it depends on a time zone that is not known. */
	readonly fresh?: boolean;
	/** The policy is daily and the zone is not known, so whatever depends on the zone is unset. */
	readonly lacksZone?: boolean;
	readonly staleReason?: 'daily' | 'idle';
	readonly exception?: 'provider-owned' | 'model-locked' | 'pending-reset';
	readonly dailyResetAt?: number;
	readonly idleExpiresAt?: number;
	/** When a fresh session goes stale if nobody writes. A stale one has none: it resets on its next message. */
	readonly nextResetAt?: number;
};

export type Clock = {readonly now: number; readonly zone: string};

const defaultHour = 4;

const channelAliases: Record<string, string> = {
	gchat: 'googlechat',
	'google-chat': 'googlechat',
	imsg: 'imessage',
	'internet-relay-chat': 'irc',
	lark: 'feishu',
	nc: 'nextcloud-talk',
	'nc-talk': 'nextcloud-talk',
	teams: 'msteams',
	'twitch-chat': 'twitch',
};

/** The name under which `resetByChannel` is looked up. */
export const resetChannelName = (channel: string): string => own(channelAliases, fold(channel)) ?? fold(channel);

export function resetTypeOf(key: string, chatType?: string, inThread = false): ResetType {
	if (inThread || splitThread(key).threadId || /:telegram:.*:(direct-)?topic:\d+$/i.test(key)) return 'thread';
	return isRoomType(chatType) || hasRoomMarker(key) ? 'group' : 'direct';
}

/** How a message like the row's last one would be judged. Cron and hook runs never use a channel's block. */
export function resetSubjectOf({key, chatType, delivery, fromHook}: Session): ResetSubject {
	if (fromHook || /^agent:[^:]+:(cron|hook):/.test(key)) return {type: 'direct'};
	const inThread = delivery?.threadId !== undefined && channelOf(delivery.channel).threadsAreRooms;
	return {type: resetTypeOf(key, chatType, inThread), channel: delivery?.channel};
}

function policyOf(block: ResetBlock, source: ConfigPath, inherits?: ConfigPath): ResetPolicy {
	const {mode, atHour = defaultHour, idleMinutes} = block;
	return {mode: mode ?? 'daily', atHour, idleMinutes, source, inherits, modeImplied: mode === undefined};
}

export function resetPolicy(session: SessionBlock, {type, channel}: ResetSubject, rules: Rules): ResetPolicy {
	const channelName = channel ? resetChannelName(channel) : '';
	const channelBlock = own(session.resetByChannel, channelName);
	if (channelBlock) return policyOf(channelBlock, ['session', 'resetByChannel', channelName]);

	const {reset, resetByType, idleMinutes} = session;
	const base = {...reset, idleMinutes: reset?.idleMinutes ?? idleMinutes};
	const typeName = type === 'direct' && !resetByType?.direct ? 'dm' : type;
	const typeBlock = resetByType?.[typeName];
	if (typeBlock) {
		const inherited = {...base, mode: base.mode === 'none' ? undefined : base.mode};
		return policyOf({...inherited, ...typeBlock}, ['session', 'resetByType', typeName], reset && ['session', 'reset']);
	}
	if (reset) return policyOf(base, ['session', 'reset']);
	if (idleMinutes) return policyOf({mode: resetByType ? undefined : 'idle', idleMinutes}, ['session', 'idleMinutes']);
	return {mode: rules.defaultResetMode, atHour: defaultHour, modeImplied: false};
}

function dailyBoundaries(atHour: number, {now, zone}: Clock, rules: Rules): {last: number; next: number} {
	const todayWall = Math.floor(toWallClock(zone, now) / day) * day + atHour * hour;
	const today = fromWallClock(zone, todayWall);
	if (today <= now) return {last: today, next: fromWallClock(zone, todayWall + day)};
	// Older releases step back from today's time after a DST gap has already shifted it.
	const yesterdayWall = (rules.exactPreviousBoundary ? todayWall : toWallClock(zone, today)) - day;
	return {last: fromWallClock(zone, yesterdayWall), next: today};
}

function exceptionFor(session: Session, policy: ResetPolicy, rules: Rules): ResetVerdict['exception'] {
	const owned = session.cliOwnership === 'binding' || (session.cliOwnership !== undefined && rules.claudeCliIdOwns);
	if (owned && !policy.source) return 'provider-owned';
	if (!rules.resetMarkers) return undefined;
	if (session.modelSelectionLocked) return 'model-locked';
	return session.updatedAt === 0 ? 'pending-reset' : undefined;
}

/** A daily boundary falls on a quarter hour of UTC in every zone, and at most this long after the one before it. */
const longestDay = day + 2 * hour;

/** The part of a daily policy's verdict that is the same in every zone. */
function inAnyZone(
	policy: ResetPolicy,
	startedAt: number,
	idleExpiresAt: number | undefined,
	now: number,
): ResetVerdict {
	const limits = {policy, idleExpiresAt, lacksZone: true};
	const mayBeStale = startedAt < now - (now % (hour / 4));
	if (idleExpiresAt !== undefined && now > idleExpiresAt) {
		const isFirst = !mayBeStale || idleExpiresAt <= now - longestDay;
		return {...limits, fresh: false, staleReason: isFirst ? 'idle' : undefined};
	}
	if (startedAt <= now - longestDay) return {...limits, fresh: false, staleReason: 'daily'};
	return {...limits, fresh: mayBeStale ? undefined : true};
}

/** What happens to the row if a message comes now. `transcriptStartedAt` stands in for a missing `sessionStartedAt`. */
export function judgeFreshness(
	session: Session,
	policy: ResetPolicy,
	clock: {readonly now: number; readonly zone: string | undefined},
	rules: Rules,
	transcriptStartedAt?: number,
): ResetVerdict {
	const exception = exceptionFor(session, policy, rules);
	if (exception) return {policy, fresh: exception !== 'pending-reset', exception};

	const usable = (at: number | undefined) => (at !== undefined && at >= 0 && at <= clock.now ? at : undefined);
	const startedAt = usable(session.sessionStartedAt ?? transcriptStartedAt) ?? usable(session.updatedAt) ?? 0;
	const interactedAt = usable(session.lastInteractionAt) ?? startedAt;

	const {now, zone} = clock;
	const idleExpiresAt =
		policy.mode !== 'none' && policy.idleMinutes ? interactedAt + policy.idleMinutes * minute : undefined;
	if (policy.mode === 'daily' && !zone) return inAnyZone(policy, startedAt, idleExpiresAt, now);
	const daily = policy.mode === 'daily' && zone ? dailyBoundaries(policy.atHour, {now, zone}, rules) : undefined;
	const staleDaily = daily !== undefined && startedAt < daily.last;
	const staleIdle = idleExpiresAt !== undefined && clock.now > idleExpiresAt;
	const limits = {policy, dailyResetAt: daily?.last, idleExpiresAt};

	if (staleDaily && !(staleIdle && idleExpiresAt < daily.last)) return {...limits, fresh: false, staleReason: 'daily'};
	if (staleIdle) return {...limits, fresh: false, staleReason: 'idle'};
	const next = Math.min(daily?.next ?? Infinity, idleExpiresAt ?? Infinity);
	return {...limits, fresh: true, nextResetAt: next === Infinity ? undefined : next};
}

/** Whether a chat message is a manual reset, from a sender who may give commands. */
export function isResetTrigger(session: SessionBlock, text: string): boolean {
	const message = fold(text);
	const triggers = session.resetTriggers?.length ? session.resetTriggers : ['/new', '/reset'];
	if (/^\/reset\s+soft(\s|$)/.test(message)) return false;
	return triggers.map(fold).some(word => message.startsWith(word) && /^(\s|$)/.test(message.slice(word.length)));
}
