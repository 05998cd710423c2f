import {setImmediate as nextTurn} from 'node:timers/promises';
import {expect, onTestFinished, test} from 'vitest';
import {minute} from '../../source/util/units.js';
import {Screen} from '../support/screen.js';
import {event} from '../support/signals.js';
import {many, now, State} from '../support/state.js';

const key = index => `agent:main:irc:direct:p${index}`;

async function openOnMany() {
	const state = new State({sessions: many(400, index => [key(index), {updatedAt: now - index * minute}])});
	state.signal(...Array.from({length: 300}, () => event(key(0)))).lock();
	const screen = await Screen.open(['--state-dir', state.dir]);
	onTestFinished(screen.close);
	await screen.until(/findings?[^]*Sessions 400 [^]*Cleanup +keep/);
	return screen;
}

/** Keeps the source from hearing of new questions, as a long read would. It gives the way to let them through. */
function stall({source}) {
	const {watch, unwatch} = source;
	const held = [];
	source.watch = watched => held.push(() => watch(watched));
	source.unwatch = slot => held.push(() => unwatch(slot));
	return () => {
		Object.assign(source, {watch, unwatch});
		for (const send of held) send();
	};
}

test('scrolling, its details, and typing go on while the source is busy', async () => {
	const screen = await openOnMany();
	const release = stall(screen);
	await screen.controller.press(['j', 'j']);
	await screen.until(/▸[ ▲]+p2 [^]*Cleanup +keep/);
	await screen.controller.press(['pgdn', 'j']);
	await screen.until(/▸[ ▲]+p15 /);
	expect(screen.text).toMatch(/│ agent:main:irc:direct:p15 [^]*sessionStartedAt[^]*updating…/);
	await screen.controller.press([...'/p399']);
	await screen.until(/ \/p399 *$/);
	release();
	await screen.until(/Sessions 1 of 400[^]*▸[ ▲]+p399 /);
});

test('stepping through events goes on while the source is busy', async () => {
	const screen = await openOnMany();
	await screen.type('2');
	await nextTurn();
	stall(screen);
	await screen.controller.press(['left', 'left']);
	await screen.until(/│ #298 /);
	expect(screen.text).toMatch(/▸.* #298 /);
});

test('a key that needs rows which have not come waits for them, and the keys after it keep their order', async () => {
	const screen = await openOnMany();
	const release = stall(screen);
	const pressed = screen.controller.press([...'/p39', 'enter', 'G', 'k', 'y', 'r']);
	await screen.until(/updating…/);
	expect([screen.clipboard, screen.state.dialog]).toEqual([undefined, undefined]);
	release();
	await pressed;
	await screen.until(/Reset this session\?/);
	expect(screen.clipboard).toBe(key(398));
	expect(screen.text).toMatch(/┃ Target +agent:main:irc:direct:p398 /);
});

test.each([
	['1', 'j', /▸[ ▲]+p250 /],
	['2', 'k', /▸.* #50 /],
])('no key is lost in view %s when they outrun the page', async (view, step, row) => {
	const screen = await openOnMany();
	await screen.type(view);
	await Promise.all([125, 125].map(count => screen.controller.press(Array(count).fill(step))));
	await screen.until(row);
	expect(screen.error).toBeUndefined();
});

test('an action of an unknown kind is refused by name', async () => {
	const {source} = await openOnMany();
	const request = {kind: 'explode', targets: [{agentId: 'main', key: key(0)}]};
	await expect(source.preview(request, [])).rejects.toThrow('There is no action "explode".');
});
