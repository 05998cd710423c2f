import {Box, render, renderToString, Text} from 'ink';
import type {Source} from '../sources/source.js';
import {paletteFor} from '../terminal/line.js';
import {messageOf} from '../util/failure.js';
import {keepHeapSmall} from '../util/heap.js';
import {App} from './app.js';
import {Controller} from './controller.js';

/** OSC 52 reaches the operator's own clipboard, over SSH too. Control characters would act when pasted, so they stay behind. */
function copy(text: string): void {
	const safe = text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');
	process.stdout.write(`\u001B]52;c;${Buffer.from(safe).toString('base64')}\u0007`);
}

/** Runs the UI until the operator quits. The terminal is restored before any error is passed on. */
export async function runUi(source: Source, {hasMouse}: {readonly hasMouse: boolean}): Promise<void> {
	keepHeapSmall();
	const {stdout} = process;
	let finish: (error?: unknown) => void = () => undefined;
	const finished = new Promise<void>((resolve, reject) => {
		finish = error =>
			error === undefined ? resolve() : reject(error instanceof Error ? error : new Error(messageOf(error)));
	});
	const controller = new Controller(source, {
		size: () => ({width: stdout.columns || 80, height: stdout.rows || 24}),
		copy,
		// The whole job stops, as it does when the terminal itself reads Ctrl+Z.
		suspend: () => void process.kill(0, 'SIGTSTP'),
		finish,
	});
	process.on('uncaughtException', finish);
	const started = controller.start();
	// Ink's first rendering is its slowest, so it is spent while the source is still reading.
	renderToString(
		<Box>
			<Text>│</Text>
		</Box>,
	);
	await Promise.race([started, finished]);

	const instance = render(<App controller={controller} palette={paletteFor(stdout)} hasMouse={hasMouse} />, {
		alternateScreen: true,
		incrementalRendering: true,
		// Otherwise a CI variable in the environment stops all painting.
		interactive: true,
		// The store publishes only frames that changed, so Ink's throttle would only add delay.
		maxFps: 1000,
		patchConsole: false,
	});
	// The rest of the rows load behind the first frame.
	source.follow();
	const exited = instance.waitUntilExit();
	try {
		await Promise.race([exited, finished]);
	} finally {
		controller.close();
		instance.unmount();
		await exited;
	}
}
