import type {Source} from '../sources/source.js';
import {sameInputs} from '../util/memo.js';
import {Answers} from './answers.js';
import {frameOf, settling, type Frame} from './frame.js';
import type {Size} from './layout.js';
import {reduce} from './reducer.js';
import {initialState, type State} from './state.js';
import type {UiEvent} from './ui-event.js';
import {focusIn, type Ui} from './view.js';
import {viewNamed} from './views/index.js';

/** Most replies come sooner than this, and a frame that waits for them is drawn once and not twice. */
const longestHold = 5;

/** Holds the state and the answers, and tells React when the frame that they make has changed. */
export class FrameStore {
	state: State = initialState;
	readonly answers: Answers;
	#frame?: Frame;
	#drawnFrom?: readonly unknown[];
	#listener?: () => void;
	#hold?: NodeJS.Timeout;
	#holding?: readonly boolean[];
	readonly #waiters = new Set<() => void>();

	constructor(
		private readonly source: Source,
		private readonly size: () => Size,
	) {
		this.answers = new Answers(source);
	}

	readonly frame = (): Frame | undefined => this.#frame;

	readonly subscribe = (listener: () => void): (() => void) => {
		this.#listener = listener;
		return () => (this.#listener = undefined);
	};

	/** Unset until the source has said what it is reading. */
	get ui(): Ui | undefined {
		const {state} = this;
		const {ask} = this.answers;
		const view = viewNamed(state.view);
		const overview = ask('overview', {}).value;
		return overview && {state, view, focus: focusIn(view, state), overview, size: this.size(), ask};
	}

	/** Changes the state. It is drawn at the next `update`. */
	apply(...events: ReadonlyArray<UiEvent | undefined>): void {
		for (const event of events) if (event) this.state = reduce(this.state, event);
	}

	/** Waits until the source has replied to every question that `read` asks. A reply can be that it is still working. */
	async answered<T>(read: (ui: Ui) => T, isReady: (value: T) => boolean = () => true): Promise<T> {
		for (;;) {
			this.answers.isAwaited = false;
			const {ui} = this;
			const result = ui && {value: read(ui)};
			if (result && !(this.answers.isAwaited as boolean) && isReady(result.value)) return result.value;
			await new Promise<void>(resolve => {
				this.#waiters.add(resolve);
				this.#draw();
			});
		}
	}

	/** For after a key, a reply or a resize. */
	readonly update = (): void => {
		this.#draw();
		for (const wake of this.#waiters) wake();
		this.#waiters.clear();
	};

	close(): void {
		clearTimeout(this.#hold);
	}

	#draw(isOverdue = false): void {
		const before = this.ui;
		if (before) this.apply(...settling(before));
		this.answers.begin();
		const {ui} = this;
		const frame = ui && frameOf(ui);
		if (this.#waiters.size === 0) this.answers.dropUnasked();
		this.#tellSource();
		if (!frame) return;

		const {isAwaited, version} = this.answers;
		if (isAwaited && !isOverdue) return void (this.#hold ??= setTimeout(() => this.#draw(true), longestHold));
		clearTimeout(this.#hold);
		this.#hold = undefined;
		const inputs = [frame.state, version, isAwaited, frame.size.width, frame.size.height];
		if (sameInputs(this.#drawnFrom, inputs)) return;
		this.#drawnFrom = inputs;
		this.#frame = frame;
		this.#listener?.();
	}

	#tellSource(): void {
		const {paused: isPaused, dialog, progress} = this.state;
		const isDeciding = dialog !== undefined || progress !== undefined;
		if (!sameInputs(this.#holding, [isPaused, isDeciding])) this.source.hold({isPaused, isDeciding});
		this.#holding = [isPaused, isDeciding];
	}
}
