import {appendFileSync} from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {minute} from '../../source/util/units.js';
import {open} from '../support/program.js';
import {Screen} from '../support/screen.js';
import {event} from '../support/signals.js';
import {setField} from '../support/stand-in.js';
import {jsonState, many, now, State} from '../support/state.js';

const main = 'agent:main:main';
const peer = index => `agent:main:irc:direct:p${index}`;
const line = (content, timestamp) =>
	`${JSON.stringify({type: 'message', timestamp, message: {role: 'user', content, __openclaw: {senderId: content}}})}\n`;

test('a change that gives no sign reaches a running screen by itself', async () => {
	const rows = many(120, index => [peer(index), {updatedAt: now - index * minute, model: 'aaa'}]);
	const state = new State({sessions: rows});
	const terminal = await open(['--state-dir', state.dir], {rows: 50});
	terminal.press('/p119');
	await terminal.until('main on aaa');
	state.sql(setField('model', "'bbb'", peer(119)));
	await terminal.until('main on bbb', 50_000);
});

test('a 2026.7 timeline follows its transcript', async () => {
	const dir = jsonState(
		{[main]: {sessionId: 'a', updatedAt: now}},
		{'agents/main/sessions/a.jsonl': line('first', now)},
	);
	const terminal = await open(['--state-dir', dir]);
	terminal.press('enter');
	await terminal.selects('first');
	appendFileSync(`${dir}/agents/main/sessions/a.jsonl`, line('second', now + 1));
	await terminal.selects('second');
});

test.each(['sqlite', 'json'])('pause keeps new rows out of a timeline, even one opened later: %s', async format => {
	const state = format === 'sqlite' ? new State().message(main, 'irc', 'direct:first') : undefined;
	const dir =
		state?.dir ??
		jsonState({[main]: {sessionId: 'a', updatedAt: now}}, {'agents/main/sessions/a.jsonl': line('first', now)});
	const screen = await Screen.open(['--state-dir', dir]);
	onTestFinished(screen.close);
	await screen.until(/^(?![^]*checking)/);
	await screen.type(' ');
	if (state) state.message(main, 'irc', 'direct:second', {at: now + 1}).signal(event(main, 'compacted'));
	else appendFileSync(`${dir}/agents/main/sessions/a.jsonl`, line('second', now + 1));
	for (const keys of ['\r', 'k', 'G', '1\r']) {
		await screen.type(keys);
		expect(screen.text).toMatch(/Timeline[^]*first/);
		expect(screen.text).not.toMatch(/second|compacted/);
	}
	await screen.type(' ');
	await screen.until(/second/);
});
