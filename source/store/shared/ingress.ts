import {placeAt, type Arrival} from '../../model/messages/arrival.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

type Row = [
	queue: string,
	eventId: string,
	channel: string,
	accountId: string,
	status: string,
	laneKey: string | null,
	at: number,
	endedAt: number | null,
	attempts: number,
	error: string | null,
];

// The payload holds the whole message, and is never read.
const selectRows = `SELECT queue_name, event_id, channel_id, account_id, status, lane_key, received_at,
	ifnull(completed_at, failed_at), attempts, ifnull(last_error, failed_reason) FROM channel_ingress_events`;

/** Signal writes a second row for each message, with no lane, only to recognise it again. */
const isMessage = `(lane_key IS NOT NULL OR status != 'completed' OR channel_id != 'signal')`;

const statuses = ['completed', 'pending', 'claimed', 'failed'];
const afterAnyId = '\u{10FFFF}';

function toArrival([queue, eventId, channel, accountId, status, laneKey, at, endedAt, attempts, error]: Row): Arrival {
	const id = `${placeAt(at)}\t${queue}\t${eventId}`;
	return {
		id,
		channel,
		accountId,
		eventId,
		status,
		laneKey: laneKey ?? undefined,
		at,
		endedAt: endedAt ?? undefined,
		attempts,
		error: error ?? undefined,
	};
}

const inOrder = (a: Arrival, b: Arrival) => (a.id < b.id ? -1 : 1);

/** Every message that reached the gateway from a channel, read a page at a time. */
export class Ingress {
	constructor(private readonly database: ReadOnlyDatabase) {}

	/** The nearest arrivals short of a place, oldest first. */
	before(place: string, limit: number): Arrival[] {
		return this.#page('<', 'DESC', place, limit).slice(-limit);
	}

	/** The nearest arrivals past a place, oldest first. */
	after(place: string, limit: number): Arrival[] {
		return this.#page('>', 'ASC', place, limit).slice(0, limit);
	}

	/** All that have one of some statuses, which must be those of few rows. */
	withStatus(wanted: readonly string[], limit: number): Arrival[] {
		const sql = `${selectRows} WHERE queue_name = ? AND status = ? ORDER BY received_at DESC LIMIT ?`;
		return this.#fromEachQueue(wanted, (queue, status) => this.database.tuples<Row>(sql, queue, status, limit));
	}

	/** Changes when a message arrives, or one that is still open moves on. */
	stamp(): string {
		const sql = `SELECT count(*), total(updated_at % 1000003) FROM channel_ingress_events
			WHERE queue_name = ? AND status IN ('pending', 'claimed', 'failed')`;
		const open = this.#queues().map(queue => this.database.tuples(sql, queue));
		return JSON.stringify([this.database.value('SELECT max(rowid) FROM channel_ingress_events'), open]);
	}

	/** No index has the time alone, so each queue and status is read by itself. */
	#page(comparison: '<' | '>', order: string, place: string, limit: number): Arrival[] {
		const [time = '', ownQueue = '', ...id] = place.split('\t');
		const sql = `${selectRows} WHERE queue_name = ? AND status = ? AND (received_at, event_id) ${comparison} (?, ?)
			AND ${isMessage} ORDER BY received_at ${order}, event_id ${order} LIMIT ?`;
		return this.#fromEachQueue(statuses, (queue, status) => {
			const bound = queue === ownQueue ? id.join('\t') : queue < ownQueue ? afterAnyId : '';
			return this.database.tuples<Row>(sql, queue, status, Number(time), bound, limit);
		});
	}

	#fromEachQueue(wanted: readonly string[], read: (queue: string, status: string) => Row[]): Arrival[] {
		return this.#queues()
			.flatMap(queue => wanted.flatMap(status => read(queue, status)))
			.map(toArrival)
			.sort(inOrder);
	}

	#queues(): string[] {
		const next = 'SELECT min(queue_name) FROM channel_ingress_events WHERE queue_name >';
		const sql = `WITH RECURSIVE queues (name) AS (SELECT (${next} '') UNION ALL SELECT (${next} name) FROM queues WHERE name IS NOT NULL)
			SELECT name FROM queues WHERE name IS NOT NULL`;
		return this.database.tuples<[string]>(sql).flat();
	}
}
