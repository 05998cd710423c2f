import {copyFileSync, chmodSync, mkdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import {scratch, writeFiles} from './folders.js';
import {ask} from './program.js';
import {recordingsDir} from './recordings.js';

const sharedFile = 'state/openclaw.sqlite';
const agentFile = agentId => `agents/${agentId}/agent/openclaw-agent.sqlite`;
const emptied = {
	shared: /^(session_|subagent_|task_|cron_|audit_|agent_databases|channel_|worker_)/,
	agent: /^(session_|conversation|transcript_|trajectory_)/,
};

function using(file, use) {
	const database = new Database(file);
	database.pragma('foreign_keys = OFF');
	database.pragma('synchronous = OFF');
	use(database);
	database.close();
}

/** A recording's database, with its schema and without its rows. */
function blankCopy(source, target, tables) {
	mkdirSync(path.dirname(target), {recursive: true});
	copyFileSync(source, target);
	chmodSync(target, 0o600);
	using(target, database => {
		const names = database.prepare(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
		for (const name of names.filter(table => tables.test(table) && !/_fts|session_key_contract/.test(table)))
			database.exec(`DELETE FROM "${name}"`);
		database.exec('VACUUM');
	});
}

const nodeOf = (key, entry) => ({
	session_key: key,
	current_session_id: entry.sessionId,
	entry_json: JSON.stringify(entry),
	updated_at: entry.updatedAt,
	status: entry.status ?? null,
	label: entry.label ?? null,
	pinned_at: entry.pinnedAt ?? null,
	archived_at: entry.archivedAt ?? null,
	last_interaction_at: entry.lastInteractionAt ?? null,
});

function storesOf({entries}, isJson) {
	const stores = {main: {}};
	for (const [key, entry] of Object.entries(entries)) {
		const store = (stores[key.split(':')[1]] ??= {});
		if (isJson) store[key] = entry;
		else (store.session_nodes ??= []).push(nodeOf(key, entry));
	}
	return stores;
}

function fill(database, agentId, tables) {
	database.prepare('UPDATE schema_meta SET agent_id = ?').run(agentId);
	for (const [table, rows] of Object.entries(tables)) {
		for (const row of rows) {
			const columns = Object.keys(row);
			database.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(name => `:${name}`)})`).run(row);
		}
	}
	database.exec('UPDATE session_nodes SET entry_valid = 1');
}

function leaseFor({now}) {
	const at = Math.max(Date.now(), now);
	const owner = JSON.stringify({owner: {pid: 4242, host: 'another-host', startedAt: 1}, port: 18_789});
	const sql = `INSERT INTO state_leases VALUES ('gateway-owner', 'global', 'x', ?, ?, ?, ?, ?)`;
	return ['shared', sql, [at + 300_000, at, owner, at, at]];
}

/** Builds a described install as a state directory, in the real schema of its release. */
export function buildInstall(install) {
	const dir = scratch({'openclaw.json': install.config, ...install.files});
	if (!install.entries && !install.stores) return dir;
	const recording = path.join(recordingsDir(), install.release, 'state');
	const isJson = install.release.startsWith('2026.7.');
	blankCopy(path.join(recording, sharedFile), path.join(dir, sharedFile), emptied.shared);
	for (const [agentId, store] of Object.entries(install.stores ?? storesOf(install, isJson))) {
		if (isJson) {
			writeFiles(dir, {[`agents/${agentId}/sessions/sessions.json`]: store});
			continue;
		}
		blankCopy(path.join(recording, agentFile('main')), path.join(dir, agentFile(agentId)), emptied.agent);
		using(path.join(dir, agentFile(agentId)), database => fill(database, agentId, store));
	}
	for (const [name, sql, values] of [...(install.sql ?? []), ...(install.gatewayUp ? [leaseFor(install)] : [])])
		using(path.join(dir, name === 'shared' ? sharedFile : agentFile(name)), database =>
			database.prepare(sql).run(values),
		);
	return dir;
}

/** Builds one of `test/cases`, and gives a way to ask it a command as of its own time and release. */
export function openCase(name) {
	const install = JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), 'utf8'));
	const dir = buildInstall(install);
	const asOf = [
		...(install.now ? ['--now', String(install.now)] : []),
		...(install.entries ? [] : ['--release', install.release]),
	];
	const answer = (...words) => ask(dir, [...words, ...asOf]);
	return {...install, dir, answer, findings: () => answer('check').json.findings};
}
