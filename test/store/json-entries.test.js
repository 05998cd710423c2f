import {renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {toSession} from '../../source/model/session.js';
import {readEntries} from '../../source/store/sessions/json-entries.js';
import {finish} from '../../source/util/task.js';
import {isRecord} from '../../source/util/values.js';
import {scratch} from '../support/folders.js';
import {jsonState, many, now, openReader, reread} from '../support/state.js';

function readText(file, text, known = []) {
	writeFileSync(file, text);
	return finish(readEntries(file, 'main', known));
}

const awkward = fc.string({unit: fc.constantFrom(...'a"\\,{}[]: \n家🌿')});
const entry = fc.oneof(fc.record({label: awkward, rest: fc.jsonValue()}), fc.jsonValue());
const storeText = fc
	.tuple(fc.dictionary(awkward, entry, {maxKeys: 5}), fc.constantFrom(0, 2, '\t'))
	.map(([store, indent]) => JSON.stringify(store, undefined, indent));

const sessionsIn = store =>
	Object.entries(store).map(([key, value]) => [key, isRecord(value) ? toSession('main', key, value) : undefined]);

test('a store read by pieces is the store read whole, however it is laid out and whatever was read before', () => {
	const file = path.join(scratch(), 'sessions.json');
	fc.assert(
		fc.property(storeText, storeText, fc.constantFrom('', '\uFEFF', ' \r\n'), (earlier, text, start) => {
			const entries = readText(file, `${start}${text.replaceAll('\n', '\r\n')}\n`, readText(file, earlier));
			expect(entries.map(({key, session}) => [key, session])).toEqual(sessionsIn(JSON.parse(text)));
		}),
	);
});

test('a damaged store is refused exactly when a whole parse refuses it', () => {
	const file = path.join(scratch(), 'sessions.json');
	const succeeds = read => {
		try {
			return Boolean(read());
		} catch {
			return false;
		}
	};
	fc.assert(
		fc.property(storeText, fc.nat(), fc.nat(3), fc.constantFrom('', ...'",{}[]\\x \0'), (text, place, cut, extra) => {
			const at = place % (text.length + 1);
			const damaged = (text.slice(0, at) + extra + text.slice(at + cut)).toWellFormed();
			const known = readText(file, text);
			expect(succeeds(() => readText(file, damaged, known))).toBe(succeeds(() => isRecord(JSON.parse(damaged))));
		}),
		{numRuns: 1500},
	);
});

test('a large store is read behind the poll, follows its changes, and stays broken until it is mended', () => {
	const key = index => `agent:main:irc:direct:p${index}`;
	const rows = many(600, index => [key(index), {sessionId: `s${index}`, updatedAt: now, prompt: '"家\\'.repeat(1000)}]);
	const dir = jsonState(rows);
	const file = path.join(dir, 'agents/main/sessions/sessions.json');
	const replace = text => (writeFileSync(`${file}.tmp`, text), renameSync(`${file}.tmp`, file));
	const reader = openReader(dir);
	const rowOf = index => reader.snapshot().stores[0].get(key(index));
	const untouched = rowOf(599);
	expect(reader.snapshot().sessions).toHaveLength(600);

	const changed = JSON.stringify({...rows, [key(0)]: undefined, [key(300)]: {...rows[key(300)], label: 'new'}});
	replace(changed);
	reader.poll();
	expect([rowOf(300).label, reader.needsRescan]).toEqual([undefined, true]);
	expect(reread(reader).sessions).toHaveLength(599);
	expect(rowOf(300).label).toBe('new');
	expect(rowOf(599)).toBe(untouched);

	replace(changed.slice(0, -9));
	expect(reread(reader).problems).toHaveLength(1);
	replace(changed.slice(0, -8));
	reader.poll();
	expect(reader.snapshot().problems).toHaveLength(1);
	replace(changed);
	expect(reread(reader).problems).toEqual([]);
});
