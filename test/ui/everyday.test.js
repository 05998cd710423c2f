import JSON5 from 'json5';
import {expect, test} from 'vitest';
import {keys, office} from '../support/office.js';
import {open} from '../support/program.js';
import {standIn} from '../support/stand-in.js';
import {now} from '../support/state.js';

const sizes = [
	[80, 24],
	[160, 45],
];

/** Opens on the office. `press` counts its keys, and `type` is text. */
async function start(columns, rows, state = office(), env = {}) {
	const terminal = await open(['--state-dir', state.dir], {columns, rows, env});
	await terminal.until(/findings?/);
	let pressed = 0;
	const press = (...names) => {
		pressed += names.length;
		expect(pressed).toBeLessThanOrEqual(12);
		terminal.press(...names);
	};
	return {terminal, press, type: text => terminal.press(text)};
}

test.each(sizes)('at %ix%i, find a person’s sessions by name', async (...size) => {
	const {terminal, press, type} = await start(...size);
	press('/');
	type('ada');
	press('enter');
	await terminal.until(/Sessions 3 of[^]*Ada Quill[^]*Garden[^]*Ada Quill/);
});

test.each(sizes)('at %ix%i, find the chat that mentioned an invoice, before its reset', async (...size) => {
	const {terminal, press, type} = await start(...size, office().index());
	press('F');
	type('invoice');
	press('enter');
	await terminal.until(/invoice · 1 hit ━[^]*▸ Garden/);
	expect(terminal.screen).not.toContain('is wrong');
	press('enter');
	await terminal.until(`Timeline · ${keys.garden}`);
	await terminal.selects('Cleo');
	press('v');
	await terminal.until('the invoice is wrong');
});

test.each(sizes)('at %ix%i, see the costliest session', async (...size) => {
	const {terminal, press} = await start(...size);
	press('$');
	await terminal.until(/COST[^]*▸ +Garden .*\$1\.75/);
});

test.each(sizes)('at %ix%i, see which child or job failed, and why', async (...size) => {
	const {terminal, press} = await start(...size);
	press('8');
	await terminal.until('Nightly report');
	press('x');
	await terminal.until(/mirror check +child, failed[^]*Error +no route to host/);
	press('x');
	await terminal.until(/Nightly report +cron job, failed[^]*Error +disk is full/);
});

test.each(sizes)('at %ix%i, archive thirty junk sessions with one call, and undo it', async (...size) => {
	const state = office().lock();
	const toggled = `json_patch(entry_json, json_object('archivedAt', iif(entry_json ->> 'archivedAt', NULL, ${now})))`;
	const openclaw = standIn(state, {
		sql: `UPDATE session_nodes SET entry_json = ${toggled} WHERE session_key LIKE '%junk%'`,
	});
	const {terminal, press, type} = await start(...size, state, openclaw.env);
	const confirm = async (question, result) => {
		await terminal.until(question);
		type('yes');
		press('enter');
		await terminal.until(result);
		press('enter');
	};
	press('/');
	type('junk');
	press('enter', '*', 'a');
	await confirm('Archive 30 sessions?', /Done, as planned[^]*✓ archive/);
	await terminal.until(({screen}) => /junk.* archived/.test(screen) && !screen.includes('marked'));
	press('u');
	await confirm('Unarchive 30 sessions?', /Done, as planned[^]*✓ unarchive/);
	const calls = openclaw.changingCalls().map(({words}) => JSON.parse(words[4]));
	expect(calls.map(({targets, patch}) => [targets.length, patch])).toEqual([
		[30, {archived: true}],
		[30, {archived: false}],
	]);
});

test('marks outlast the filter, and a preview lists what it leaves out', async () => {
	const {terminal} = await start(
		160,
		45,
		office()
			.put({[keys.bram]: {status: 'running'}})
			.lock(),
	);
	terminal.press('xx', '/junk1\r', 'x');
	await terminal.until('3 marked');
	terminal.press('D');
	await terminal.until(/Delete 2 sessions\?[^]*left out +\S+:410 +the session is running[^]*Ada Quill[^]*junk1/);
	terminal.press('enter');
	await terminal.until('Cancelled');
	terminal.press('esc');
	await terminal.until(({screen}) => !screen.includes('marked') && screen.includes('/junk1'));
});

test('a filter that cannot be read marks nothing', async () => {
	const {terminal} = await start(160, 45);
	terminal.press('/knid:hook\r', '*');
	await terminal.until(({lines}) => lines.at(-1).includes('Did you mean kind?'));
	expect(terminal.screen).not.toContain('marked');
});

test('from a session, send its chat to another agent: built, simulated and copied', async () => {
	const {terminal, press, type} = await start(160, 45);
	press('w');
	await terminal.until('Bindings');
	press('b');
	type('sales');
	press('enter');
	await terminal.until('The agents are: main, support');
	press('b');
	type('support');
	press('enter');
	await terminal.until(/with what-ifs[^]*Bram .*support:telegram:\S*410.*starts empty/);
	const match = {channel: 'telegram', accountId: 'default', peer: {kind: 'direct', id: '410'}};
	expect(JSON5.parse(terminal.clipboard)).toEqual({bindings: [{agentId: 'support', match}]});
});
