import {randomUUID} from 'node:crypto';
import {utimesSync} from 'node:fs';
import path from 'node:path';
import {onTestFinished} from 'vitest';
import {locate} from '../../source/config/files/locate.js';
import {StateWriter} from '../../source/demo/writer.js';
import {rulesFor} from '../../source/model/releases.js';
import {emptySignals} from '../../source/model/signals/machine.js';
import {readState} from '../../source/store/read-once.js';
import {connect} from '../../source/store/sqlite/driver.js';
import {finish} from '../../source/util/task.js';
import {scratch} from './folders.js';

export const now = Date.now();

export const agentOf = key => (key.startsWith('agent:') ? key.split(':')[1] : 'main');

export const readerOptions = (stateDir, options) => ({
	location: locate({stateDir}, {HOME: '/nonexistent'}),
	env: {},
	zone: 'UTC',
	...options,
});

/** A reader that has read everything, open until the test ends. */
export function openReader(stateDir, options, patience = 10) {
	const reader = readState(readerOptions(stateDir, options), patience);
	onTestFinished(() => reader.close());
	return reader;
}

export const read = (stateDir, options) => openReader(stateDir, options).snapshot();

export function reread(reader) {
	reader.poll();
	finish(reader.rescan());
	return reader.snapshot();
}

/** A SQLite state directory that a test writes as a gateway would. */
export class State {
	#entries = new Map();
	#signals = emptySignals;

	constructor({config = {}, release = '2026.9.6', sessions = {}} = {}) {
		this.dir = scratch();
		this.rules = rulesFor(release);
		this.writer = new StateWriter(this.dir, release);
		onTestFinished(() => this.writer.close());
		this.configure(config);
		this.put(sessions);
	}

	get sharedPath() {
		return path.join(this.dir, 'state', 'openclaw.sqlite');
	}

	get mainPath() {
		return this.writer.agentPath('main');
	}

	configure(config) {
		this.writer.writeFile('openclaw.json', config);
		return this;
	}

	/** Creates rows, or changes fields of those that exist. */
	put(sessions) {
		for (const [key, fields] of Object.entries(sessions)) this.#put(key, fields);
		return this.#commit();
	}

	entry(key) {
		return this.#entries.get(key);
	}

	remove(key) {
		this.writer.deleteSession(agentOf(key), key);
		return this.#commit();
	}

	/** Records that a chat's message landed in a session. `peer` is `KIND:ID`. */
	message(key, channel, peerText, {at = now, accountId = 'default', text = 'hello', name, sender, ...facts} = {}) {
		const [, kind, id] = /^(\w+):(.*)$/s.exec(peerText);
		const to = `${channel}:${id}`;
		const delivery = {
			kind: 'external',
			context: {channel, accountId, to},
			origin: {provider: channel, from: to, chatType: kind, label: name},
		};
		const entry = this.#put(key, {updatedAt: at, lastInteractionAt: at, chatType: kind, delivery});
		this.writer.recordSender(agentOf(key), key, entry, {channel, accountId, peer: {kind, id}, ...facts}, sender ?? id);
		const __openclaw = {senderId: sender ?? id, senderName: name, transport: {channel}};
		return this.record(key, {type: 'message', message: {role: 'user', content: text, __openclaw}}, at);
	}

	/** Records that the agent wrote to a person or a room, which leaves a conversation row and no sign of a writer. */
	sendTo(key, channel, peerText, at = now) {
		const [, kind, id] = /^(\w+):(.*)$/s.exec(peerText);
		const origin = {provider: channel, from: id, chatType: kind};
		const delivery = {kind: 'external', context: {channel, accountId: 'default', to: id}, origin};
		const {sessionId} = this.#put(key, {updatedAt: at, chatType: kind, delivery});
		return this.#commit().sql(
			`INSERT INTO conversations VALUES ('sent ${id}', '${channel}', 'default', '${kind}', '${id}', '${id}');
			INSERT INTO session_conversations VALUES ('${sessionId}', 'sent ${id}', NULL, ${at})`,
			this.writer.agentPath(agentOf(key)),
		);
	}

	/** Adds a binding of the kind that a command makes at run time. */
	bind(channel, conversationId, targetKey, {at = now - 3_600_000, expiresAt = null, metadata = {}} = {}) {
		return this.sql(
			`CREATE TABLE IF NOT EXISTS current_conversation_bindings (channel, account_id, conversation_id,
				parent_conversation_id, target_session_key, status, bound_at, expires_at, metadata_json);
			INSERT INTO current_conversation_bindings VALUES ('${channel}', 'default', '${conversationId}', NULL,
				'${targetKey}', 'active', ${at}, ${expiresAt}, '${JSON.stringify(metadata)}')`,
			this.sharedPath,
		);
	}

	/** Backdates the config's last edit. */
	configuredAt(at) {
		utimesSync(path.join(this.dir, 'openclaw.json'), at / 1000, at / 1000);
		return this;
	}

	record(key, event, at = now) {
		this.writer.appendTranscript(agentOf(key), this.#entries.get(key).sessionId, at, event);
		return this.#commit();
	}

	/** Records an answer of the model, with what it used. */
	reply(key, text, {at = now, tokens = 0, cost = 0} = {}) {
		const usage = {input: tokens, output: 0, cost: {total: cost}};
		return this.record(key, {type: 'message', message: {role: 'assistant', content: text, usage}}, at);
	}

	/** Builds the gateway's full-text index of the main agent's turns so far. */
	index() {
		return this.sql(`CREATE VIRTUAL TABLE session_transcript_fts USING fts5(text, session_id UNINDEXED, role UNINDEXED,
				timestamp UNINDEXED, message_id UNINDEXED, tokenize = 'unicode61 remove_diacritics 2');
			INSERT INTO session_transcript_fts SELECT event_json ->> '$.message.content', session_id, event_json ->> '$.message.role',
				created_at, 'e' || seq FROM transcript_events WHERE event_json ->> '$.message.role' IN ('user', 'assistant');
			CREATE TABLE transcript_event_identities AS SELECT session_id, 'e' || seq AS event_id, seq FROM transcript_events;
			CREATE TABLE session_transcript_index_state AS
				SELECT session_id, max(seq) AS indexed_seq, 0 AS needs_rebuild FROM transcript_events GROUP BY 1`);
	}

	/** Adds a row to a table of the shared database. */
	row(table, row) {
		this.writer.putShared(table, row);
		return this.#commit();
	}

	/** Applies operations of the signal machine, each given the state and its surroundings. */
	signal(...operations) {
		const around = {
			rules: this.rules,
			now: this.signalTime ?? now,
			storeOf: watcher => this.writer.agentPath(agentOf(watcher)),
		};
		for (const operation of operations) this.#signals = operation(this.#signals, around);
		this.writer.putSignals(this.#signals);
		return this.#commit();
	}

	/** Makes this test's process the directory's running gateway. */
	lock(fields) {
		const lock = {
			pid: process.pid,
			port: 18_789,
			stateDir: this.dir,
			configPath: path.join(this.dir, 'openclaw.json'),
			...fields,
		};
		this.writer.writeFile('tmp/openclaw-0/gateway.state.lock', lock);
		return this;
	}

	sql(statements, file = this.mainPath) {
		const connection = connect(file);
		connection.exec(statements);
		connection.close();
		return this;
	}

	/** Counts the rows of a table, or of anything else that can follow `FROM`. */
	count(rows, file = this.mainPath) {
		const connection = connect(file);
		const count = connection.prepare(`SELECT count(*) FROM ${rows}`).pluck().get();
		connection.close();
		return count;
	}

	/** Closes the databases, as a clean stop does. */
	stop() {
		this.writer.close();
		return this;
	}

	read(options) {
		return read(this.dir, options);
	}

	#put(key, fields) {
		const updatedAt = fields.updatedAt ?? now;
		const entry = {
			sessionId: randomUUID(),
			sessionStartedAt: updatedAt,
			updatedAt,
			...this.#entries.get(key),
			...fields,
		};
		this.#entries.set(key, entry);
		this.writer.putSession(agentOf(key), key, entry);
		return entry;
	}

	#commit() {
		this.writer.commit();
		return this;
	}
}

/** A 2026.7 state directory. */
export const jsonState = (sessions, files = {}) =>
	scratch({
		'openclaw.json': {meta: {lastTouchedVersion: '2026.7.35'}},
		'agents/main/sessions/sessions.json': sessions,
		...files,
	});

/** Many rows, from `rowFor(index)`, which gives a key and its fields. */
export const many = (size, rowFor) => Object.fromEntries(Array.from({length: size}, (_, index) => rowFor(index)));
