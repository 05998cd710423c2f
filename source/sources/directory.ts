import type {Request} from '../actions/context.js';
import {perform, previewAfresh, undoOf} from '../actions/perform.js';
import {requireAllowed, type Preview} from '../actions/preview.js';
import {requireLocalSessions} from '../analysis/remote.js';
import type {GatewayFollower} from '../connection/follower.js';
import type {AnswerOf, ParamsOf, QuestionName} from '../questions/index.js';
import {LiveState} from '../store/live.js';
import {type Snapshot} from '../store/snapshot.js';
import {failureData, usageError} from '../util/failure.js';
import {Interruption} from '../util/interruption.js';
import {second} from '../util/units.js';
import {outcomeBlocks, previewBlocks, questionOf} from '../wording/action.js';
import {Answerer} from './answerer.js';
import {reportMessages} from './message-news.js';
import {Neighbours} from './neighbours.js';
import type {Launch} from './profiles.js';
import type {Setup} from './setup.js';
import type {DemoMove, News, ShownOutcome, ShownPreview, Source, Watched} from './source.js';

const clockInterval = 5 * second;
const demoInterval = 1.5 * second;

/** A state directory as a source, read in the thread that makes it. */
export class DirectorySource implements Source {
	readonly #live: LiveState;
	readonly #answerer: Answerer;
	readonly #stop = new AbortController();
	readonly #timers: NodeJS.Timeout[] = [];
	#listener?: (news: News) => void;
	/** The moment that the answers are about. */
	#shown: Snapshot;
	#isPaused = false;
	#isDemoWaiting = false;
	#gateway?: Promise<GatewayFollower>;
	#previews = 0;
	#preview?: Preview;
	#interruption?: Interruption;

	/** `launch` is what the program was started with, from which the other profiles are found. */
	constructor(
		private readonly setup: Setup,
		launch?: Launch,
	) {
		const {reader, mode, proposedSource} = setup;
		this.#live = new LiveState(reader);
		requireLocalSessions(this.#live.snapshot);
		this.#shown = this.#present();
		const others =
			launch && !setup.demo
				? new Neighbours(launch, {
						onChange: () => this.#answerer.refresh(),
						onError: this.#fail,
						signal: this.#stop.signal,
					})
				: undefined;
		const profiles = others && (() => others.around(this.#shown));
		this.#answerer = new Answerer({
			about: () => ({snapshot: this.#shown, mode, proposedSource, profiles}),
			onReplies: replies => this.#listener?.({replies}),
			onError: this.#fail,
			signal: this.#stop.signal,
		});
	}

	listen(listener: (news: News) => void): void {
		this.#listener = listener;
	}

	follow(): void {
		const {demo} = this.setup;
		this.#timers.push(setInterval(this.#advance, clockInterval));
		if (demo) this.#timers.push(setInterval(() => this.#isDemoWaiting || demo.step(), demoInterval));
		const report = reportMessages(this.#live, this.setup.now, true);
		const onSnapshot = () => {
			this.#advance();
			report();
		};
		this.#live.start({onSnapshot, onError: this.#fail});
		report();
		// Its cryptography takes a while to load, and the first frame needs none of it.
		this.#gateway = import('./follow-gateway.js').then(({followGateway}) =>
			followGateway(this.#live, this.setup, {signal: this.#stop.signal, onError: this.#fail}),
		);
		this.#gateway.catch(this.#fail);
	}

	watchIncognito(isOn: boolean): void {
		this.#gateway?.then(gateway => (gateway.watchesIncognito = isOn)).catch(this.#fail);
	}

	watch(watched: Watched): void {
		this.#answerer.watch(watched);
	}

	unwatch(slot: string): void {
		this.#answerer.unwatch(slot);
	}

	async ask<Name extends QuestionName>(name: Name, params: ParamsOf<Name>): Promise<AnswerOf<Name>> {
		return Promise.resolve(this.#answerer.ask(name, params));
	}

	hold({isPaused, isDeciding}: {readonly isPaused: boolean; readonly isDeciding: boolean}): void {
		this.#isDemoWaiting = isPaused || isDeciding;
		// Pausing the demo stops its gateway instead, so that a single step still shows.
		if (this.setup.demo || isPaused === this.#isPaused) return;
		this.#isPaused = isPaused;
		this.#shown = this.#shown.with({isPaused: isPaused && this.#shown.complete});
		this.#advance();
	}

	async preview(request: Request, whatIfs: readonly string[]): Promise<ShownPreview> {
		const id = ++this.#previews;
		this.#preview = undefined;
		const context = await this.setup.actionContext();
		requireAllowed({...context, whatIfs: [...context.whatIfs, ...whatIfs]});
		return this.#show(id, await previewAfresh(context, request));
	}

	async perform(previewId: number): Promise<ShownOutcome> {
		const preview = previewId === this.#previews ? this.#preview : undefined;
		if (!preview) throw usageError('That preview is no longer the latest. Nothing was changed.');
		this.#preview = undefined;
		const interruption = (this.#interruption = new Interruption());
		const report = (progress: string) => this.#listener?.({progress});
		const outcome = await perform(await this.setup.actionContext(), preview, report, interruption);
		const {now, zone} = this.#present();
		return {
			blocks: outcomeBlocks(outcome, {now, zone}),
			isDone: !outcome.failure,
			undo: undoOf(preview, outcome),
			changedTo: outcome.changedTo && this.#show(++this.#previews, outcome.changedTo),
		};
	}

	interrupt(): void {
		this.#interruption?.request();
	}

	async moveDemo(move: DemoMove): Promise<string | undefined> {
		const {demo} = this.setup;
		if (move.kind === 'step') demo?.step();
		if (move.kind === 'jump-day') demo?.jumpDay();
		if (move.kind === 'adopt') demo?.adoptScope(move.scope);
		this.#live.wake();
		return Promise.resolve(move.kind === 'send' ? demo?.send(move.message, move.text) : undefined);
	}

	close(): void {
		this.#stop.abort();
		for (const timer of this.#timers) clearInterval(timer);
		this.#live.stop();
		this.setup.demo?.close();
	}

	#show(id: number, preview: Preview): ShownPreview {
		if (id === this.#previews) this.#preview = preview;
		return {id, verb: preview.request.kind, title: questionOf(preview), blocks: previewBlocks(preview)};
	}

	#present(): Snapshot {
		const {snapshot} = this.#live;
		// A pause begins only once everything has been read, since half a list would pass for the whole.
		return snapshot.with({now: this.setup.now(snapshot.zone), isPaused: this.#isPaused && snapshot.complete});
	}

	readonly #advance = (): void => {
		if (this.#shown.moment.isPaused) return;
		this.#shown = this.#present();
		this.#answerer.refresh();
	};

	readonly #fail = (error: unknown): void => this.#listener?.({error: failureData(error)});
}
