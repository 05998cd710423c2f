import {expect, test} from 'vitest';
import {many, now, openReader, reread, State} from '../support/state.js';

const key = index => `agent:main:irc:direct:p${index}`;

test('a commit to a table that is not read makes no new snapshot, and hides no other change', () => {
	const state = new State({sessions: many(150, index => [key(index), {updatedAt: now - index}])});
	const files = [state.mainPath, state.sharedPath];
	for (const file of files) state.sql('CREATE TABLE cache (value)', file);
	const reader = openReader(state.dir);
	const afterNoise = () => {
		for (const file of files) state.sql('INSERT INTO cache VALUES (1)', file);
		reader.requestReread();
		return reread(reader);
	};
	const before = afterNoise();
	expect(afterNoise()).toBe(before);

	state.remove(key(149));
	const shorter = afterNoise();
	expect(shorter.sessions).toHaveLength(149);
	state.record(key(148), {type: 'reset', reason: 'new'});
	reader.poll();
	expect(reader.snapshot()).not.toBe(shorter);
});
