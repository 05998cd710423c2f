import {placeAt, type Arrival} from '../../model/messages/arrival.js';
import type {HideSecrets} from '../../model/secrets.js';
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

const afterAnyId = '\u{10FFFF}';

function toArrival(
	[queue, eventId, channel, accountId, status, laneKey, at, endedAt, attempts, error]: Row,
	hide: HideSecrets,
): Arrival {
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
		error: error ? hide(error) : undefined,
	};
}

const inOrder = (a: Arrival, b: Arrival) => (a.id < b.id ? -1 : 1);

/** Every message that reached the gateway from a channel, read a page at a time. */
export class Ingress {
	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly hide: HideSecrets,
	) {}

	/** The nearest arrivals short of a place, oldest first. */
	before(place: string, limit: number): Arrival[] {
		return this.#page('<', 'DESC', place, limit).slice(-limit);
	}

	/** The nearest arrivals past a place, oldest first. */
	after(place: string, limit: number): Arrival[] {
		return this.#page('>', 'ASC', place, limit).slice(0, limit);
	}

	/** All that have one of some statuses, oldest first. */
	withStatus(wanted: readonly string[]): Arrival[] {
		const sql = `${selectRows} WHERE queue_name = ? AND status = ?`;
		return this.#fromEachPart((queue, status) =>
			wanted.includes(status) ? this.database.tuples<Row>(sql, queue, status) : [],
		);
	}

	/** Changes when a message arrives, or one that is still open moves on. */
	stamp(): string {
		const sql = `SELECT count(*), total(updated_at % 1000003) FROM channel_ingress_events
			WHERE queue_name = ? AND status = ?`;
		const open = this.#parts()
			.filter(([, status]) => status !== 'completed')
			.map(part => [part, this.database.tuples(sql, ...part)]);
		return JSON.stringify([this.database.value('SELECT max(rowid) FROM channel_ingress_events'), open]);
	}

	/** No index has the time alone, so each queue and status is read by itself. */
	#page(comparison: '<' | '>', order: string, place: string, limit: number): Arrival[] {
		const [time = '', ownQueue = '', ...id] = place.split('\t');
		const sql = `${selectRows} WHERE queue_name = ? AND status = ? AND (received_at, event_id) ${comparison} (?, ?)
			AND ${isMessage} ORDER BY received_at ${order}, event_id ${order} LIMIT ?`;
		return this.#fromEachPart((queue, status) => {
			const bound = queue === ownQueue ? id.join('\t') : queue < ownQueue ? afterAnyId : '';
			return this.database.tuples<Row>(sql, queue, status, Number(time), bound, limit);
		});
	}

	#fromEachPart(read: (queue: string, status: string) => Row[]): Arrival[] {
		return this.#parts()
			.flatMap(([queue, status]) => read(queue, status))
			.map(row => toArrival(row, this.hide))
			.sort(inOrder);
	}

	/** Each queue with each status that it holds. They are asked for, so that a new release's status is not left out. */
	#parts(): Array<[queue: string, status: string]> {
		return this.#valuesOf('queue_name', '1').flatMap(queue =>
			this.#valuesOf('status', 'queue_name = :queue', {queue}).map((status): [string, string] => [queue, status]),
		);
	}

	/** Steps through the index from one value to the next, where `DISTINCT` would read every row. */
	#valuesOf(column: string, condition: string, ...values: unknown[]): string[] {
		const first = `SELECT min(${column}) FROM channel_ingress_events WHERE ${condition}`;
		const sql = `WITH RECURSIVE found (name) AS (SELECT (${first})
			UNION ALL SELECT (${first} AND ${column} > name) FROM found WHERE name IS NOT NULL)
			SELECT name FROM found WHERE name IS NOT NULL`;
		return this.database.tuples<[string]>(sql, ...values).flat();
	}
}
