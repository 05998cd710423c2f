import {setTimeout as sleep} from 'node:timers/promises';
import {Terminal} from '../support/terminal.js';
import {openLoaded, p95, repeat, timeKeys, times} from './measure.js';

export const sizes = [
	{columns: 120, rows: 36},
	{columns: 200, rows: 50},
];

const toAndFro = (count, [forward, back]) => Array.from({length: count}, () => [forward, back]).flat();

/** What is timed in each view: the keys that lead there, the text that shows it has answered, and the keys to time. */
export const scenes = {
	Sessions: [['1'], 'sessionStartedAt', times(200, 'j')],
	Events: [['2'], 'Step', [...times(60, 'left'), ...times(10, 'X'), 'g', ...times(10, 'x'), 'G']],
	Watchers: [['3'], 'Owed', times(100, 'j')],
	'Routing, editing a message': [['4', 'j', 'j', 'enter'], 'Bindings', [...times(20, '7'), ...times(20, 'backspace')]],
	'Routing, switching scope': [['enter', 'd'], 'Moves', times(60, 'd')],
	'Routing, conversations': [['enter'], 'Conversations', times(100, 'j')],
	Cleanup: [['5'], ' kept, ', times(100, 'j')],
	Findings: [['6'], 'Fix:', toAndFro(30, 'jk')],
	Runs: [['8'], 'BEGAN', times(100, 'j')],
	Gateway: [['9'], 'Not connected', times(60, 'tab')],
	Timeline: [['1', 'g', 'enter'], 'hidden', times(200, 'k')],
	'A dialog over the panes': [['5', 'E'], 'Type yes', toAndFro(30, ['x', 'backspace'])],
};

/** The 95th percentile of each scene, and of scrolling before the store has loaded. */
export async function measureKeys(stateDir, command, size) {
	const args = ['--state-dir', stateDir];
	// Loading is over within a second or two, so it takes several starts to gather enough keys.
	const early = await repeat(5, async () => {
		const terminal = await new Terminal(args, {command, ...size}).ready();
		const samples = await timeKeys(terminal, times(40, 'j'));
		await terminal.close();
		return samples;
	});
	const results = {'While still loading': p95(early.flat())};

	const {terminal} = await openLoaded(args, command, size);
	for (const [name, [way, sign, keys]] of Object.entries(scenes)) {
		terminal.press(...way);
		await terminal.until(sign, 120_000);
		await sleep(300);
		results[name] = p95(await timeKeys(terminal, keys));
	}
	await terminal.close();
	return results;
}
