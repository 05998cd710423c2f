import {setFlagsFromString} from 'node:v8';
import {render} from 'ink';
import type {Setup} from '../cli/setup.js';
import {paletteFor} from '../terminal/line.js';
import {App} from './app.js';
import {Controller} from './controller.js';

/** OSC 52 reaches the operator's own clipboard, over SSH too. Control characters would act when pasted, so they stay behind. */
function copy(text: string): void {
	const safe = text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');
	process.stdout.write(`\u001B]52;c;${Buffer.from(safe).toString('base64')}\u0007`);
}

/** Runs the UI until the operator quits. The terminal is restored before any error is passed on. */
export async function runUi(setup: Setup): Promise<void> {
	// Left alone, V8 answers a steady stream of short-lived frames by growing its heap to several times what is in use.
	setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=50');
	const {stdout} = process;
	let failure: {error: unknown} | undefined;
	const finish = (error?: unknown) => {
		if (error !== undefined) failure ??= {error};
		instance.unmount();
	};
	const size = () => ({width: stdout.columns || 80, height: stdout.rows || 24});
	// The whole job stops, as it does when the terminal itself reads Ctrl+Z.
	const suspend = () => void process.kill(0, 'SIGTSTP');
	const controller = new Controller(setup, {palette: paletteFor(stdout), size, copy, suspend, finish});
	const instance = render(<App controller={controller} />, {
		alternateScreen: true,
		incrementalRendering: true,
		// Otherwise a CI variable in the environment stops all painting.
		interactive: true,
		// The controller already draws only what changed, so Ink's throttle would only add delay.
		maxFps: 1000,
		patchConsole: false,
	});
	process.on('uncaughtException', finish);
	await instance.waitUntilExit();
	if (failure) throw failure.error;
}
