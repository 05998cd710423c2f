export const dmScopes = ['main', 'per-peer', 'per-channel-peer', 'per-account-channel-peer'] as const;
export const groupScopes = ['per-group', 'main'] as const;
export const peerKinds = ['direct', 'group', 'channel'] as const;

export type DmScope = (typeof dmScopes)[number];
export type GroupScope = (typeof groupScopes)[number];
export type PeerKind = (typeof peerKinds)[number];
export type ResetMode = 'daily' | 'idle' | 'none';

/** A place in the config, such as `['session', 'reset', 'atHour']`. Rules name their source with one. */
export type ConfigPath = readonly string[];

export type ResetBlock = {readonly mode?: ResetMode; readonly atHour?: number; readonly idleMinutes?: number};

type Amount = string | number;

export type MaintenanceBlock = {
	readonly mode?: 'enforce' | 'warn';
	readonly pruneAfter?: Amount;
	readonly pruneDays?: number;
	readonly maxEntries?: number;
	readonly archiveDashboardAfter?: Amount | false;
	readonly preserveRecent?: Amount | false;
	readonly resetArchiveRetention?: Amount | false;
	readonly maxDiskBytes?: Amount | false;
	readonly highWaterBytes?: Amount;
};

export type SendRule = {
	readonly action: 'allow' | 'deny';
	readonly match?: Readonly<Partial<Record<'channel' | 'chatType' | 'keyPrefix' | 'rawKeyPrefix', string>>>;
};

export type SessionBlock = {
	readonly scope?: 'per-sender' | 'global';
	readonly dmScope?: DmScope;
	readonly groupScope?: GroupScope;
	readonly identityLinks?: Readonly<Record<string, readonly string[]>>;
	readonly resetTriggers?: readonly string[];
	readonly idleMinutes?: number;
	readonly reset?: ResetBlock;
	readonly resetByType?: Readonly<Partial<Record<'direct' | 'dm' | 'group' | 'thread', ResetBlock>>>;
	readonly resetByChannel?: Readonly<Record<string, ResetBlock>>;
	readonly store?: string;
	readonly mainKey?: string;
	readonly sendPolicy?: {readonly default?: 'allow' | 'deny'; readonly rules?: readonly SendRule[]};
	readonly maintenance?: MaintenanceBlock;
};

export type Binding = {
	readonly type?: 'route' | 'acp';
	readonly agentId: string;
	readonly match: {
		readonly channel: string;
		readonly accountId?: string;
		readonly peer?: {readonly kind: PeerKind | 'dm'; readonly id: string};
		readonly guildId?: string;
		readonly teamId?: string;
		readonly roles?: readonly string[];
	};
	readonly session?: {readonly dmScope?: DmScope; readonly groupScope?: GroupScope};
};

export type AgentBlock = {
	readonly id?: string;
	readonly default?: boolean;
	readonly memory?: unknown;
	readonly heartbeat?: unknown;
};

/** The parts of a valid `openclaw.json` that bear on sessions. Blocks typed `unknown` are not validated. */
export type Settings = {
	readonly session?: SessionBlock;
	readonly bindings?: readonly Binding[];
	readonly agents?: {
		readonly ownership?: 'explicit';
		readonly list?: readonly AgentBlock[];
		readonly entries?: Readonly<Record<string, AgentBlock>>;
		readonly defaults?: {readonly systemAgent?: {readonly agentId?: string}; readonly heartbeat?: unknown};
	};
	readonly cron?: {readonly enabled?: boolean; readonly sessionRetention?: string | false};
	readonly channels?: unknown;
	readonly accessGroups?: unknown;
	readonly messages?: unknown;
	readonly broadcast?: unknown;
	readonly gateway?: unknown;
	readonly memory?: unknown;
	readonly tools?: unknown;
};
