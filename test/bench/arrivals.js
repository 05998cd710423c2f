import {cpSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import Database from 'better-sqlite3';
import {recordingsDir} from '../support/recordings.js';
import {megabytes, openLoaded, p95, timeKeys, times, timeToPaint} from './measure.js';
import {agentPath, sharedPath} from './stores.js';

const accounts = Array.from({length: 10}, (_, index) => (index ? `bot${index}` : 'default'));
const [groups, botId, gap] = [40, 7001, 20_000];

export function inserter(database) {
	const statements = new Map();
	return (table, row) => {
		const names = Object.keys(row);
		if (!statements.has(table))
			statements.set(table, database.prepare(`INSERT INTO ${table} (${names}) VALUES (${names.map(() => '?')})`));
		statements.get(table).run(Object.values(row));
	};
}

function chatsIn(insert, start, end) {
	return Array.from({length: groups}, (_, index) => {
		const [id, account] = [String(-1_009_000_000_000 - index), accounts[index % accounts.length]];
		const key = `agent:main:telegram:group:${id}`;
		const [session_id, ref] = [`bench-${index}`, `conv_bench_${index}`];
		const entry_json = JSON.stringify({sessionId: session_id, updatedAt: end, status: 'done', chatType: 'group'});
		const span = {created_at: start, updated_at: end};
		const chat = {channel: 'telegram', account_id: account, kind: 'group', peer_id: id, delivery_target: id};
		insert('session_nodes', {session_key: key, current_session_id: session_id, entry_json, updated_at: end});
		insert('session_windows', {session_id, session_key: key, ...span});
		insert('conversations', {conversation_id: ref, ...chat, ...span});
		insert('session_conversations', {session_id, conversation_id: ref, first_seen_at: start, last_seen_at: end});
		return {id, account, key, session_id, ref};
	});
}

/** Of ten messages, one is a stranger's DM, two do not mention the bot, and seven are answered. */
function writeMessage(toShared, toAgent, {id, account, key, session_id, ref}, serial, at) {
	const kind = Math.floor(serial / groups + serial) % 10;
	toShared('channel_ingress_events', {
		queue_name: JSON.stringify(['telegram', account]),
		event_id: String(serial).padStart(16, '0'),
		channel_id: 'telegram',
		account_id: account,
		status: 'completed',
		lane_key: `telegram:${kind === 0 ? 800_000 + serial : id}`,
		payload_json: 'null',
		received_at: at,
		updated_at: at + 500,
		completed_at: at + 500,
	});
	if (kind === 0) return;

	const text = `message ${serial} `.repeat(8);
	const cache = (messageId, from, created_at, transcriptMessageId) => {
		const sourceMessage = {message_id: messageId, date: Math.floor(created_at / 1000), from, chat: {id}, text};
		toShared('plugin_state_entries', {
			plugin_id: 'telegram',
			namespace: '@retained.telegram.message-cache',
			entry_key: `bench:${account}:${id}:${String(messageId).padStart(10, '0')}`,
			value_json: JSON.stringify({sourceMessage, botUserId: botId, promptContextProjection: {transcriptMessageId}}),
			created_at,
		});
	};
	cache(2 * serial, {id: 41, first_name: 'Ada'}, at + 100);
	if (kind < 3) return;

	const run_id = `run-${serial}`;
	const transport = {channel: 'telegram', conversationRef: ref, messageId: String(2 * serial)};
	const steps = [
		['user', 'started', at + 300, {senderId: '41', transport}],
		['assistant', 'succeeded', at + 3000, {runId: run_id}],
	];
	for (const [index, [role, status, time, __openclaw]] of steps.entries()) {
		const name = `${role}-${serial}`;
		const event = {type: 'message', id: name, timestamp: time, message: {role, content: text, __openclaw}};
		toAgent('transcript_events', {
			session_id,
			seq: 2 * serial + index,
			event_json: JSON.stringify(event),
			created_at: time,
		});
		const source = {event_id: name, source_id: name, source_sequence: 1, actor_type: 'agent', actor_id: 'main'};
		const run = {kind: 'agent_run', action: 'agent.run', status, agent_id: 'main', session_key: key, run_id};
		toShared('audit_events', {...source, ...run, occurred_at: time});
	}
	cache(2 * serial + 1, {id: botId, is_bot: true}, at + 3200, `assistant-${serial}`);
}

/** The recording of messages, with this many more that came to forty groups on ten bots. */
export function makeArrivals(stateDir, count) {
	cpSync(path.join(recordingsDir(), 'messages-2026.9.6/state'), stateDir, {recursive: true});
	const telegram = {groupPolicy: 'open', accounts: Object.fromEntries(accounts.map(id => [id, {}]))};
	const bindings = [{agentId: 'main', match: {channel: 'telegram', accountId: '*'}}];
	writeFileSync(path.join(stateDir, 'openclaw.json'), JSON.stringify({channels: {telegram}, bindings}));
	const databases = [sharedPath, agentPath].map(pathIn => new Database(pathIn(stateDir)).exec('BEGIN'));
	const [toShared, toAgent] = databases.map(inserter);
	const end = Date.now() - 60_000;
	const start = end - count * gap;
	const chats = chatsIn(toAgent, start, end);
	for (let serial = 1; serial <= count; serial++)
		writeMessage(toShared, toAgent, chats[serial % groups], serial, start + serial * gap - gap);
	for (const database of databases) database.exec('COMMIT').close();
	return stateDir;
}

/** Opens the view, steps, pages and jumps back through it, and goes to its start and its end. */
export async function measureArrivals(stateDir, command, size) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command, size);
	await sleep(1000);
	const opens = await timeToPaint(terminal, () => terminal.press('7'), 'recorded since');
	const keys = [...times(200, 'k'), ...times(60, 'pgup'), ...times(40, 'x'), 'g', ...times(100, 'j'), 'G'];
	const key = p95(await timeKeys(terminal, keys));
	const memory = megabytes(terminal.process.pid, 'VmHWM');
	await terminal.close();
	return {opens, key, memory};
}
