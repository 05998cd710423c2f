import {expect, test} from 'vitest';
import {open} from '../support/program.js';
import {ada, bram, keyOf, Traffic} from '../support/traffic.js';

/** One failure and one drop, far behind a run of answered messages. */
function busy() {
	const traffic = new Traffic({allowFrom: [ada.id]});
	traffic.end(traffic.turn(ada.id, ada, 'my locker code'), {error: '429 slow down'});
	traffic.askedToPair(bram);
	for (let index = 0; index < 120; index++) traffic.answered(ada.id, ada, `note ${index}`);
	return traffic;
}

const openOn = ({dir}, options) => open(['--state-dir', dir], options);

test.each([
	[80, 24],
	[160, 45],
])('at %ix%i, from the list to each drop and failure, and on to its trace or turn', async (columns, rows) => {
	const terminal = await openOn(busy(), {columns, rows});
	terminal.press('7');
	await terminal.until('recorded since');
	terminal.press('x');
	await terminal.until(/until the sender is paired[^]*channels.telegram.dmPolicy[^]*pairing list/);
	await terminal.selects('Bram');
	terminal.press('enter');
	await terminal.until(/held for pairing[^]*telegram:direct:42/);
	terminal.press('esc');
	await terminal.until('Journey');
	terminal.press('x');
	await terminal.until(/The run failed[^]*429 slow down/);
	expect(terminal.screen).not.toContain('locker');
	terminal.press('x');
	await terminal.selects('Bram');
	terminal.press('X');
	await terminal.selects('run-failed');
	terminal.press('enter');
	await terminal.until(/Timeline[^]*429 slow down/);
});

test('text shows on request, and is hidden again after leaving', async () => {
	const terminal = await openOn(busy(), {columns: 160, rows: 45});
	terminal.press('7');
	await terminal.until('Message text is hidden');
	expect(terminal.screen).not.toContain('note 119');
	terminal.press('v');
	await terminal.until('note 119');
	terminal.press('1', '7');
	await terminal.until('Message text is hidden');
});

test('a drop joins the opening view’s events as it happens, and the list follows', async () => {
	const traffic = busy();
	const terminal = await openOn(traffic, {columns: 160, rows: 45});
	await terminal.until(keyOf(ada.id));
	traffic.askedToPair({id: 43, first_name: 'Cleo'}, {after: Date.now() - traffic.at});
	await terminal.until(/pairing: Cleo/);
	terminal.press('7');
	await terminal.selects('Cleo');
	traffic.refused(ada.id, ada);
	await terminal.selects('send-failed');
});

test('a filter keeps the unanswered, and a session leads to its own messages', async () => {
	const terminal = await openOn(busy());
	terminal.press('7', '/', 'is:unanswered', 'enter');
	await terminal.until('2 match /is:unanswered');
	terminal.press('1');
	await terminal.selects(keyOf(ada.id));
	terminal.press('m');
	await terminal.until('121 match /key:agent:main:telegram');
});

test('with no message on record, it says what leaves none', async () => {
	const terminal = await openOn(new Traffic().put({'agent:main:main': {}}));
	terminal.press('7');
	await terminal.until('No message from a channel is on record');
});
