import {spawnSync} from 'node:child_process';
import {onTestFinished} from 'vitest';
import {cli, Terminal} from './terminal.js';

export const cleanEnv = {PATH: process.env.PATH, HOME: '/nonexistent', TZ: 'UTC'};

/** Runs the built program with no terminal. */
export function run(args, {env, ...options} = {}) {
	const spawning = {encoding: 'utf8', env: {...cleanEnv, ...env}, maxBuffer: 2 ** 30, ...options};
	const {status, stdout, stderr} = spawnSync(process.execPath, [cli, ...args], spawning);
	return {
		status,
		stdout,
		stderr,
		get json() {
			return JSON.parse(stdout);
		},
	};
}

/** Runs one command on a state directory, with `--json`. */
export const ask = (stateDir, args, options) => run(['--state-dir', stateDir, '--json', ...args], options);

/** Opens the UI until the test ends. */
export async function open(args, options) {
	const terminal = new Terminal(args, options);
	onTestFinished(() => terminal.close());
	return terminal.ready();
}
