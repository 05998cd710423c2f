#!/usr/bin/env node
import {closeSync, openSync} from 'node:fs';
import {constants, devNull} from 'node:os';
import {isatty} from 'node:tty';
import {reportFailure} from './cli/failures.js';
import {parseArguments, requireFlagsOf} from './cli/flags.js';
import {codeOf} from './util/failure.js';
import {onEndingSignals} from './util/interruption.js';

const argv = process.argv.slice(2);

/**
 * As Node exits it resets each terminal that it started with, and aborts if one has hung up. It skips a descriptor that
 * now names another file. SIGHUP can come just before the hang-up itself.
 */
function dropLostTerminalsOnExit(): void {
	const terminals = [0, 1, 2].filter(descriptor => isatty(descriptor));
	process.on('exit', code => {
		const isHangingUp = code === 128 + constants.signals.SIGHUP;
		for (const descriptor of terminals.filter(other => isHangingUp || !isatty(other))) {
			closeSync(descriptor);
			openSync(devNull, 'r+');
		}
	});
}

async function main(): Promise<number> {
	const {
		input: [name, ...input],
		flags,
	} = parseArguments(argv);
	const hasTerminal = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
	const opensUi = name === undefined && !flags.json && !flags.help && !flags.version && hasTerminal();
	// Leaving through `exit` is what restores the terminal and removes the demo's folder.
	if (opensUi || flags.demo) onEndingSignals(signal => process.exit(128 + constants.signals[signal]));
	if (!opensUi) return (await import('./cli/dispatch.js')).dispatch(name, input, flags);

	requireFlagsOf('the UI', flags, ['withConfig', 'mouse']);
	// The worker starts reading while this thread loads Ink.
	const {openInWorker} = await import('./sources/worker-source.js');
	const open = (stateDir?: string) => openInWorker(new URL('worker.js', import.meta.url), flags, stateDir);
	const source = open();
	try {
		await (await import('./ui/run.js')).runUi(source, {hasMouse: flags.mouse === true, open});
	} finally {
		source.close();
	}
	return 0;
}

// A reader that has seen enough closes the pipe, and that is no failure.
process.stdout.on('error', error =>
	process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : reportFailure(error, false)),
);
process.stderr.on('error', () => undefined);
dropLostTerminalsOnExit();

void main()
	.catch((error: unknown) => reportFailure(error, argv.includes('--json')))
	.then(code => (process.exitCode = code));
