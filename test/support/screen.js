import {deepStrictEqual} from 'node:assert';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {renderToString} from 'ink';
import {createElement} from 'react';
import {parseArguments} from '../../source/cli/flags.js';
import {DirectorySource} from '../../source/sources/directory.js';
import {setUp} from '../../source/sources/setup.js';
import {Screen as ScreenComponent} from '../../source/ui/components/screen.js';
import {Controller} from '../../source/ui/controller.js';
import {frameOf} from '../../source/ui/frame.js';
import {keyNames} from '../../source/ui/keys/names.js';

/** Copies a value as the way to the worker would, and fails if anything is lost by it. */
function crossed(value) {
	const copy = structuredClone(value);
	deepStrictEqual(copy, value);
	return copy;
}

function acrossThreads(source) {
	const methods = ['follow', 'watch', 'unwatch', 'ask', 'hold', 'preview', 'perform', 'moveDemo', 'close'];
	const call =
		method =>
		async (...args) =>
			crossed(await source[method](...crossed(args)));
	return {
		...Object.fromEntries(methods.map(method => [method, call(method)])),
		listen: listener => source.listen(news => listener(crossed(news))),
	};
}

/** The UI with no terminal, no worker and no process, for tests that press thousands of keys. */
export class Screen {
	/** The commands that it would have run. */
	ran = [];
	size = {width: 120, height: 36};
	error;
	clipboard;
	#drawn;

	static async open(args) {
		const screen = new Screen();
		const setup = await setUp(parseArguments(args).flags, {HOME: '/nonexistent'}, false);
		const context = await setup.actionContext();
		context.executor.checkVersion = async () => void screen.ran.push('--version');
		screen.source = acrossThreads(new DirectorySource({...setup, actionContext: async () => context}));
		screen.controller = new Controller(screen.source, {
			size: () => screen.size,
			copy: text => (screen.clipboard = text),
			suspend() {},
			finish: error => (screen.error ??= error),
		});
		await screen.controller.start();
		screen.source.follow();
		return screen;
	}

	close = () => {
		this.controller.close();
		this.source.close();
	};

	get state() {
		return this.controller.store.state;
	}

	/** Drawing is the slow part, so it waits until a test looks. */
	get text() {
		const {store, drawn} = this.controller;
		const frame = store.frame();
		if (this.#drawn?.frame !== frame) {
			const element = createElement(ScreenComponent, {frame, drawn, palette: 'none'});
			this.#drawn = {frame, text: renderToString(element, {columns: this.size.width})};
		}
		return this.#drawn.text;
	}

	/** Types as a person does: whatever a key starts, a preview included, is on screen before the next one. */
	async type(text) {
		const {store, drawn} = this.controller;
		for (const character of text) {
			await this.controller.press(keyNames(character, {}));
			while (this.state.dialog?.kind === 'preparing' && !this.error) await nextTurn();
			if (this.error) return;
			await store.answered(frameOf);
			store.update();
			if (this.state.dialog?.kind === 'confirm' && this.state.dialog !== drawn.dialog) void this.text;
		}
	}

	async until(pattern) {
		while (!pattern.test(this.text) && !this.error) await nextTurn();
	}
}
