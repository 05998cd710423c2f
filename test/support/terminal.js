import {fileURLToPath} from 'node:url';
import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import {spawn} from 'node-pty';

export const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const sequences = {
	enter: '\r',
	esc: '\u001B',
	tab: '\t',
	space: ' ',
	backspace: '\u007F',
	up: '\u001B[A',
	down: '\u001B[B',
	right: '\u001B[C',
	left: '\u001B[D',
	pgup: '\u001B[5~',
	pgdn: '\u001B[6~',
	home: '\u001B[H',
	delete: '\u001B[3~',
	'ctrl+left': '\u001B[1;5D',
	'ctrl+c': '\u0003',
	'ctrl+u': '\u0015',
	'ctrl+z': '\u001A',
};

/** The built program on a real pty, seen through a terminal emulator. Tests, the benchmark and the pictures all drive it. */
export class Terminal {
	/** Every byte the program wrote. */
	output = '';
	clipboard;
	title;
	/** Called with output as it arrives, before the emulator has spent any time on it. */
	onOutput;
	#listeners = new Set();
	#hasExited = false;

	constructor(args, {columns = 120, rows = 36, env = {}, command = [process.execPath, cli]} = {}) {
		this.emulator = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
		this.emulator.loadAddon(new unicode11.Unicode11Addon());
		this.emulator.unicode.activeVersion = '11';
		this.emulator.onTitleChange(title => (this.title = title));
		this.emulator.parser.registerOscHandler(52, data => {
			this.clipboard = Buffer.from(data.split(';')[1], 'base64').toString();
			return true;
		});

		const base = {PATH: process.env.PATH, HOME: '/nonexistent', TERM: 'xterm-256color', TZ: 'UTC'};
		this.process = spawn(command[0], [...command.slice(1), ...args], {cols: columns, rows, env: {...base, ...env}});
		this.process.onData(data => {
			this.output += data;
			this.onOutput?.(data);
			this.emulator.write(data, () => this.#notify());
		});
		this.exited = new Promise(resolve => {
			this.process.onExit(({exitCode, signal}) => {
				this.signal = signal;
				this.emulator.write('', () => {
					this.#hasExited = true;
					this.#notify();
					resolve(exitCode);
				});
			});
		});
	}

	get lines() {
		const buffer = this.emulator.buffer.active;
		return Array.from({length: this.emulator.rows}, (_, row) =>
			buffer.getLine(buffer.baseY + row).translateToString(true),
		);
	}

	get screen() {
		return this.lines.join('\n');
	}

	/** The selected row of the pane that has the keys. */
	get selected() {
		return /┃ ▸ ([^┃\n]*)/.exec(this.screen)?.[1].trim() ?? '';
	}

	/** Whether the terminal is back as the shell left it. */
	get isRestored() {
		const cursorShown = this.output.lastIndexOf('\u001B[?25h') > this.output.lastIndexOf('\u001B[?25l');
		return this.emulator.buffer.active.type === 'normal' && cursorShown && !this.emulator.modes.bracketedPasteMode;
	}

	/** Sends named keys, or any other text as it is. */
	press(...keys) {
		for (const key of keys) this.process.write(sequences[key] ?? key);
	}

	paste(text) {
		this.process.write(`\u001B[200~${text}\u001B[201~`);
	}

	resize(columns, rows) {
		this.emulator.resize(columns, rows);
		this.process.resize(columns, rows);
	}

	/** Waits until the screen shows some text, matches a pattern, or satisfies a function. */
	async until(wanted, patience = Number(process.env.PATIENCE ?? 20_000)) {
		const holds = () => {
			// Halfway through a frame the screen is neither the old one nor the new.
			if (this.emulator.modes.synchronizedOutputMode) return false;
			if (typeof wanted === 'function') return wanted(this);
			return typeof wanted === 'string' ? this.screen.includes(wanted) : wanted.test(this.screen);
		};
		const failure = new Error();
		await new Promise((resolve, reject) => {
			const end = outcome => {
				clearTimeout(timer);
				this.#listeners.delete(check);
				failure.message = `Never saw ${wanted}. The screen:\n${this.screen}`;
				outcome(failure);
			};
			const check = () => (holds() ? end(resolve) : this.#hasExited && end(reject));
			const timer = setTimeout(() => end(reject), patience);
			this.#listeners.add(check);
			check();
		});
	}

	async selects(text) {
		await this.until(Object.assign(() => this.selected.includes(text), {toString: () => `"${text}" selected`}));
	}

	/** Waits for the first frame, and for the program to be listening to keys. */
	async ready() {
		await this.until(() => this.screen.includes('clawloupe') && this.emulator.modes.bracketedPasteMode);
		return this;
	}

	async close() {
		if (!this.#hasExited) this.process.kill('SIGTERM');
		await this.exited;
	}

	#notify() {
		for (const listener of [...this.#listeners]) listener();
	}
}
