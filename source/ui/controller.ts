import {setTimeout as sleep} from 'node:timers/promises';
import type {News, Source} from '../sources/source.js';
import {errorFrom, Failure} from '../util/failure.js';
import {second} from '../util/units.js';
import {Acting} from './acting.js';
import {frameOf} from './frame.js';
import type {Controls, Handler} from './keys/binding.js';
import {characterOf, isLetter} from './keys/names.js';
import {point, type Pointing} from './keys/mouse.js';
import {activeBindings, paletteCommands} from './keys/table.js';
import type {Size} from './layout.js';
import {longestField} from './reducer.js';
import {isAsking, isTyping, type Dialog, type PaneId} from './state.js';
import {FrameStore} from './store.js';
import type {Clip} from './view.js';
import {gatewayView} from './views/gateway/index.js';
import type {Block} from '../terminal/flow.js';

export type Terminal = {
	readonly size: () => Size;
	readonly copy: (text: string) => void;
	readonly suspend: () => void;
	/** Draws another profile from now on, and gives its controller. It fails if that one cannot be opened. */
	readonly switchTo: (stateDir: string) => Promise<Controller>;
	/** Ends the program, with the error that stopped it if there was one. */
	readonly finish: (error?: unknown) => void;
	/** Ends it as interrupted, and prints what an action had done. */
	readonly finishWith: (outcome: readonly Block[]) => void;
};

/** What only the components know, once they have drawn. */
export type Drawn = {dialog?: Dialog; readonly lastTops: Map<PaneId, number>; readonly rowsAbove: Map<PaneId, number>};

/** How long the first frame waits for its other panes, once it has its sessions. */
const firstFrameHold = 20;
const toastTime = 4 * second;
/** More command keys than this at once are a paste, not typing. */
const mostKeysAtOnce = 200;
/** The letters of one word follow each other sooner than this. */
const longestGapInWord = second;

/** Joins the source, the store and the keys. */
export class Controller {
	readonly store: FrameStore;
	readonly drawn: Drawn = {lastTops: new Map(), rowsAbove: new Map()};
	readonly #acting: Acting;
	/** A key may have to wait for an answer, and the keys after it wait their turn. */
	#turns = Promise.resolve();
	#waitingTurns = 0;
	#toastTimer?: NodeJS.Timeout;
	/** Once another profile is open, the keys that were typed ahead are its own. */
	#successor?: Controller;
	/** The last key, if it was a letter that is no command. */
	#stray?: {readonly letter: string; readonly at: number};

	constructor(
		private readonly source: Source,
		private readonly terminal: Terminal,
	) {
		this.store = new FrameStore(source, terminal.size);
		this.#acting = new Acting(source, this.store);
	}

	/** Resolves once there is a first frame to draw. */
	async start(): Promise<void> {
		this.source.listen(this.#hear);
		const {store} = this;
		const hasRows = store.answered(ui => ui.view.panes[ui.focus]?.list?.(ui));
		await Promise.race([store.answered(frameOf), hasRows.then(async () => sleep(firstFrameHold))]);
		if (store.ui?.overview.startsOnProfiles) store.apply({type: 'show', view: gatewayView.id});
		store.update();
	}

	close(): void {
		clearTimeout(this.#toastTimer);
		this.store.close();
	}

	/** Resolves once the keys have been handled. */
	async press(keys: readonly string[]): Promise<void> {
		if (keys.includes('ctrl+z')) this.terminal.suspend();
		return this.#inTurn(async () => {
			if (this.store.state.toast) this.store.apply({type: 'toast', toast: undefined});
			let commands = 0;
			for (const [index, key] of keys.slice(0, longestField + mostKeysAtOnce).entries()) {
				if (this.#successor) return this.#successor.press(keys.slice(index));
				const text = isTyping(this.store.state) ? characterOf(key) : undefined;
				if (text) this.store.apply({type: 'type', text});
				else if (++commands <= mostKeysAtOnce) await this.#run(key);
			}
		});
	}

	/** For Ctrl+C. It does not wait its turn, since the keys before it may be waiting for an answer. */
	readonly interrupt = (): void => {
		if (!this.#acting.leave()) this.terminal.finish();
	};

	/** Pasted text is only ever text, never keys. */
	async paste(pasted: string): Promise<void> {
		const text = pasted
			.slice(0, longestField)
			.replaceAll(/\p{Cc}+/gu, ' ')
			.trim();
		return this.#inTurn(() => {
			if (!isAsking(this.store.state) && isTyping(this.store.state)) this.store.apply({type: 'type', text});
		});
	}

	readonly point = (pointing: Pointing): void =>
		void this.#inTurn(async () => this.#handle(async controls => point(controls, pointing, this.drawn)));

	async #inTurn(handle: () => Promise<void> | void): Promise<void> {
		this.#waitingTurns++;
		this.#turns = this.#turns
			.then(handle)
			.then(() => {
				if (--this.#waitingTurns === 0 && !this.#successor) this.store.update();
			})
			.catch(this.terminal.finish);
		return this.#turns;
	}

	readonly #hear = (news: News): void => {
		if ('error' in news) {
			const message = [news.error.message, this.#acting.lastWord].filter(Boolean).join(' ');
			return this.terminal.finish(errorFrom({...news.error, message}));
		}
		if ('progress' in news) return this.#acting.report(news.progress);
		this.store.answers.take(news.replies);
		this.store.update();
	};

	#say(text: string, isError = false): void {
		this.store.apply({type: 'toast', toast: {text, isError}});
		clearTimeout(this.#toastTimer);
		this.#toastTimer = setTimeout(() => {
			this.store.apply({type: 'toast', toast: undefined});
			this.store.update();
		}, toastTime);
	}

	#copy(clip: Clip | undefined): void {
		if (clip) this.terminal.copy(clip.text);
		this.#say(clip ? `Copied ${clip.what}.` : 'There is nothing to copy here.');
	}

	async #run(key: string): Promise<void> {
		const stray = this.#stray;
		const isInWord = stray && isLetter(key) && performance.now() - stray.at < longestGapInWord;
		await this.#handle(async controls => {
			const binding = activeBindings(controls.ui).find(({keys}) => keys.includes(key));
			this.#stray = !binding && isLetter(key) ? {letter: key, at: performance.now()} : undefined;
			await binding?.run(controls);
			// The word goes on in the preview, so that a name such as Hayes is not `a` and then `yes`.
			if (isInWord && isAsking(this.store.state)) controls.dispatch({type: 'type', text: stray.letter + key});
		});
	}

	async #handle(handler: Handler): Promise<void> {
		const {store, source, terminal, drawn} = this;
		const {ui} = store;
		if (!ui || this.#successor) return;
		const controls: Controls = {
			ui,
			answered: async read => store.answered(read),
			finished: async read => store.answered(read, ({isPending}) => !isPending),
			ask: async (name, params) => source.ask(name, params),
			lastTop: pane => drawn.lastTops.get(pane) ?? Infinity,
			dispatch: (...events) => store.apply(...events),
			say: text => this.#say(text),
			copy: clip => this.#copy(clip),
			request: (request, whatIfs = []) => {
				if (store.state.progress) this.#say('Another action is still running.');
				else this.#acting.preview(request, whatIfs).catch(terminal.finish);
			},
			confirm: () => {
				const {dialog} = store.state;
				// Keys typed ahead, or in a window too small for the dialog, agree to nothing that was seen.
				if (dialog?.kind === 'confirm' && dialog === drawn.dialog)
					this.#acting
						.perform(dialog.preview)
						.then(outcome => outcome && terminal.finishWith(outcome), terminal.finish);
			},
			stopAction: () => this.#acting.stop(),
			press: async key => this.#run(key),
			commands: () => paletteCommands(ui),
			moveDemo: async move => source.moveDemo(move),
			watchIncognito: isOn => source.watchIncognito(isOn),
			switchTo: async stateDir => void (this.#successor = await terminal.switchTo(stateDir)),
			quit: () => terminal.finish(),
		};
		try {
			await handler(controls);
		} catch (error) {
			if (!(error instanceof Failure)) throw error;
			this.#say(error.message, true);
		}
	}
}
