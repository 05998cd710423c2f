import {readFileSync} from 'node:fs';
import path from 'node:path';
import type {PairingRequest} from '../../model/messages/arrival.js';
import {asId, asList, asRecord, asText, parseRecord, type Json} from '../../util/values.js';
import {fingerprintOf, namesIn, quietly, statOf} from '../files/file-system.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

/** Each approval rewrites the time of the account's others, so `at` is only when it was there at the latest. */
export type Approval = {
	/** `channel-accountId`. 2026.7 may name the channel alone, for its default account. */
	readonly account: string;
	readonly senderId: string;
	readonly at: number;
};

/** Who has asked to be paired, and who was approved. A request's code is a secret, and is never kept. */
export type Pairing = {requests(): PairingRequest[]; approvals(): Approval[]; stamp(): unknown};

type Stored = [channel: string, accountId: string, senderId: string, createdAt: unknown, lastSeenAt: unknown];

function toRequest([channel, accountId, senderId, created, lastSeen]: Stored, meta: Json): PairingRequest {
	const {firstName, lastName, name, username} = meta;
	return {
		channel,
		accountId,
		senderId,
		name: asText([firstName, lastName].filter(asText).join(' ')) ?? asText(name) ?? asText(username),
		createdAt: Date.parse(String(created)),
		lastSeenAt: Date.parse(String(lastSeen)),
	};
}

export function pairingInTables(database: ReadOnlyDatabase): Pairing {
	const [requests, approvals] = ['channel_pairing_requests', 'channel_pairing_allow_entries'];
	return {
		requests: () =>
			database
				.from<[string | null, ...Stored]>(
					requests,
					'meta_json, channel_key, account_id, request_id, created_at, last_seen_at',
				)
				.map(([json, ...stored]) => toRequest(stored, parseRecord(json))),
		approvals: () =>
			database.rowsFrom(approvals, `channel_key || '-' || account_id AS account, entry AS senderId, updated_at AS at`),
		stamp: () => [
			database.from(requests, 'count(*), max(last_seen_at)'),
			database.from(approvals, 'count(*), max(updated_at)'),
		],
	};
}

/** As 2026.7 keeps it. The folder's other files hold logins, and are never opened. */
export function pairingInFiles(folder: string): Pairing {
	const read = (name: string) => parseRecord(quietly(() => readFileSync(path.join(folder, name), 'utf8')));
	const requestsOf = (channel: string) =>
		asList(read(`${channel}-pairing.json`).requests)
			.map(asRecord)
			.map(({id, createdAt, lastSeenAt, meta}) => {
				const accountId = asText(asRecord(meta).accountId) ?? 'default';
				return toRequest([channel, accountId, asId(id) ?? '', createdAt, lastSeenAt], asRecord(meta));
			});
	const namesBefore = (ending: string) =>
		(quietly(() => namesIn(folder)) ?? []).flatMap(name =>
			name.endsWith(ending) ? name.slice(0, -ending.length) : [],
		);
	return {
		requests: () => namesBefore('-pairing.json').flatMap(requestsOf),
		approvals: () =>
			namesBefore('-allowFrom.json').flatMap(account => {
				const name = `${account}-allowFrom.json`;
				const at = statOf(path.join(folder, name))?.mtimeMs ?? 0;
				return asList(read(name).allowFrom).map(entry => ({account, senderId: String(entry), at}));
			}),
		stamp: () => fingerprintOf(folder),
	};
}
