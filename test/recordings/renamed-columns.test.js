import {copyFileSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import {expect, test} from 'vitest';
import {askNow} from '../../source/questions/index.js';
import {readState} from '../../source/store/read-once.js';
import {attempt, Failure} from '../../source/util/failure.js';
import {copyOf} from '../support/folders.js';
import {recordingsDir} from '../support/recordings.js';
import {readerOptions} from '../support/state.js';

const now = Date.UTC(2027, 0, 1);
const questions = {
	sessions: {filter: ''},
	storedEvents: {},
	watches: {},
	runs: {filter: ''},
	messagesSince: {filter: ''},
};

/** Which answers may fail with each table. Any other must be what it was. */
const needing = {
	task_runs: ['runs'],
	cron_jobs: ['runs'],
	channel_ingress_events: ['messagesSince'],
	plugin_state_entries: ['messagesSince'],
	channel_pairing_requests: ['messagesSince'],
	channel_pairing_allow_entries: ['messagesSince'],
	delivery_queue_entries: ['messagesSince'],
	current_conversation_bindings: ['messagesSince'],
	audit_events: ['messagesSince'],
	session_watch_cursors: ['watches'],
	session_state_events: ['storedEvents'],
	session_state_heads: [],
};

function answersOn(dir) {
	const reader = readState(readerOptions(dir));
	const ask = askNow({snapshot: reader.snapshot().with({now}), mode: {}});
	const answers = Object.fromEntries(
		Object.entries(questions).map(([name, params]) => [name, attempt(() => ask(name, params))]),
	);
	const {problems} = reader.snapshot();
	reader.close();
	return {...answers, sessions: answers.sessions.rows.map(({session}) => session), problems};
}

test.each(Object.entries(needing))(
	'whichever column of %s is renamed, only %j may fail, and nothing changes in silence',
	(table, mayFail) => {
		const dir = copyOf(path.join(recordingsDir(), '2026.9.6', 'state'));
		const file = path.join(dir, 'state', 'openclaw.sqlite');
		copyFileSync(file, `${file}.whole`);
		const whole = answersOn(dir);
		const change = use => {
			const database = new Database(file);
			const result = use(database);
			database.close();
			return result;
		};
		for (const {name: column} of change(database => database.pragma(`table_info(${table})`))) {
			copyFileSync(`${file}.whole`, file);
			change(database => database.exec(`ALTER TABLE ${table} RENAME "${column}" TO renamed`));
			for (const [name, answer] of Object.entries(answersOn(dir))) {
				// An upgraded database lacks this column until its first cursor is written.
				const isExcused = column === 'watcher_store_path' || (answer instanceof Failure && mayFail.includes(name));
				if (!isExcused) expect(answer, `${name} without ${column}`).toEqual(whole[name]);
			}
		}
	},
);
