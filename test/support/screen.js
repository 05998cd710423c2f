import {setImmediate as nextTurn} from 'node:timers/promises';
import {parseArguments} from '../../source/cli/flags.js';
import {setUp} from '../../source/cli/setup.js';
import {Controller} from '../../source/ui/controller.js';
import {keyNames} from '../../source/ui/keys.js';

/** The UI with no terminal and no process, for tests that press thousands of keys. */
export class Screen {
	/** The commands that it would have run. */
	ran = [];
	error;

	static async open(args) {
		const screen = new Screen();
		const setup = await setUp(parseArguments(args).flags, {HOME: '/nonexistent'}, false);
		const context = await setup.context();
		context.executor.checkVersion = async () => void screen.ran.push('--version');
		screen.controller = new Controller(
			{...setup, context: async () => context},
			{
				palette: 'none',
				size: () => ({width: 120, height: 36}),
				copy() {},
				suspend() {},
				finish: error => (screen.error ??= error),
			},
		);
		screen.close = screen.controller.subscribe(() => {});
		return screen;
	}

	get text() {
		const {header, panels, footer} = this.controller.picture();
		return [...header, ...panels.flatMap(panel => panel.rows), footer].join('\n');
	}

	/** Types as a person does: whatever a key starts, a preview included, is on screen before the next one. */
	async type(text) {
		for (const character of text) {
			this.controller.press(keyNames(character, {}));
			while (/Reading the store…/.test(this.text) && !this.error) await nextTurn();
		}
	}

	async until(pattern) {
		while (!pattern.test(this.text) && !this.error) await nextTurn();
	}
}
