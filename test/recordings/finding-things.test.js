import {readFileSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import {describe, expect, test} from 'vitest';
import {openCase} from '../support/cases.js';
import {copyOf} from '../support/folders.js';
import {ask, run} from '../support/program.js';
import {recordingsDir} from '../support/recordings.js';
import {jsonLines} from '../support/vectors.js';

const copy = recording => copyOf(path.join(recordingsDir(), recording, 'state'));

describe.each(['2026.7.35', '2026.8.1', '2026.9.6'])('the recording of %s', release => {
	const traffic = jsonLines(readFileSync(path.join(recordingsDir(), release, 'answers/traffic.jsonl'), 'utf8'));

	test('search finds every chat message in its own session, those before a reset too', () => {
		const dir = copy(release);
		for (const {text, sessionKey} of traffic.filter(
			line => line.channel === 'telegram' && !line.text.startsWith('/'),
		)) {
			const {hits} = ask(dir, ['search', '--', /^\P{ASCII}+$/u.test(text) ? text.slice(1, 4) : text.slice(0, 60)]).json;
			expect(hits, text).toContainEqual(expect.objectContaining({key: sessionKey, role: 'user'}));
		}
	});

	test('runs has the failed child with its error, under its parent, and the job', () => {
		const {runs, jobs} = ask(copy(release), ['runs']).json;
		const child = runs.find(({label}) => label === 'mirror check');
		expect(child).toMatchObject({
			kind: 'child',
			status: 'failed',
			error: expect.stringContaining('LLM request failed'),
		});
		expect(runs.find(({key}) => key === child.parent).label).toContain('Release plan');
		expect(jobs).toContainEqual(expect.objectContaining({name: 'Morning digest', enabled: true, lastStatus: 'ok'}));
	});

	test('a group is found by the name of someone who wrote in it', () => {
		const {sessions} = ask(copy(release), ['sessions', 'from:bram', 'kind:group']).json;
		expect(sessions.map(({name}) => name)).toContain('Allotment forum');
	});
});

describe('the recording of messages', () => {
	test('a session’s cost is the sum over its transcript', () => {
		const dir = copy('messages-2026.9.6');
		const {sessions} = ask(dir, ['sessions', '--agent', 'support', '--sort', 'cost']).json;
		const database = new Database(path.join(dir, 'agents/support/agent/openclaw-agent.sqlite'));
		const sql = `SELECT total(event_json ->> '$.message.usage.cost.total') FROM transcript_events JOIN session_windows USING (session_id) WHERE session_key = ?`;
		for (const {key, usage} of sessions)
			expect(usage.costUsd ?? 0).toBeCloseTo(database.prepare(sql).pluck().get(key), 9);
		database.close();
		expect(sessions[0].usage.costUsd).toBeGreaterThan(0.05);
	});

	test('is:failed has the cron job whose run failed', () => {
		const {sessions} = ask(copy('messages-2026.9.6'), ['sessions', 'is:failed', 'kind:cron']).json;
		expect(sessions.map(({name, key}) => [name, key.includes(':run:')])).toEqual([
			['Nightly report', false],
			['Nightly report', true],
		]);
	});
});

test('cron-windows-outlive-retention', () => {
	const {dir, now, args} = openCase('cron-windows-outlive-retention');
	for (const words of args) {
		const said = run(['--state-dir', dir, '--now', String(now), ...words]).stdout.replaceAll(/\s+/g, ' ');
		expect(said).toMatch(/901 windows, the oldest 35d old.*cron.sessionRetention does not govern windows.*disk budget/);
	}
});
