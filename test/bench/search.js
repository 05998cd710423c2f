import {cpSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {recordingsDir} from '../support/recordings.js';
import {inserter} from './arrivals.js';
import {median, openLoaded, p95, repeat, timeKeys, timeToPaint} from './measure.js';
import {agentPath, change} from './stores.js';

const sessions = 1000;
const sentences = ['the ferns need water before the ferry leaves', 'it’s booked for eight', '明日の天気はどうですか'];

/** Each turn has about 300 characters. Only the oldest has the rare words. */
function textOf(serial) {
	const rare = serial === 0 ? ' zeppelin 明日の京都' : '';
	return `${Array.from({length: 9}, (_, index) => `${sentences[(serial + index * index) % 3]} w${(serial * 31 + index) % 50_000}`).join('. ')}${rare}`;
}

/** The recording of messages, with this many more turns in its transcripts and its index. */
export function makeTurns(stateDir, count) {
	cpSync(path.join(recordingsDir(), 'messages-2026.9.6/state'), stateDir, {recursive: true});
	change(agentPath(stateDir), database => {
		const insert = inserter(database);
		const start = Date.now() - count * 20_000;
		for (let index = 0; index < sessions; index++) {
			const [session_key, session_id] = [`agent:main:irc:direct:p${index}`, `bench-${index}`];
			const entry_json = JSON.stringify({sessionId: session_id, updatedAt: start});
			insert('session_nodes', {session_key, current_session_id: session_id, entry_json, updated_at: start});
			insert('session_windows', {session_id, session_key, created_at: start, updated_at: start});
			insert('session_transcript_index_state', {session_id, indexed_seq: count, updated_at: start});
		}
		for (let seq = 0; seq < count; seq++) {
			const [session_id, timestamp, text] = [`bench-${seq % sessions}`, start + seq * 20_000, textOf(seq)];
			const role = Math.floor(seq / sessions) % 2 ? 'assistant' : 'user';
			const event_json = JSON.stringify({type: 'message', timestamp, message: {role, content: text}});
			insert('transcript_events', {session_id, seq, event_json, created_at: timestamp});
			insert('transcript_event_identities', {session_id, event_id: `e${seq}`, seq, created_at: timestamp});
			insert('session_transcript_fts', {text, session_id, message_id: `e${seq}`, role, timestamp});
		}
	});
	return stateDir;
}

const queries = {'a common word': 'ferry', 'a word of the oldest': 'zeppelin', 'CJK of the oldest': '京都'};

/** From pasting the words to the first frame with a hit, and then typing while searches start and are dropped. */
export async function measureSearch(stateDir, command, size) {
	const {terminal} = await openLoaded(['--state-dir', stateDir], command, size);
	await sleep(3000);
	const results = {};
	for (const [what, text] of Object.entries(queries)) {
		const samples = await repeat(5, async () => {
			terminal.press('F');
			await terminal.until('Type the words');
			const elapsed = await timeToPaint(terminal, () => terminal.paste(text), 'irc:direct:p');
			terminal.press('enter');
			await terminal.until(({screen}) => !screen.includes('searching…'));
			// Another search in between, so that the next is not answered from this one.
			terminal.press('F', 'nothingatall', 'enter');
			await terminal.until('No turn has');
			return elapsed;
		});
		results[what] = median(samples);
	}
	terminal.press('F');
	await terminal.until('Type the words');
	const key = p95(
		await timeKeys(terminal, [...'the ferns need water before the ferry leaves 明日の天気はどうですか w123']),
	);
	await terminal.close();
	return {...results, key};
}
