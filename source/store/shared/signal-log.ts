import type {HideSecrets} from '../../model/secrets.js';
import type {Head, SignalEvent} from '../../model/signals/events.js';
import {noLimit} from '../../util/inputs.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';
import {History} from './history.js';

export type EventFilter = {
	readonly key?: string;
	readonly agentId?: string;
	readonly kinds?: readonly string[];
	/** Each of these must appear in the key, the kind or the actor. */
	readonly words?: ReadonlyArray<{readonly field: 'session' | 'kind' | 'actor' | 'any'; readonly text: string}>;
	readonly since?: number;
	readonly upTo?: number;
};

/** A payload that is broken, or nested deeper than SQLite accepts, stays the text that it is. */
const selectEvents = `SELECT sequence, session_key AS sessionKey, agent_id AS agentId, kind, actor_type AS actorType,
	actor_id AS actorId, run_id AS runId, occurred_at AS occurredAt, summary, payload_json AS payload,
	json_valid(payload_json) AS isJson FROM session_state_events`;

/** A head that has moved past `:upTo` is put back to where it stood then. */
const lastSequence = `iif(last_sequence <= :upTo, last_sequence, max(pruned_max_sequence, ifnull((SELECT max(sequence)
	FROM session_state_events WHERE session_key = head.session_key AND agent_id = head.agent_id AND sequence <= :upTo), 0)))`;

const selectHeads = `SELECT agent_id AS agentId, ${lastSequence} AS lastSequence, pruned_max_sequence AS prunedMaxSequence
	FROM session_state_heads AS head WHERE session_key = :key`;

const actor = `actor_type || ' ' || ifnull(actor_id, '')`;
const searched = {session: 'session_key', kind: 'kind', actor, any: `session_key || ' ' || kind || ' ' || ${actor}`};

function conditions({key, agentId, kinds, words = [], since, upTo}: EventFilter) {
	const all: Array<[string, unknown]> = [
		['session_key = ?', key],
		['agent_id = ?', agentId],
		['kind IN (SELECT value FROM json_each(?))', kinds && JSON.stringify(kinds)],
		// The plus keeps SQLite on the primary key, whose order the caller wants.
		['+occurred_at >= ?', since],
		['sequence <= ?', upTo],
		...words.map(({field, text}): [string, unknown] => [`instr(lower(${searched[field]}), ?)`, text.toLowerCase()]),
	];
	const used = all.filter(([, value]) => value !== undefined);
	return {sql: used.map(([condition]) => ` AND ${condition}`).join(''), values: used.map(([, value]) => value)};
}

/** The signal log, read a page at a time. It is never held in memory. */
export class LiveSignals {
	readonly history: History;
	#heads?: [count: number, pruned: number];

	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly hide: HideSecrets,
	) {
		this.history = new History(database, 'session_state_events');
	}

	/** Finds out whether events or heads were pruned. */
	recount(): void {
		this.history.recount();
		const [now] = this.database.from<[number, number]>('session_state_heads', 'count(*), total(pruned_max_sequence)');
		if (now && this.#heads && (now[0] < this.#heads[0] || now[1] !== this.#heads[1])) this.history.losses.bump('count');
		this.#heads = now;
	}

	/** Ascending, starting above the sequence. */
	after(sequence: number, limit: number, filter: EventFilter = {}): SignalEvent[] {
		const upTo = Math.min(filter.upTo ?? noLimit, this.history.limit());
		return this.#page('>', 'ASC', sequence, limit, {...filter, upTo});
	}

	/** Descending, starting below the sequence. */
	before(sequence: number, limit: number, filter: EventFilter = {}): SignalEvent[] {
		const {upTo = noLimit, ...rest} = filter;
		return this.#page('<', 'DESC', Math.min(sequence, Math.min(upTo, this.history.limit()) + 1), limit, rest);
	}

	latestSequence(): number {
		return this.history.end.read('rowid');
	}

	/** The last sequence, up to one that is given, that was logged by a time. */
	sequenceAt(at: number, upTo: number): number {
		const sql =
			'SELECT sequence FROM session_state_events WHERE sequence <= ? AND +occurred_at <= ? ORDER BY sequence DESC LIMIT 1';
		return Number(this.database.value(sql, upTo, at) ?? 0);
	}

	head(key: string, agentId: string): Head | undefined {
		return this.headsOf(key).find(head => head.agentId === agentId);
	}

	/** One for each agent that has the key, since every agent can have a `global`. */
	headsOf(key: string): Head[] {
		const upTo = this.history.limit();
		return this.database.all<Head>(selectHeads, {key, upTo}).filter(head => head.lastSequence > 0);
	}

	/** Every state version of an agent, by key. One query is far quicker than one for each session. */
	stateVersions(agentId: string): Map<string, number> {
		const sql = `SELECT session_key, ${lastSequence} FROM session_state_heads AS head WHERE agent_id = :agentId`;
		return new Map(this.database.tuples<[string, number]>(sql, {agentId, upTo: this.history.limit()}));
	}

	/** The highest sequence that pruning has removed, from one session or from any. */
	prunedUpTo(key?: string): number {
		this.history.losses.requireUnchanged();
		const sql = 'SELECT max(pruned_max_sequence) FROM session_state_heads';
		return Number(
			key === undefined ? this.database.value(sql) : this.database.value(`${sql} WHERE session_key = ?`, key),
		);
	}

	#page(comparison: string, order: string, sequence: number, limit: number, filter: EventFilter): SignalEvent[] {
		const {sql, values} = conditions(filter);
		const query = `${selectEvents} WHERE sequence ${comparison} ?${sql} ORDER BY sequence ${order} LIMIT ?`;
		return this.database
			.all<SignalEvent & {isJson: number | null}>(query, sequence, ...values, limit)
			.map(({isJson, ...row}) => {
				// The summary or the payload of a failure can quote its error.
				const hide = (value: unknown) => (typeof value === 'string' ? this.hide(value) : value);
				const payload: unknown = isJson
					? JSON.parse(String(row.payload), (_, value) => hide(value))
					: hide(row.payload);
				return {...row, summary: hide(row.summary) as SignalEvent['summary'], payload};
			});
	}
}
