import {readFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {copyOf, hashes} from '../support/folders.js';
import {ask, open, run} from '../support/program.js';
import {recordingsDir} from '../support/recordings.js';
import {jsonLines} from '../support/vectors.js';

describe.each(['2026.7.35', '2026.8.1', '2026.9.6'])('the recording of %s', release => {
	const folder = path.join(recordingsDir(), release);
	const answer = name => readFileSync(path.join(folder, 'answers', name), 'utf8');
	const meta = JSON.parse(answer('meta.json'));
	const traffic = jsonLines(answer('traffic.jsonl'));
	const fromChannels = traffic.filter(line => ['telegram', 'irc'].includes(line.channel));
	const copy = () => copyOf(path.join(folder, 'state'));
	const asked = (args, now = meta.recordedAt) => ask(copy(), [...args, '--now', String(now)]).json;

	test('sessions has the keys, ids, kinds and timestamps that OpenClaw listed, and no file changes', () => {
		const dir = copy();
		const before = hashes(dir);
		const {status, json} = ask(dir, ['sessions']);
		const fields = ['agentId', 'key', 'kind', 'sessionId', 'sessionStartedAt', 'lastInteractionAt', 'updatedAt'];
		const rows = sessions => sessions.map(session => fields.map(field => session[field] ?? null));
		expect([status, json.release]).toEqual([0, release]);
		expect(rows(json.sessions)).toEqual(rows(JSON.parse(answer('sessions.json')).sessions));
		for (const command of ['check', 'cleanup', 'simulate', 'events', 'report'])
			expect(ask(dir, [command]).status).toBeLessThan(2);
		expect(hashes(dir)).toEqual(before);
	});

	test.each(['per-channel-peer', 'main'])('simulate finds every conversation, and the key it had under %s', scope => {
		const {conversations} = asked(['simulate', '--dm-scope', scope]);
		const nameOf = line =>
			`${line.channel} ${line.account} ${line.peerKind} ${line.peerId}${line.threadId ? `:topic:${line.threadId}` : ''}`;
		const found = new Map(
			conversations.map(item => [`${item.channel} ${item.accountId} ${item.peer.kind} ${item.peer.id}`, item]),
		);
		expect([...found.keys()].sort()).toEqual([...new Set(fromChannels.map(nameOf))].sort());
		for (const line of fromChannels) {
			expect(found.get(nameOf(line)).storedIn).toContain(line.sessionKey);
			if (line.dmScope === scope) expect(found.get(nameOf(line)).proposed).toBe(line.sessionKey);
		}
	});

	test.each(meta.answers.filter(({file}) => /^cleanup.*\.txt$/.test(file)))(
		'cleanup agrees with $file, row by row',
		({file, command, startedAt, sessionMaintenanceOverride = {}}) => {
			const settings = Object.entries(sessionMaintenanceOverride).flatMap(([name, value]) => [
				'--set',
				`session.maintenance.${name}=${value}`,
			]);
			const {stores} = asked(
				['cleanup', ...settings, ...(command.includes('--fix-dm-scope') ? ['--fix-dm-scope'] : [])],
				startedAt,
			);
			const ids = new Map(asked(['sessions']).sessions.map(session => [session.key, session.sessionId]));
			// The table wraps its cells and shortens its keys, so a row is known by the end of its key and by its id.
			const table = answer(file)
				.split(/\n(?=(?:│ )?(?:keep|prune-|archive-|cap-|retire-))/)
				.slice(1)
				.map(row => row.replaceAll(/[│\s]/g, ''));
			const actionOf = row => (row.startsWith('keep') ? 'keep' : row.startsWith('archive') ? 'archive' : 'delete');
			const rows = stores.flatMap(store => store.rows);
			expect(rows).toHaveLength(table.length);
			for (const {key, action} of rows) {
				expect(
					table
						.filter(row => row.includes(`id:${ids.get(key)}`) && row.slice(0, 60).includes(key.slice(-6)))
						.map(actionOf),
					key,
				).toEqual([action]);
			}
		},
	);

	test.runIf(release !== '2026.7.35')('changes equals what session_status answered', () => {
		for (const {sessionKey, changesSince, result} of JSON.parse(answer('session-status-changes.json'))) {
			const {stateVersion, stateChanges} = JSON.parse(/Session state changes:\s*```json([^`]*)```/.exec(result)[1]);
			const {events, ...rest} = asked(['changes', sessionKey, '--since', String(changesSince)]);
			expect(events).toEqual(stateChanges.events);
			expect({...rest, events}).toMatchObject({stateVersion, ...stateChanges});
		}
	});

	test('the timelines show each reset and compaction', () => {
		const wanted = {
			'chat /new': ['reset', 'new'],
			'sessions.reset': ['reset', 'reset'],
			'idle rollover': ['reset', 'idle'],
			'sessions.compact': ['compaction', null],
		};
		const actions = jsonLines(answer('actions.jsonl')).filter(({action}) => wanted[action]);
		expect(actions).toHaveLength(4);
		for (const {action, sessionKey, before, at} of actions) {
			const [kind, reason] = wanted[action];
			const entries = asked(['timeline', sessionKey]).entries.filter(
				entry => entry.kind === kind && entry.at >= before.updatedAt && entry.at <= at,
			);
			expect(entries, action).toMatchObject([{reason: release === '2026.7.35' ? null : reason}]);
		}
	});

	test('a timeline holds every message that a person sent to main, compressed ones too', () => {
		const {entries} = asked(['timeline', 'agent:main:main', '--content']);
		const sent = fromChannels.filter(line => line.sessionKey === 'agent:main:main').map(line => line.text);
		expect(entries.filter(entry => entry.role === 'user').map(entry => entry.text)).toEqual(sent);
	});

	test('dm-shared is critical and counts the right people', () => {
		const [finding] = asked(['check']).findings;
		const people = key => new Set(fromChannels.filter(line => line.sessionKey === key).map(line => line.senderId)).size;
		expect(finding).toMatchObject({
			id: 'dm-shared',
			severity: 'critical',
			keys: ['agent:main:main', 'agent:support:main'],
		});
		expect(finding.evidence).toEqual(finding.keys.map(key => expect.stringContaining(`${key}: ${people(key)} people`)));
	});

	test('the report names nobody', () => {
		const report = run(['report', '--state-dir', copy()]).stdout.toLowerCase();
		const secrets = [
			'support',
			'example-token',
			'operator',
			...fromChannels.flatMap(line => [line.peerId, line.senderName, line.text]),
		];
		expect(
			secrets.filter(
				secret =>
					report.split(/[^\p{L}\d#-]+/u).includes(secret.toLowerCase()) ||
					(secret.length > 3 && report.includes(secret.toLowerCase())),
			),
		).toEqual([]);
	});

	test.each([
		[80, 24],
		[160, 45],
	])('every view opens at %ix%i', async (columns, rows) => {
		const terminal = await open(['--state-dir', copy(), '--now', String(meta.recordedAt)], {columns, rows});
		const views = {
			2: 'Step',
			3: 'Cursors',
			4: 'Trace',
			d: 'Moves',
			5: ' kept, ',
			6: 'people share',
			1: 'sessionStartedAt',
			enter: 'Timeline',
		};
		for (const [key, text] of Object.entries(views)) {
			terminal.press(key === 'enter' ? '1' : '', key);
			await terminal.until(text);
		}
	});
});
