import {placeAt, type Arrival} from '../../model/messages/arrival.js';
import type {HideSecrets} from '../../model/secrets.js';
import {noLimit} from '../../util/inputs.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {History} from './history.js';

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

const table = 'channel_ingress_events';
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
export class LiveArrivals {
	readonly history: History;

	/** `unfinishedThen` gives the snapshot's copy of the rows that can still change. */
	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly hide: HideSecrets,
		private readonly unfinishedThen: () => readonly Arrival[],
	) {
		this.history = new History(database, table);
	}

	/** The nearest arrivals short of a place, oldest first. */
	before(place: string, limit: number): Arrival[] {
		return this.#page('<', 'DESC', place, limit).slice(-limit);
	}

	/** The nearest arrivals past a place, oldest first. */
	after(place: string, limit: number): Arrival[] {
		return this.#page('>', 'ASC', place, limit).slice(0, limit);
	}

	/** All that are waiting, being handled or given up, oldest first. */
	unfinished(): Arrival[] {
		const sql = `${selectRows} WHERE queue_name = ? AND status = ?`;
		return this.#fromEachPart((queue, status) =>
			status === 'completed' ? [] : this.database.tuples<Row>(sql, queue, status),
		);
	}

	/** Changes when the unfinished rows do. */
	stamp(): unknown {
		const sql = `SELECT count(*), total(updated_at % 1000003) FROM channel_ingress_events
			WHERE queue_name = ? AND status = ?`;
		return this.#parts()
			.filter(([, status]) => status !== 'completed')
			.map(part => [part, this.database.tuples(sql, ...part)]);
	}

	/** No index has the time alone, so each queue and status is read by itself. */
	#page(comparison: '<' | '>', order: string, place: string, limit: number): Arrival[] {
		const [time = '', ownQueue = '', ...id] = place.split('\t');
		const sql = `${selectRows} WHERE queue_name = ? AND status = ? AND (received_at, event_id) ${comparison} (?, ?)
			AND ${isMessage} AND +rowid <= ? ORDER BY received_at ${order}, event_id ${order} LIMIT ?`;
		const [lastRowid, unfinished] = [this.history.limit(), this.unfinishedThen()];
		const page = this.#fromEachPart((queue, status) => {
			const bound = queue === ownQueue ? id.join('\t') : queue < ownQueue ? afterAnyId : '';
			return this.database.tuples<Row>(sql, queue, status, Number(time), bound, lastRowid, limit);
		});
		if (lastRowid === noLimit) return page;
		const asPaused = new Map(unfinished.map(arrival => [arrival.id, arrival]));
		return page.map(arrival => asPaused.get(arrival.id) ?? arrival);
	}

	#fromEachPart(read: (queue: string, status: string) => Row[]): Arrival[] {
		return this.#parts()
			.flatMap(([queue, status]) => read(queue, status))
			.map(row => toArrival(row, this.hide))
			.sort(inOrder);
	}

	/** Each queue with each status that it holds. They are asked for, so that a new release's status is not left out. */
	#parts(): Array<[queue: string, status: string]> {
		if (!this.database.hasTable(table)) return [];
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
