import {readdirSync, truncateSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {copyOf, scratch} from '../support/folders.js';
import {ask} from '../support/program.js';
import {recordingsDir, unpackUpgrade} from '../support/recordings.js';

const copy = recording => copyOf(path.join(recordingsDir(), recording, 'state'));
const asOf = ['--now', '2027-01-01', '--tz', 'UTC'];

function answer(dir, ...words) {
	const {status, json} = ask(dir, [...words, ...asOf]);
	return {status, ...JSON.parse(JSON.stringify(json).replaceAll(dir, ''))};
}

describe('after OpenClaw’s own pass of cold storage', () => {
	test('every answer is what it was', () => {
		const [warm, cold] = [copy('messages-2026.9.6'), copy('cold-2026.9.6')];
		const ofEach = answer(warm, 'sessions').sessions.flatMap(({key}) => [
			['timeline', key, '--content'],
			['show', key],
		]);
		const searches = ['the', 'a', 'hall friday'].map(text => ['search', text, '--content']);
		for (const words of [
			['messages', '--content'],
			['sessions', '--sort', 'tokens'],
			['check'],
			['runs'],
			...searches,
			...ofEach,
		])
			expect(answer(cold, ...words), words.join(' ')).toEqual(answer(warm, ...words));
	}, 180_000);

	test('an archive that is cut short is named, and no message of its session is given a fate', () => {
		const dir = copy('cold-2026.9.6');
		const whole = answer(dir, 'messages').messages;
		const folder = path.join(dir, 'agents/main/sessions/cold');
		for (const name of readdirSync(folder)) truncateSync(path.join(folder, name), 300);
		expect(answer(dir, 'search', 'the')).toMatchObject({
			status: 2,
			errors: expect.arrayContaining([expect.objectContaining({message: expect.stringContaining('is damaged')})]),
		});
		const changed = answer(dir, 'messages').messages.filter(({fate}, index) => fate !== whole[index].fate);
		expect(changed.length).toBeGreaterThan(10);
		for (const {fate, reason} of changed)
			expect([fate, reason]).toEqual(['unknown', expect.stringContaining('is damaged')]);
	});
});

describe('across an upgrade from 2026.7', () => {
	const sidesOf = pair => {
		const folder = unpackUpgrade(scratch(), pair);
		return [`${folder}/before`, `${folder}/after`];
	};

	test('the history from before a reset, and the people who share a context, stay as they were', () => {
		const [before, after] = sidesOf('7.35-to-9.6');
		const turnsOf = (dir, key) =>
			answer(dir, 'timeline', key, '--content')
				.entries.filter(({source}) => source === 'transcript')
				.map(({kind, text}) => [kind, text]);
		const usageOf = dir =>
			new Map(answer(dir, 'sessions', '--sort', 'tokens').sessions.map(({key, usage}) => [key, usage.tokens]));
		const later = usageOf(after);
		for (const [key, tokens] of usageOf(before)) {
			expect(later.get(key), key).toBe(tokens);
			expect(turnsOf(after, key), key).toEqual(turnsOf(before, key));
		}
		const hitsOf = dir =>
			answer(dir, 'search', 'the', '--content')
				.hits.filter(({key}) => !key.includes(':recovered:'))
				.map(({key, snippet}) => `${key} ${snippet}`)
				.sort();
		expect(hitsOf(after)).toEqual(hitsOf(before));
		const sharing = dir => answer(dir, 'check').findings.find(({id}) => id === 'dm-shared');
		expect(sharing(after)).toMatchObject({severity: 'critical', title: sharing(before).title});
	}, 180_000);

	test.each(['doctor-only-7.35-to-9.6', 'refused-7.35-to-9.6'])(
		'%s belongs to the new release, and its config is valid',
		pair => {
			const [, after] = sidesOf(pair);
			expect(answer(after, 'config')).toMatchObject({release: '2026.9.6', valid: true});
			expect(answer(after, 'check').findings.map(({id}) => id)).not.toContain('config-invalid');
		},
	);
});
