#!/usr/bin/env node
import {closeSync} from 'node:fs';
import {constants} from 'node:os';
import {isatty} from 'node:tty';
import {reportFailure, requireFlagsOf, runCommand} from './cli/dispatch.js';
import {parseArguments, version} from './cli/flags.js';
import {help} from './cli/help.js';
import {setUp} from './cli/setup.js';
import {codeOf} from './util/failure.js';

const argv = process.argv.slice(2);

/** Leaving through `exit` is what restores the terminal and removes the demo's folder. */
function exitOnSignals(): void {
	for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
		process.on(signal, () => process.exit(128 + constants.signals[signal]));
	}
}

/** As Node exits it resets each terminal that it started with, and aborts if one has hung up. It skips a closed one. */
function closeLostTerminalsOnExit(): void {
	const terminals = [0, 1, 2].filter(descriptor => isatty(descriptor));
	process.on('exit', () => {
		for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
	});
}

async function main(): Promise<number> {
	const {
		input: [name, ...input],
		flags,
	} = parseArguments(argv);
	if (flags.help || flags.version || name === 'help') {
		process.stdout.write(flags.version ? `${version}\n` : help);
		return 0;
	}
	const hasTerminal = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
	const opensUi = name === undefined && !flags.json && hasTerminal();
	if (opensUi || flags.demo) exitOnSignals();
	if (!opensUi) return runCommand(name ?? 'sessions', input, flags);

	requireFlagsOf('the UI', flags, ['withConfig']);
	const [setup, {runUi}] = await Promise.all([setUp(flags, process.env, true), import('./ui/run.js')]);
	await runUi(setup);
	return 0;
}

// A reader that has seen enough closes the pipe, and that is no failure.
process.stdout.on('error', error =>
	process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : reportFailure(error, false)),
);
process.stderr.on('error', () => undefined);
closeLostTerminalsOnExit();

process.exitCode = await main().catch((error: unknown) => reportFailure(error, argv.includes('--json')));
