import type {Request} from '../actions/context.js';
import type {ShownPreview, Source} from '../sources/source.js';
import {Failure} from '../util/failure.js';
import type {Dialog} from './state.js';
import type {FrameStore} from './store.js';

function refusalOf(error: unknown): Dialog {
	if (error instanceof Failure) return {kind: 'refused', message: error.message};
	throw error;
}

/** Takes an action through its dialogs. The screen stays live meanwhile. */
export class Acting {
	#running?: ShownPreview;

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

	async perform(preview: ShownPreview): Promise<void> {
		this.#running = preview;
		this.store.apply({type: 'dialog', dialog: undefined});
		this.report('Starting');
		const dialog = await this.source
			.perform(preview.id)
			.then((outcome): Dialog => ({kind: 'outcome', outcome}), refusalOf);
		this.#running = undefined;
		this.store.apply({type: 'progress', text: undefined}, {type: 'dialog', dialog});
		this.store.update();
	}

	report(step: string): void {
		this.store.apply({type: 'progress', text: this.#running && `${this.#running.title}: ${step}`});
		this.store.update();
	}
}
