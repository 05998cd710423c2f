import {channelOf} from '../channels/index.js';
import type {Peer} from '../routing/message.js';

/** One row of the gateway's ingress queue. It names no sender and no outcome. */
export type Arrival = {
	/** Unique, and in the order of arrival as text. */
	readonly id: string;
	readonly channel: string;
	readonly accountId: string;
	readonly eventId: string;
	readonly status: string;
	readonly laneKey?: string;
	readonly at: number;
	/** When it was handed on, dropped or given up. */
	readonly endedAt?: number;
	readonly attempts: number;
	readonly error?: string;
};

/** What the key of a queue's lane says about the chat. */
export type Lane = {
	readonly peer: Peer;
	readonly threadId?: string;
	readonly teamId?: string;
	/** The id by which the transcript will name the message. */
	readonly messageId?: string;
	/** The lane is kept for commands. */
	readonly isControl?: boolean;
	/** The id is the service's own for the chat, so it does not say who a DM is with, or may not say if it is one. */
	readonly isOpaque?: boolean;
};

/** A message in Telegram's cache, which holds what was admitted and what the bot sent. */
export type CachedMessage = {
	readonly messageId: number;
	/** By Telegram's clock, in whole seconds. */
	readonly sentAt: number;
	/** Quoting or editing a message moves this. */
	readonly cachedAt: number;
	readonly isOwn: boolean;
	readonly isEdited: boolean;
	readonly senderId?: string;
	readonly name?: string;
	readonly roomName?: string;
	readonly threadId?: string;
	/** It replies to a bot, or names one. */
	readonly addressesBot: boolean;
	/** The transcript event that it delivered. */
	readonly replyId?: string;
	readonly text: string;
};

/** Its code is a secret, and is never read. */
export type PairingRequest = {
	readonly channel: string;
	readonly accountId: string;
	readonly senderId: string;
	readonly name?: string;
	readonly createdAt: number;
	readonly lastSeenAt: number;
};

/** A run as the audit trail has it. A kill leaves one with no end. */
export type AuditedRun = {readonly startedAt?: number; readonly endedAt?: number; readonly status?: string};

/** A place among the arrivals is an id, or just the time with which ids begin. */
export const placeAt = (at: number): string => String(Math.max(0, Math.floor(at))).padStart(16, '0');

export const endOfArrivals = placeAt(Number.MAX_SAFE_INTEGER);

function commonLane(laneKey: string): Lane {
	const [, kind, id] = /^(direct|group|channel):(.+)$/s.exec(laneKey) ?? [];
	return id ? {peer: {kind: kind as Peer['kind'], id}} : {peer: {kind: 'channel', id: laneKey}, isOpaque: true};
}

export const laneOf = ({channel, laneKey = '', eventId}: Arrival): Lane =>
	channelOf(channel).lane?.(laneKey, eventId) ?? commonLane(laneKey);

export const isOpen = ({status}: Arrival): boolean => status === 'pending' || status === 'claimed';
