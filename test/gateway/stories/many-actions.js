import {expect, onTestFinished, test} from 'vitest';
import {group} from '../rig/chats.js';
import {answer, command, commandMeanwhile, confirm, openUi, propose, storedRows} from '../rig/clawloupe.js';
import {gateway, patience} from '../rig/gateway.js';
import {hasSqliteStore, since} from '../rig/release.js';

const junk = ['one', 'two', 'three'].map(name => `agent:main:junk-${name}`);
const actual = ({results}) => results.map(row => row.actual);

export function manyActions() {
	test('marked rows are archived under one preview, and come back with undo', async () => {
		for (const key of junk) await gateway.runTurn(key);
		const ui = await openUi();
		await ui.until(/findings?/);
		ui.press('/junk-\r', '*');
		await ui.until('3 marked');
		expect(await propose(ui, 'a')).toContain(hasSqliteStore ? 'sessions.patchMany' : 'sessions.patch ');
		expect(await confirm(ui)).toContain('Done, as planned.');
		expect(Object.keys(await gateway.list({archived: true}))).toEqual(expect.arrayContaining(junk));

		expect(await propose(ui, 'u')).toMatch(/^Unarchive 3 sessions/);
		expect(await confirm(ui)).toContain('Done, as planned.');
		expect(Object.keys(await gateway.list())).toEqual(expect.arrayContaining(junk));
	});

	test('a command pins and unpins several', async () => {
		expect(actual(answer(['pin', ...junk, '--yes']))).toEqual(['pin', 'pin', 'pin']);
		expect((await gateway.list())[junk[2]].pinned).toBe(true);
		expect(actual(answer(['unpin', ...junk, '--yes']))).toEqual(['unpin', 'unpin', 'unpin']);
	});

	test('a running session is neither deleted nor compacted, and abort stops it', async () => {
		const [key] = junk;
		const release = gateway.mocks.model.hold();
		onTestFinished(release);
		const {text} = await gateway.startTurn(key);
		await expect.poll(() => gateway.mocks.model.promptFor(text), {timeout: patience}).toBeDefined();
		expect(answer(['runs', 'is:running']).runs).toMatchObject([{key, status: 'running'}]);
		for (const name of ['delete', 'compact'])
			expect(command([name, key, '--yes']).json.error.code).toBe('not-possible');

		const aborted = command(['abort', key, '--yes']).json;
		if (since('2026.9.6')) {
			expect(actual(aborted), aborted.error?.message).toEqual(['abort']);
		} else {
			expect(aborted.error.message).toContain('only the client that started this run');
			release();
		}
		await expect.poll(async () => (await gateway.list())[key].hasActiveRun, {timeout: 30_000}).toBe(false);
	});

	test('abort stops a channel’s turn, or says that this release cannot', async () => {
		const key = `agent:main:telegram:group:${group.message.chat.id}`;
		const release = gateway.mocks.model.hold();
		onTestFinished(release);
		const written = await gateway.write(({telegram}, text) => telegram.deliver({...group.message, text}));
		await expect.poll(() => gateway.mocks.model.promptFor(written.text), {timeout: patience}).toBeDefined();
		const {ok, error} = await commandMeanwhile(['abort', key, '--yes']);
		expect([ok, error?.message]).toEqual(
			hasSqliteStore ? [true, undefined] : [false, expect.stringContaining('no run there')],
		);
		release();
		await gateway.settle(written);
		expect(answer(['why', key]).message.fate).toBe(hasSqliteStore ? 'aborted' : 'answered');
	});

	test('compact has the model summarise a long context, and search still finds what it held', async () => {
		const key = junk[1];
		for (let turn = 0; turn < 4; turn++)
			await gateway.runTurn(key, {message: `turn${turn} 明日の京都の天気 ${'the ferns need water. '.repeat(2500)}`});
		expect(await commandMeanwhile(['compact', key, '--yes'])).toMatchObject({errors: [], ok: true});
		expect(answer(['timeline', key]).entries.map(({kind}) => kind)).toContain('compaction');
		expect(answer(['search', 'turn0', '京都']).hits).toMatchObject([{key, role: 'user'}]);
	});

	test('delete removes the rows, and no other', async () => {
		const before = Object.keys(storedRows());
		expect(actual(answer(['delete', ...junk, '--yes']))).toEqual(['delete', 'delete', 'delete']);
		expect(Object.keys(storedRows()).sort()).toEqual(before.filter(key => !junk.includes(key)).sort());
		expect(Object.keys(await gateway.list())).not.toContain(junk[0]);
	});
}
