import {commandFor} from '../../config/command-for.js';
import type {Arrival, PairingRequest} from '../../model/messages/arrival.js';
import type {Snapshot} from '../../store/snapshot.js';
import {hour, minute} from '../../util/units.js';
import {groupBy} from '../../util/values.js';

/** A failure or two is retried within moments. */
const stuck = {attempts: 3, time: 5 * minute};
const requestLifetime = hour;

/** A chat's messages are handled in order, so all wait for a `head` that keeps failing. */
export type BlockedLane = {readonly head: Arrival; readonly size: number};

export const queueOf = ({channel, accountId, laneKey}: Arrival): string =>
	`${channel}/${accountId}${laneKey ? ` ${laneKey}` : ''}`;

export function blockedLanes({shared}: Snapshot, now: number): BlockedLane[] {
	const open = shared.unfinishedArrivals.filter(({status}) => status === 'pending' || status === 'claimed');
	return [...groupBy(open, queueOf).values()].flatMap(([head, ...behind]) =>
		head && head.attempts >= stuck.attempts && now - head.at > stuck.time ? {head, size: behind.length + 1} : [],
	);
}

/** An expired request stays in the table until the gateway next looks at it. */
export const openRequests = ({shared}: Snapshot, now: number): PairingRequest[] =>
	shared.pairingRequests.filter(({createdAt}) => now - createdAt <= requestLifetime);

type Account = Pick<Arrival, 'channel' | 'accountId'>;

const listCommand = (snapshot: Snapshot, {channel, accountId}: Account, ...words: string[]) =>
	commandFor(snapshot, 'openclaw', ...words, 'list', `--channel=${channel}`, `--account=${accountId}`);

export const pairingCommand = (snapshot: Snapshot, account: Account): string | undefined =>
	listCommand(snapshot, account, 'pairing');

export const deadLettersCommand = (snapshot: Snapshot, account: Account): string | undefined =>
	listCommand(snapshot, account, 'channels', 'dead-letters');
