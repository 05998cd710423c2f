import {readFileSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import {describe, expect, test} from 'vitest';
import {copyOf, hashes, writeFiles} from '../support/folders.js';
import {ask} from '../support/program.js';
import {recordingsDir} from '../support/recordings.js';
import {jsonLines} from '../support/vectors.js';

const answersOf = (recording, name) =>
	jsonLines(readFileSync(path.join(recordingsDir(), recording, 'answers', name), 'utf8'));
const copy = recording => copyOf(path.join(recordingsDir(), recording, 'state'));
const messagesIn = dir => ask(dir, ['messages']).json.messages;

describe('the recording of messages', () => {
	const recording = 'messages-2026.9.6';
	const truth = answersOf(recording, 'journeys.jsonl');
	const nameOf = ({accountId, eventId}) => `${accountId} ${Number(eventId)}`;
	const trueFates = new Map(truth.map(({account, updateId, fate}) => [`${account} ${updateId}`, fate]));

	test('every fate and session key is the true one, and no file changes', () => {
		const dir = copy(recording);
		const before = hashes(dir);
		expect(messagesIn(dir).map(message => [nameOf(message), message.fate, message.sessionKey])).toEqual(
			truth.map(({account, updateId, fate, sessionKey}) => [`${account} ${updateId}`, fate, sessionKey]),
		);
		expect(hashes(dir)).toEqual(before);
	});

	test('a sender who is named is the true one', () => {
		const named = messagesIn(copy(recording)).map(({senderId}, index) => [senderId, truth[index].senderId]);
		expect(named.filter(([found]) => found).length).toBeGreaterThan(45);
		expect(named.filter(([found, real]) => found && found !== real)).toEqual([]);
	});

	function dropCache(dir) {
		const database = new Database(path.join(dir, 'state', 'openclaw.sqlite'));
		database.exec(`DELETE FROM plugin_state_entries WHERE plugin_id = 'telegram'`);
		database.close();
	}

	test.each([
		['a config that can be read', dir => writeFiles(dir, {'openclaw.json': '{', 'openclaw.json.last-good': '{'}), 41],
		['Telegram’s cache', dropCache, 45],
	])('without %s some are unknown, and none is wrong', (_, damage, leastKnown) => {
		const dir = copy(recording);
		damage(dir);
		const known = messagesIn(dir).filter(({fate}) => fate !== 'unknown');
		expect(known.length).toBeGreaterThanOrEqual(leastKnown);
		expect(known.filter(message => message.fate !== trueFates.get(nameOf(message)))).toEqual([]);
	});
});

test.each(['2026.7.35', '2026.8.1', '2026.9.6'])('on %s every Telegram turn is found in its own session', release => {
	const sent = answersOf(release, 'traffic.jsonl').filter(({channel}) => channel === 'telegram');
	const messages = messagesIn(copy(release)).filter(({channel}) => channel === 'telegram');
	// Older releases keep no trace of a command.
	const commandFate = release === '2026.9.6' ? 'command' : 'unknown';
	expect(messages.map(({peer, fate, sessionKey}) => [peer.id, fate, sessionKey])).toEqual(
		sent.map(({peerId, text, sessionKey}) =>
			text.startsWith('/')
				? [peerId, commandFate, commandFate === 'command' ? sessionKey : null]
				: [peerId, 'answered', sessionKey],
		),
	);
});
