import type {Request} from '../actions/context.js';
import type {ShownPreview, Source} from '../sources/source.js';
import type {Block} from '../terminal/flow.js';
import {Failure} from '../util/failure.js';
import {onEndingSignals} from '../util/interruption.js';
import type {Dialog} from './state.js';
import type {FrameStore} from './store.js';

function refusalOf(error: unknown): Dialog {
	if (error instanceof Failure) return {kind: 'refused', message: error.message};
	throw error;
}

type Running = {readonly preview: ShownPreview; isStopping: boolean; isLeaving: boolean};

/** Takes an action through its dialogs. The screen stays live meanwhile. */
export class Acting {
	#running?: Running;
	#step = '';

	constructor(
		private readonly source: Source,
		private readonly store: FrameStore,
	) {}

	/** Opens the dialog at once, so that its target is fixed and further keys are text and not commands. */
	async preview(request: Request, whatIfs: readonly string[]): Promise<void> {
		const preparing: Dialog = {kind: 'preparing'};
		this.store.apply({type: 'dialog', dialog: preparing});
		const dialog = await this.source
			.preview(request, whatIfs)
			.then((preview): Dialog => ({kind: 'confirm', preview}), refusalOf);
		if (this.store.state.dialog !== preparing) return;
		this.store.apply({type: 'dialog', dialog});
		this.store.update();
	}

	/** It gives the outcome if the program was told to end meanwhile. That must then be printed, since no screen is left to show it. */
	async perform(preview: ShownPreview): Promise<readonly Block[] | undefined> {
		const running: Running = {preview, isStopping: false, isLeaving: false};
		this.#running = running;
		this.store.apply({type: 'dialog', dialog: undefined});
		this.report('Starting');
		const release = onEndingSignals(() => this.leave());
		const dialog = await this.source
			.perform(preview.id)
			.then((outcome): Dialog => ({kind: 'outcome', outcome}), refusalOf)
			.finally(release);
		this.#running = undefined;
		if (running.isLeaving) return dialog.kind === 'outcome' ? dialog.outcome.blocks : [['Nothing was changed.']];
		this.store.apply({type: 'progress', text: undefined}, {type: 'dialog', dialog});
		this.store.update();
		return undefined;
	}

	/** Lets the current call finish, and runs no other. */
	stop(): void {
		if (!this.#running || this.#running.isStopping) return;
		this.#running.isStopping = true;
		this.source.interrupt();
		this.report(this.#step);
	}

	/** The same, and then the program ends. A second time, it cuts the call off. It says whether an action is running. */
	leave(): boolean {
		if (!this.#running) return false;
		if (this.#running.isLeaving) this.source.interrupt();
		this.#running.isLeaving = true;
		this.stop();
		return true;
	}

	/** How far the running action had come, for when its source has died. */
	get lastWord(): string | undefined {
		return this.#running && `${this.#running.preview.title} was under way (${this.#step}), so look at what is left.`;
	}

	report(step: string): void {
		this.#step = step;
		const {preview, isStopping} = this.#running ?? {};
		const text = preview && `${preview.title}: ${step}${isStopping ? ', and then stopping' : ''}`;
		this.store.apply({type: 'progress', text});
		this.store.update();
	}
}
