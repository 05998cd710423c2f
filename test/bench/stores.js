import {cpSync, mkdirSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import {unpackLarge} from '../support/recordings.js';

export const agentPath = stateDir => path.join(stateDir, 'agents/main/agent/openclaw-agent.sqlite');
export const sharedPath = stateDir => path.join(stateDir, 'state/openclaw.sqlite');

/** Adds nine altered copies of every row. `changes` gives the SQL for the columns that must differ in copy number `n`. */
function multiply(database, table, changes) {
	const columns = database.pragma(`table_info(${table})`).map(column => column.name);
	database.exec(`INSERT INTO ${table} (${columns}) SELECT ${columns.map(name => changes[name] ?? name)}
		FROM (SELECT key + 1 AS n FROM json_each('[0,0,0,0,0,0,0,0,0]')) CROSS JOIN (SELECT * FROM ${table})`);
}

const tagged = column => `${column} || 'x' || n`;
const later = column => `${column} + n * 100000`;

function multiplyAgent(database) {
	const retag = path => `'$.${path}', ${tagged(`json_extract(entry_json, '$.${path}')`)}`;
	const addresses = ['sessionId', 'delivery.context.to', 'delivery.origin.from', 'delivery.origin.to'];
	multiply(database, 'session_nodes', {
		session_key: tagged('session_key'),
		current_session_id: tagged('current_session_id'),
		entry_json: `json_replace(entry_json, ${addresses.map(retag)})`,
	});
	const ownRoom = `iif(thread_id IS NULL, ${tagged('peer_id')}, peer_id)`;
	multiply(database, 'conversations', {
		conversation_id: tagged('conversation_id'),
		peer_id: ownRoom,
		delivery_target: tagged('delivery_target'),
		thread_id: tagged('thread_id'),
	});
	multiply(database, 'session_windows', {
		session_id: tagged('session_id'),
		session_key: tagged('session_key'),
		primary_conversation_id: tagged('primary_conversation_id'),
	});
	multiply(database, 'session_conversations', {
		session_id: tagged('session_id'),
		conversation_id: tagged('conversation_id'),
	});
}

function multiplyShared(database) {
	multiply(database, 'session_state_events', {
		sequence: later('sequence'),
		session_key: tagged('session_key'),
		dedupe_key: tagged('dedupe_key'),
	});
	multiply(database, 'session_state_heads', {
		session_key: tagged('session_key'),
		last_sequence: later('last_sequence'),
	});
	const positions = Object.fromEntries(
		['last_seen_sequence', 'notified_sequence', 'material_sequence'].map(name => [name, later(name)]),
	);
	multiply(database, 'session_watch_cursors', {target_session_key: tagged('target_session_key'), ...positions});
}

export function change(file, work) {
	const database = new Database(file);
	database.transaction(work)(database);
	database.close();
}

/** The large recording, and a store generated from it with ten times the rows in every table that is read. */
export function makeStores(folder) {
	mkdirSync(folder, {recursive: true});
	const large = unpackLarge(folder);
	const tenfold = path.join(folder, 'tenfold');
	cpSync(large, tenfold, {recursive: true});
	change(agentPath(tenfold), multiplyAgent);
	change(sharedPath(tenfold), multiplyShared);
	return {large, tenfold};
}

/** A function that adds a turn of 2 kB to the newest session's transcript. */
export function appendTurn(database) {
	const value = (sql, ...values) =>
		database
			.prepare(sql)
			.pluck()
			.get(...values);
	const sessionId = value('SELECT current_session_id FROM session_nodes ORDER BY updated_at DESC, session_key');
	const insert = database.prepare(
		'INSERT INTO transcript_events (session_id, seq, event_json, created_at) VALUES (?, ?, ?, ?)',
	);
	let seq = value('SELECT count(*) FROM transcript_events WHERE session_id = ?', sessionId);
	return () => {
		const at = Date.now() + seq;
		const message = {role: 'user', content: 'word '.repeat(400), __openclaw: {senderId: `person${seq}`}};
		const event = {type: 'message', timestamp: at, message};
		insert.run(sessionId, seq++, JSON.stringify(event), at);
	};
}

/** Gives the newest session a transcript of this many megabytes. */
export function addTranscript(stateDir, megabytes) {
	change(agentPath(stateDir), database => {
		const append = appendTurn(database);
		for (let turn = 0; turn < megabytes * 500; turn++) append();
	});
}

/** Writes as a gateway does: one row and one signal for each message. */
export function trafficOn(stateDir) {
	const [agent, shared] = [agentPath(stateDir), sharedPath(stateDir)].map(file => new Database(file));
	const keys = agent.prepare('SELECT session_key FROM session_nodes ORDER BY session_key').pluck().all();
	const touch = agent.prepare(`UPDATE session_nodes SET updated_at = @at, last_interaction_at = @at, label = @label,
		entry_json = json_set(entry_json, '$.updatedAt', @at, '$.lastInteractionAt', @at, '$.label', @label) WHERE session_key = @key`);
	const log =
		shared.prepare(`INSERT INTO session_state_events (session_key, agent_id, kind, actor_type, occurred_at, summary)
		VALUES (@key, 'main', 'human_direct_message', 'human', @at, 'human message via telegram')`);
	for (const database of [agent, shared]) database.pragma('synchronous = OFF');
	let sent = 0;
	return {
		send(label = '', key = keys[(++sent * 7919) % keys.length]) {
			const values = {key, label, at: BigInt(Date.now())};
			log.run(values);
			touch.run(values);
		},
		close: () => [agent, shared].forEach(database => database.close()),
	};
}
