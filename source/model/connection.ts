import {minute} from '../util/units.js';
import {roleOf, type Session} from './session.js';

export type ChannelState = 'connected' | 'running' | 'connecting' | 'down' | 'off';

/** One account of a channel. `running` is for a channel that holds no connection, as one fed by a webhook. */
export type ChannelStatus = {
	readonly channel: string;
	readonly accountId: string;
	readonly state: ChannelState;
	readonly lastError?: string;
	/** Set once a channel that calls itself connected has heard nothing from its service for a while. */
	readonly quietSince?: number;
};

/** `stuck`: the row says that it is running, and nothing has worked on it for a while. */
export type LiveRun = {readonly agentId: string; readonly key: string; readonly state: 'running' | 'queued' | 'stuck'};

/** What became of the config file. `unused`: the gateway runs with another. 2026.7 does not say whether one is in force. */
export type ConfigStatus = {
	readonly state: 'applied' | 'waiting' | 'rejected' | 'unused' | 'unknown';
	readonly issues: readonly string[];
};

/** A release has no incognito sessions, lists them, or shows them only to a client that watches its events. */
export type Incognito =
	| {readonly basis: 'none' | 'unwatched'}
	| {readonly basis: 'listed' | 'seen'; readonly keys: readonly string[]; readonly since?: number};

/** No more are asked for or kept. */
export const mostIncognitoKeys = 500;

/** What only the running gateway knows. A fact is unset until the gateway has given it. */
export type GatewayFacts = {
	readonly channels?: readonly ChannelStatus[];
	readonly runs?: readonly LiveRun[];
	readonly config?: ConfigStatus;
	readonly incognito?: Incognito;
	/** Such as `+09:00`. */
	readonly utcOffset?: string;
};

export type Topic = keyof GatewayFacts;

export type Connection = GatewayFacts & {
	/** `connected`, `unasked`, or the code of what stands in the way. */
	readonly state: string;
	readonly message?: string;
};

export const unasked: Connection = {state: 'unasked'};

/** A row and its run disagree for seconds after an abort or a start. */
export const stuckAfter = minute;

/** The gateway's own health check gives a channel this long to connect. */
const connectingTime = 2 * minute;

export type Account = {
	readonly isEnabled: boolean;
	readonly isRunning: boolean;
	readonly isConnected?: boolean;
	readonly hasError: boolean;
	readonly wasStopped: boolean;
	/** When it last began to connect, or else when the gateway started. */
	readonly beganAt: number;
};

export function channelStateOf(account: Account, now: number): ChannelState {
	const {isEnabled, isRunning, isConnected, hasError, wasStopped, beganAt} = account;
	if (!isEnabled) return 'off';
	if (isRunning && isConnected !== false) return isConnected ? 'connected' : 'running';
	return !hasError && (isRunning || !wasStopped) && now - beganAt < connectingTime ? 'connecting' : 'down';
}

export const downChannels = ({channels = []}: GatewayFacts): ChannelStatus[] =>
	channels.filter(({state}) => state === 'down');

export const liveRunOf = (
	{runs}: GatewayFacts,
	{agentId, key}: Pick<LiveRun, 'agentId' | 'key'>,
): LiveRun | undefined => runs?.find(run => run.key === key && run.agentId === agentId);

/** Unset while the gateway has not said. It does not list the rows of cron runs, so its silence says nothing of them. */
export function isBusy(facts: GatewayFacts, session: Session): boolean | undefined {
	const run = liveRunOf(facts, session);
	if (run) return run.state !== 'stuck';
	return facts.runs && roleOf(session) !== 'cron' ? false : undefined;
}

/** Why a paired gateway's facts are missing, where the operator would expect them. */
export const whyFactsAreMissing = ({state, message}: Connection): string | undefined =>
	['not-paired', 'gateway-down', 'not-owner'].includes(state) ? undefined : message;

export type GatewayState = 'up' | 'down' | 'copy' | 'unseen' | 'unknown';

/** A gateway holds the directory, on this host or from another. */
export const isGatewayRunning = (state: GatewayState): boolean => state === 'up' || state === 'unseen';
