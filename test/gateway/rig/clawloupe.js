import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {expect} from 'vitest';
import {ask, open} from '../../support/program.js';
import {cli} from '../../support/terminal.js';
import {gateway, patience} from './gateway.js';

/** Runs a command with `--json`, on the gateway's directory unless another is given. */
export const command = (words, {stateDir = gateway.stateDir} = {}) => ask(stateDir, words, {env: gateway.env});

/** For a command during which the gateway calls a mock, since the mocks are served by this process. */
export async function commandMeanwhile(words) {
	const args = [cli, '--state-dir', gateway.stateDir, '--json', ...words];
	const {stdout} = await promisify(execFile)(process.execPath, args, {env: gateway.env}).catch(failure => failure);
	return JSON.parse(stdout);
}

/** Runs a command as an operator who pastes it would. It throws unless the command succeeds. */
export function paste(line) {
	const running = promisify(execFile)('sh', ['-c', line], {env: gateway.env, cwd: gateway.root});
	running.child.stdin.end();
	return running;
}

export function answer(words, options) {
	const result = command(words, options);
	expect(result.status, result.stdout + result.stderr).toBe(0);
	return result.json;
}

export const storedRows = (options, ...flags) =>
	Object.fromEntries(answer(['sessions', ...flags], options).sessions.map(row => [row.key, row]));

/** Wide enough that no key is shortened. */
export const openUi = ({stateDir = gateway.stateDir} = {}) =>
	open(['--state-dir', stateDir], {columns: 200, rows: 50, env: gateway.env});

export async function select(ui, key) {
	await ui.until(key);
	ui.press('/');
	const isTyping = () => ui.lines.at(-1).startsWith(' /');
	await ui.until(isTyping);
	ui.press(key);
	await ui.until(`/${key}`);
	ui.press('enter');
	await ui.until(() => !isTyping());
	await ui.selects(key);
}

/** Waits for a dialog, and gives its text alone on one line, so that the panes behind it cannot satisfy a test. */
async function dialog(ui, title, wait) {
	const corner = new RegExp(`[┏╭┌╔][━─═ ]*(?:${title}|Nothing was changed)`);
	await ui.until(corner, wait);
	const top = ui.lines.findIndex(line => corner.test(line));
	const left = corner.exec(ui.lines[top]).index;
	const lines = ui.lines.slice(top).map(line => line.slice(left));
	const width = lines[0].search(/[┓╮┐╗]/);
	const height = lines.findIndex(line => /^[┗╰└╚]/.test(line));
	const text = lines
		.slice(0, height)
		.map(line => line.slice(1, width))
		.join(' ')
		.replaceAll(/[━─═\s]+/g, ' ')
		.trim();
	return text;
}

export async function closeDialog(ui) {
	ui.press('enter');
	await ui.until(() => !/enter close|esc cancel/.test(ui.screen));
}

/** Presses an action's key, and gives the preview or the refusal. */
export function propose(ui, key) {
	ui.press(key);
	return dialog(ui, String.raw`\w+ (?:this session|\d+ sessions|cleanup)\?`);
}

/** Confirms the open preview, and gives the result. */
export async function confirm(ui) {
	expect(ui.screen).toContain('Type yes and Enter');
	ui.press('yes', 'enter');
	const result = await dialog(ui, 'Result', patience);
	await closeDialog(ui);
	return result;
}
