// Redraws media/ by driving the built program on a terminal emulator.
import {writeFileSync} from 'node:fs';
import {Terminal} from '../test/support/terminal.js';
import {capture, toSvg} from './svg.js';

const save = (name, captures) => writeFileSync(new URL(`../media/${name}.svg`, import.meta.url), toSvg(captures));

/** Plays steps of keys on the paused demo, and captures the screen once each has shown its text. */
async function play(size, steps) {
	const terminal = await new Terminal(['--demo'], size).ready();
	terminal.press('space');
	await terminal.until(/paused.*findings/);
	const captures = [];
	for (const [keys, text] of steps) {
		terminal.press(...keys);
		await terminal.until(text);
		captures.push(capture(terminal));
	}
	await terminal.close();
	return captures;
}

const [sessions, trace, findings, cleanup, events, messages, runs] = await play({columns: 132, rows: 40}, [
	[['jj'], /people share[^]*Used/],
	[['/c04help\r', 'w'], 'Bindings'],
	[['6', 'j', 'j'], 'but the channel sends'],
	[['5'], 'past pruneAfter'],
	[['2', 'M'], /▸.*human_direct[^]*#\d+ human_direct[^]*step/],
	[['7', 'x', 'x'], 'The reply was not delivered'],
	[['8', 'x'], /child, failed[^]*Error/],
]);
for (const [name, picture] of Object.entries({sessions, trace, findings, cleanup, events, messages, runs}))
	save(name, [picture]);

const tour = await play({columns: 120, rows: 32}, [
	[['jj'], 'people share'],
	[['d'], 'people would share agent:main:main'],
	[['d'], /Under per-peer[^]*Separated/],
	[['A'], /dmScope per-peer[^]*per-peer \(today\)[^]*Moves +nothing/],
	[['1', 'g', 'S', 'ctrl+u', 'telegram direct:510000102 hello\r'], /agent:main:direct:510000102 .*running/],
]);
save('tour', tour);
