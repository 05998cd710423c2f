import type {HideSecrets} from '../../model/secrets.js';
import type {Head, SignalEvent} from '../../model/signals/events.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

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

const selectHeads = `SELECT session_key AS sessionKey, agent_id AS agentId, last_sequence AS lastSequence,
	pruned_max_sequence AS prunedMaxSequence, updated_at AS updatedAt FROM session_state_heads`;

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
export class SignalLog {
	constructor(
		private readonly database: ReadOnlyDatabase,
		private readonly hide: HideSecrets,
	) {}

	/** Ascending, starting above the sequence. */
	after(sequence: number, limit: number, filter: EventFilter = {}): SignalEvent[] {
		return this.#page('>', 'ASC', sequence, limit, filter);
	}

	/** Descending, starting below the sequence. */
	before(sequence: number, limit: number, filter: EventFilter = {}): SignalEvent[] {
		const {upTo = Number.MAX_SAFE_INTEGER, ...rest} = filter;
		return this.#page('<', 'DESC', Math.min(sequence, upTo + 1), limit, rest);
	}

	latestSequence(): number {
		return Number(this.database.value('SELECT max(sequence) FROM session_state_events'));
	}

	/** The last sequence, up to one that is given, that was logged by a time. */
	sequenceAt(at: number, upTo: number): number {
		const sql =
			'SELECT sequence FROM session_state_events WHERE sequence <= ? AND +occurred_at <= ? ORDER BY sequence DESC LIMIT 1';
		return Number(this.database.value(sql, upTo, at) ?? 0);
	}

	head(key: string, agentId: string): Head | undefined {
		return this.database.all<Head>(`${selectHeads} WHERE session_key = ? AND agent_id = ?`, key, agentId)[0];
	}

	/** One for each agent that has the key, since every agent can have a `global`. */
	headsOf(key: string): Head[] {
		return this.database.all<Head>(`${selectHeads} WHERE session_key = ?`, key);
	}

	/** Every state version of an agent, by key. One query is far quicker than one for each session. */
	stateVersions(agentId: string): Map<string, number> {
		const sql = 'SELECT session_key, last_sequence FROM session_state_heads WHERE agent_id = ?';
		return new Map(this.database.tuples<[string, number]>(sql, agentId));
	}

	/** The highest sequence that pruning has removed, from one session or from any. */
	prunedUpTo(key?: string): number {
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
