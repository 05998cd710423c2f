import {cpSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {recordingsDir} from '../support/recordings.js';
import {agentPath, change} from './stores.js';

export const jsonPath = stateDir => path.join(stateDir, 'agents/main/sessions/sessions.json');

/** The 2026.7 recording, with one of its real entries repeated until the store has this many megabytes. */
export function makeJsonStore(stateDir, megabytes) {
	cpSync(path.join(recordingsDir(), '2026.7.35/state'), stateDir, {recursive: true});
	const store = JSON.parse(readFileSync(jsonPath(stateDir), 'utf8'));
	const key = 'agent:main:telegram:direct:410000101';
	const model = JSON.stringify({[key]: store[key]}, undefined, 2);
	for (let index = 0; index < (megabytes * 2 ** 20) / model.length; index++) {
		const copy = JSON.parse(model.replaceAll('410000101', String(500_000_000 + index)));
		const sessionId = `${String(index).padStart(8, '0')}${store[key].sessionId.slice(8)}`;
		for (const [name, entry] of Object.entries(copy))
			store[name] = {...entry, sessionId, updatedAt: entry.updatedAt - index};
	}
	writeFileSync(jsonPath(stateDir), JSON.stringify(store, undefined, 2));
	return stateDir;
}

/** A copy of a store without its chats, for `addChats` and `addSenders` to fill. */
function withoutChats(source, stateDir, config) {
	cpSync(source, stateDir, {recursive: true});
	writeFileSync(path.join(stateDir, 'openclaw.json'), JSON.stringify(config));
	change(agentPath(stateDir), database =>
		database.exec(
			`DELETE FROM session_conversations; DELETE FROM session_nodes WHERE session_key != 'agent:main:main'`,
		),
	);
	return stateDir;
}

function chatWriter(database) {
	const run = (sql, ...values) => database.prepare(sql).run(...values);
	return {
		session(key, sessionId, at) {
			const entry = JSON.stringify({sessionId, updatedAt: at, sessionStartedAt: at});
			run(
				'INSERT INTO session_nodes (session_key, current_session_id, entry_json, updated_at) VALUES (?, ?, ?, ?)',
				...[key, sessionId, entry, at],
			);
			run(
				'INSERT INTO session_windows (session_id, session_key, created_at, updated_at) VALUES (?, ?, ?, ?)',
				...[sessionId, key, at, at],
			);
		},
		chat(key, sessionId, {channel, kind, id}, at) {
			const ref = `bench ${channel} ${id}`;
			run(
				`INSERT INTO conversations (conversation_id, channel, account_id, kind, peer_id, delivery_target, created_at, updated_at)
				VALUES (?, ?, 'default', ?, ?, ?, ?, ?)`,
				...[ref, channel, kind, id, `${kind === 'direct' ? channel : kind}:${id}`, at, at],
			);
			const context = JSON.stringify({context: {peerId: id}});
			run(`INSERT INTO session_conversations VALUES (?, ?, 'participant', ?, ?, ?)`, sessionId, ref, context, at, at);
			const namespace = JSON.stringify({type: 'observation', pluginId: channel, accountId: 'default'});
			if (kind === 'direct')
				run('INSERT INTO session_participants VALUES (?, ?, ?, 1, ?, ?)', key, namespace, id, at, at);
		},
	};
}

const main = 'agent:main:main';
const sender = index => ({channel: 'telegram', kind: 'direct', id: String(600_000_000 + index)});

/** One main session that this many people have written into. */
export function makeCrowdedMain(source, stateDir, senders) {
	change(agentPath(withoutChats(source, stateDir, {})), database => {
		const sessionId = database.prepare('SELECT current_session_id FROM session_nodes').pluck().get();
		const writer = chatWriter(database);
		for (let index = 0; index < senders; index++) writer.chat(main, sessionId, sender(index), Date.now() - index);
		for (let index = 0; index < 3; index++) writer.session(`agent:main:hook:${index}`, `hook ${index}`, 1000);
	});
	return stateDir;
}

export const cronKey = 'agent:main:cron:bench';

/** A store with one more session, of a cron job that has left a short transcript for each of this many runs. */
export function makeCronHistory(source, stateDir, runs) {
	cpSync(source, stateDir, {recursive: true});
	change(agentPath(stateDir), database => {
		chatWriter(database).session(cronKey, 'run 0', Date.now());
		const turn = JSON.stringify({type: 'message', message: {role: 'assistant', content: 'Done.', usage: {input: 9}}});
		database.exec(`WITH RECURSIVE run (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM run WHERE n < ${runs})
			INSERT INTO session_windows (session_id, session_key, created_at, updated_at) SELECT 'run ' || n, '${cronKey}', n, n FROM run;
			INSERT INTO transcript_events (session_id, seq, event_json, created_at)
				SELECT session_id, 0, '${turn}', created_at FROM session_windows WHERE session_key = '${cronKey}';
			UPDATE transcript_events SET event_json = '{"type":"session"}' WHERE session_id = 'run 0'`);
	});
	return stateDir;
}

/** The 2026.9.6 recording with this many more agents, each with an empty database. */
export function makeAgents(stateDir, agents) {
	cpSync(path.join(recordingsDir(), '2026.9.6/state'), stateDir, {recursive: true});
	const folderOf = index => path.join(stateDir, 'agents', `agent${index}`);
	cpSync(path.dirname(agentPath(stateDir)), path.join(folderOf(0), 'agent'), {recursive: true});
	change(path.join(folderOf(0), 'agent', path.basename(agentPath(stateDir))), database =>
		database.exec('DELETE FROM session_nodes'),
	);
	mkdirSync(path.join(folderOf(0), 'sessions'));
	for (let index = 1; index < agents; index++) cpSync(folderOf(0), folderOf(index), {recursive: true});
	return stateDir;
}

/** Discord channels whose guild was not stored, DMs with a session each, and a config that binds guilds and links people. */
export function makeBound(source, stateDir, {channels, people = 0, bindings, links = 0}) {
	const many = (count, make) => Array.from({length: count}, (_, index) => make(index));
	const agents = ['main', ...many(20, index => `agent${index}`)];
	const config = {
		agents: {ownership: 'explicit', entries: Object.fromEntries(agents.map(id => [id, {}]))},
		session: {
			dmScope: 'per-channel-peer',
			identityLinks: Object.fromEntries(many(links, index => [`person${index}`, [`telegram:${sender(index).id}`]])),
		},
		bindings: [
			...many(bindings, index => ({
				agentId: agents[index % agents.length],
				match: {channel: 'discord', guildId: String(9000 + index)},
			})),
			...['discord', 'telegram'].map(channel => ({agentId: 'main', match: {channel, accountId: '*'}})),
		],
	};
	const chats = [
		...many(channels, index => ({channel: 'discord', kind: 'channel', id: String(700_000 + index)})),
		...many(people, sender),
	];
	change(agentPath(withoutChats(source, stateDir, config)), database => {
		const writer = chatWriter(database);
		for (const chat of chats) {
			const key = `agent:main:${chat.channel}:${chat.kind}:${chat.id}`;
			writer.session(key, key, Date.now());
			writer.chat(key, key, chat, Date.now());
		}
	});
	return stateDir;
}
