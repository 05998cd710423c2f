import {isDeepStrictEqual} from 'node:util';
import {requireLocalSessions} from '../analysis/remote.js';
import type {Setup} from '../cli/setup.js';
import {LiveState} from '../store/live.js';
import {held, type Snapshot} from '../store/snapshot.js';
import type {Palette} from '../terminal/line.js';
import {Failure} from '../util/failure.js';
import {second} from '../util/units.js';
import {openPreview, runConfirmed, type Surface} from './acting.js';
import {activeBindings} from './bindings/index.js';
import type {Controls} from './controls.js';
import {Derived} from './derived.js';
import {buildFrame, innerSize, viewOf, type Frame} from './frame.js';
import {characterOf} from './keys.js';
import type {Size} from './layout.js';
import {pictureOf, type Picture} from './picture.js';
import {longestField, reduce, type Action} from './reducer.js';
import {initialState, isAsking, type Dialog} from './state.js';
import type {Clip, Scene} from './view.js';

export type Terminal = {
	readonly palette: Palette;
	readonly size: () => Size;
	readonly copy: (text: string) => void;
	readonly suspend: () => void;
	/** Ends the program, with the error that stopped it if there was one. */
	readonly finish: (error?: unknown) => void;
};

const clockInterval = 5 * second;
const demoInterval = 1.5 * second;
const toastTime = 4 * second;
/** More command keys than this at once are a paste, not typing. */
const mostKeysAtOnce = 200;

/** Joins the live state, the reducer and the keys, and hands React a finished picture. */
export class Controller {
	#state = initialState;
	#snapshot: Snapshot;
	#now = 0;
	#frame?: Frame;
	#picture: Picture;
	#drawnDialog?: Dialog;
	#listener?: () => void;
	#toastTimer?: NodeJS.Timeout;
	readonly #live: LiveState;
	readonly #derived: Derived;
	readonly #stop = new AbortController();

	constructor(
		private readonly setup: Setup,
		private readonly terminal: Terminal,
	) {
		this.#live = new LiveState(setup.reader);
		this.#snapshot = this.#live.snapshot;
		requireLocalSessions(this.#snapshot);
		this.#derived = new Derived({redraw: this.redraw, fail: terminal.finish, signal: this.#stop.signal});
		this.#picture = pictureOf(this.#currentFrame(), terminal.palette);
	}

	readonly picture = (): Picture => this.#picture;

	/** Loading and following begin only here, once the first frame is on the screen. */
	readonly subscribe = (listener: () => void): (() => void) => {
		this.#listener = listener;
		const {demo} = this.setup;
		const timers = [
			setInterval(this.redraw, clockInterval),
			demo && setInterval(() => this.#isDemoRunning && demo.step(), demoInterval),
		];
		this.#live.start({onSnapshot: this.redraw, onError: this.terminal.finish});
		return () => {
			for (const timer of [...timers, this.#toastTimer]) clearTimeout(timer);
			this.#stop.abort();
			this.#live.stop();
		};
	};

	readonly redraw = (): void => {
		if (this.#stop.signal.aborted) return;
		this.#frame = undefined;
		const picture = pictureOf(this.#currentFrame(), this.terminal.palette);
		this.#drawnDialog = picture.panels.length > 0 ? this.#state.dialog : undefined;
		if (isDeepStrictEqual(picture, this.#picture)) return;
		this.#picture = picture;
		this.#listener?.();
	};

	press(keys: readonly string[]): void {
		if (this.#state.toast) this.#apply({type: 'toast', toast: undefined});
		let commands = 0;
		for (const key of keys.slice(0, longestField + mostKeysAtOnce)) {
			const text = this.#isTyping ? characterOf(key) : undefined;
			if (key === 'ctrl+z') this.terminal.suspend();
			else if (text) this.#apply({type: 'type', text});
			else if (++commands <= mostKeysAtOnce) this.#run(key);
		}
		this.redraw();
	}

	/** Pasted text is only ever text, never keys. */
	paste(text: string): void {
		if (!this.#state.dialog)
			this.#apply({
				type: 'type',
				text: text
					.slice(0, longestField)
					.replaceAll(/\p{Cc}+/gu, ' ')
					.trim(),
			});
		this.redraw();
	}

	get #isTyping(): boolean {
		return this.#state.dialog ? isAsking(this.#state) : this.#state.editing !== undefined;
	}

	/** The demo waits while the operator decides on an action, which its own traffic would otherwise overtake. */
	get #isDemoRunning(): boolean {
		const {paused, dialog, progress} = this.#state;
		return !paused && !dialog && !progress;
	}

	get #scene(): Scene {
		// Pausing the demo stops its gateway instead, so that a single step still shows.
		const isHeld = this.#state.paused && !this.setup.demo;
		if (!isHeld) {
			this.#snapshot = this.#live.snapshot;
			this.#now = this.setup.now(this.#snapshot.zone);
		} else if (!this.#snapshot.heldTranscripts) this.#snapshot = held(this.#snapshot);
		const clock = {now: this.#now, zone: this.#snapshot.zone};
		return {state: this.#state, snapshot: this.#snapshot, clock, derived: this.#derived, setup: this.setup};
	}

	#currentFrame(): Frame {
		if (this.#frame) return this.#frame;
		const frame = buildFrame(this.#scene, this.terminal.size());
		for (const {body} of frame.panels) this.#apply(...(body.settle ?? []));
		return (this.#frame = frame);
	}

	#apply(...actions: ReadonlyArray<Action | undefined>): void {
		for (const action of actions) {
			if (action) this.#state = reduce(this.#state, action);
		}
		this.#frame = undefined;
	}

	#say(text: string, isError = false): void {
		this.#apply({type: 'toast', toast: {text, isError}});
		clearTimeout(this.#toastTimer);
		this.#toastTimer = setTimeout(() => this.#surface.dispatch({type: 'toast', toast: undefined}), toastTime);
	}

	#copy(clip: Clip | undefined): void {
		if (clip) this.terminal.copy(clip.text);
		this.#say(clip ? `Copied ${clip.what}.` : 'There is nothing to copy here.');
	}

	get #surface(): Surface {
		return {
			state: () => this.#state,
			dispatch: (...actions) => {
				this.#apply(...actions);
				this.redraw();
			},
		};
	}

	#run(key: string): void {
		const scene = this.#scene;
		const {setup, terminal} = this;
		const controls: Controls = {
			scene,
			focused: () => {
				const panel = this.#currentFrame().panels.find(({isFocused}) => isFocused);
				return {body: panel?.body, rows: panel ? innerSize(panel.area).height : 0};
			},
			session: () => viewOf(scene).session?.(),
			dispatch: (...actions) => this.#apply(...actions),
			say: text => this.#say(text),
			copy: clip => this.#copy(clip),
			request: (request, whatIfs = []) => {
				if (scene.state.progress) this.#say('Another action is still running.');
				else openPreview(setup.context, this.#surface, request, whatIfs).catch(terminal.finish);
			},
			confirm: () => {
				const {dialog} = scene.state;
				// Keys typed ahead, or in a window too small for the dialog, agree to nothing that was seen.
				if (dialog?.kind === 'confirm' && dialog === this.#drawnDialog)
					runConfirmed(setup.context, this.#surface, dialog.preview).catch(terminal.finish);
			},
			quit: () => terminal.finish(),
		};
		try {
			activeBindings(scene)
				.find(binding => binding.keys.includes(key))
				?.run(controls, key);
		} catch (error) {
			if (!(error instanceof Failure)) throw error;
			this.#say(error.message, true);
		}
	}
}
