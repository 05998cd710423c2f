import type {Admission} from '../admission/admission.js';
import type {Rules} from '../releases.js';
import type {Session} from '../session.js';
import type {ConfigPath} from '../settings.js';
import type {Arrival, CachedMessage, Lane, PairingRequest, AuditedRun} from './arrival.js';
import type {Turn} from './turn.js';

export const fates = [
	'answered',
	'in-progress',
	'command',
	'silent',
	'no-mention',
	'pairing',
	'dm-blocked',
	'group-blocked',
	'group-sender-blocked',
	'send-denied',
	'run-failed',
	'aborted',
	'interrupted',
	'send-failed',
	'unknown',
] as const;

export type Fate = (typeof fates)[number];

export const stageNames = ['arrived', 'admitted', 'routed', 'queued', 'ran', 'replied', 'delivered'] as const;

export type StageName = (typeof stageNames)[number];

/** What keeps a reply from being posted, under today's config. */
export type Withholding = {readonly by: 'sendPolicy' | 'visibleReplies'; readonly source?: ConfigPath};

/** Everything that was found about one arrival. */
export type Evidence = {
	readonly arrival: Arrival;
	readonly lane: Lane;
	readonly now: number;
	/** A gateway may still be working on it. */
	readonly isAlive: boolean;
	/** Telegram's cache reaches back to it, so what is missing there did not happen. */
	readonly isCacheWhole: boolean;
	readonly rules: Rules;
	readonly cached?: CachedMessage;
	readonly isEdit: boolean;
	/** The chat's cached messages from its arrival on, oldest first. */
	readonly later: readonly CachedMessage[];
	readonly request?: PairingRequest;
	/** How its sender stands today. */
	readonly pairingNow: () => 'approved' | 'requested' | undefined;
	/** The message that keeps failing at the head of its queue, which may be itself. */
	readonly blocker?: Arrival;
	/** Unset while the config cannot be loaded, or if the lane says too little. */
	readonly admission?: Admission;
	readonly withholding?: Withholding;
	/** The session of its turn, or else the one that it would have gone to. */
	readonly session?: Session;
	readonly isSessionRunning: () => boolean;
	readonly turn?: Turn;
	/** Why a turn that was not found may still be stored. */
	readonly gap?: string;
	readonly run?: AuditedRun;
	/** Whether the delivery queue gave something up just after the reply. It scans, so it is asked last. */
	readonly hasLostDelivery: () => boolean;
};

export type Verdict = {
	readonly fate: Fate;
	/** `inferred` rests on today's config, which may not be the one that the message met. */
	readonly basis: 'stored' | 'inferred';
	/** The stage at which it ended, or is waiting. */
	readonly stage: StageName;
	readonly reason: string;
	readonly source?: ConfigPath;
	readonly advice?: string;
	readonly deliveredAt?: number;
};

export const stored = (fate: Fate, stage: StageName, reason: string, advice?: string): Verdict => ({
	fate,
	basis: 'stored',
	stage,
	reason,
	advice,
});

export const unknown = (stage: StageName, reason: string): Verdict => ({
	fate: 'unknown',
	basis: 'inferred',
	stage,
	reason,
});

const drops = new Set<Fate>(['pairing', 'dm-blocked', 'group-blocked', 'group-sender-blocked', 'send-denied']);
const failures = new Set<Fate>(['run-failed', 'aborted', 'interrupted', 'send-failed']);

/** A policy stopped it, or something went wrong. A room's chatter that did not address the bot is neither. */
export const troubleOf = (
	fate: Fate,
	{arrival, blocker}: Pick<Evidence, 'arrival' | 'blocker'>,
): 'drop' | 'failure' | undefined =>
	failures.has(fate) || arrival.status === 'failed' || (blocker && fate === 'in-progress')
		? 'failure'
		: drops.has(fate)
			? 'drop'
			: undefined;
