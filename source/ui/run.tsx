import {Box, render, renderToString, Text} from 'ink';
import type {Source} from '../sources/source.js';
import {paletteFor} from '../terminal/line.js';
import {Failure, messageOf} from '../util/failure.js';
import {keepHeapSmall} from '../util/heap.js';
import {systemZone} from '../util/zone.js';
import {zoneName} from '../wording/time.js';
import {App} from './app.js';
import {Controller, type Terminal} from './controller.js';
import type {Block} from '../terminal/flow.js';
import {printSections} from '../terminal/output.js';

/** OSC 52 reaches the operator's own clipboard, over SSH too. Control characters would act when pasted, so they stay behind. */
function copy(text: string): void {
	const safe = text.replaceAll(/[^\P{Cc}\n]/gu, '\uFFFD');
	process.stdout.write(`\u001B]52;c;${Buffer.from(safe).toString('base64')}\u0007`);
}

/** A controller, with the source that it draws from. */
type Opened = {readonly controller: Controller; readonly source: Source};

type Options = {
	readonly hasMouse: boolean;
	/** Starts reading another profile. */
	readonly open: (stateDir: string) => Source;
};

/** Runs the UI until the operator quits, and closes its sources. The terminal is restored before any error is passed on. */
export async function runUi(source: Source, {hasMouse, open}: Options): Promise<void> {
	keepHeapSmall();
	// Node prints its warnings wherever the cursor is, which would garble the screen.
	process.removeAllListeners('warning');
	const {stdout} = process;
	let finish: (error?: unknown) => void = () => undefined;
	const finished = new Promise<void>((resolve, reject) => {
		finish = error =>
			error === undefined ? resolve() : reject(error instanceof Error ? error : new Error(messageOf(error)));
	});
	let lastOutcome: readonly Block[] | undefined;
	const terminal: Terminal = {
		size: () => ({width: stdout.columns || 80, height: stdout.rows || 24}),
		copy,
		// The whole job stops, as it does when the terminal itself reads Ctrl+Z.
		suspend: () => void process.kill(0, 'SIGTSTP'),
		switchTo,
		finish,
		finishWith(blocks) {
			lastOutcome = blocks;
			finish(new Failure('interrupted', 'The action was interrupted.', 1));
		},
	};
	const palette = paletteFor(stdout);
	const appOf = ({controller}: Opened) => <App controller={controller} palette={palette} hasMouse={hasMouse} />;
	let shown: Opened = {source, controller: new Controller(source, terminal)};
	let opening: Source | undefined;
	let hasEnded = false;

	/** The screen stays as it is until the other profile has a first frame. */
	async function switchTo(stateDir: string): Promise<Controller> {
		opening = open(stateDir);
		const next = await opened(opening, terminal).finally(() => (opening = undefined));
		if (hasEnded) {
			close(next);
			throw new Error('The program has ended.');
		}
		const last = shown;
		shown = next;
		instance.rerender(appOf(next));
		close(last);
		next.source.follow();
		return next.controller;
	}

	process.on('uncaughtException', finish);
	const started = shown.controller.start();
	// The first rendering and the first zone name are slow, so both are made while the source is still reading.
	renderToString(
		<Box>
			<Text>│ {zoneName(systemZone)}</Text>
		</Box>,
	);
	await Promise.race([started, finished]);

	const instance = render(appOf(shown), {
		alternateScreen: true,
		incrementalRendering: true,
		// Otherwise a CI variable in the environment stops all painting.
		interactive: true,
		// The store publishes only frames that changed, so Ink's throttle would only add delay.
		maxFps: 1000,
		patchConsole: false,
		exitOnCtrlC: false,
	});
	// The rest of the rows load behind the first frame.
	source.follow();
	const exited = instance.waitUntilExit();
	try {
		await Promise.race([exited, finished]);
	} finally {
		hasEnded = true;
		opening?.close();
		shown.controller.close();
		instance.unmount();
		await exited.finally(() => shown.source.close());
		if (lastOutcome) printSections([{prose: lastOutcome}]);
	}
}

function close({controller, source}: Opened): void {
	controller.close();
	source.close();
}

/** An error before the first frame is the caller's, and does not end the program. */
async function opened(source: Source, terminal: Terminal): Promise<Opened> {
	let finish: Terminal['finish'];
	const controller = new Controller(source, {...terminal, finish: error => finish(error)});
	try {
		await new Promise<void>((resolve, reject) => {
			finish = reject;
			controller.start().then(resolve, reject);
		});
	} catch (error) {
		close({controller, source});
		throw error;
	}
	finish = terminal.finish;
	return {controller, source};
}
