import type {Request} from '../actions/context.js';
import type {Message} from '../model/routing/message.js';
import type {DmScope} from '../model/settings.js';
import type {AnswerOf, ParamsOf, QuestionName} from '../questions/index.js';
import type {Block} from '../terminal/flow.js';
import type {FailureData} from '../util/failure.js';

/** A question that is kept answered. A new one in the same slot replaces it, and has a higher serial. */
export type Watched = {
	readonly slot: string;
	readonly serial: number;
	readonly name: QuestionName;
	readonly params: unknown;
};

/** `same` means the slot's last value, which is not sent again. */
export type Reply = Pick<Watched, 'slot' | 'serial'> &
	(
		| {readonly status: 'working' | 'same'}
		| {readonly status: 'answered'; readonly value: unknown}
		| {readonly status: 'failed'; readonly message: string}
	);

export type News =
	| {readonly replies: readonly Reply[]}
	/** The step that a running action has reached. */
	| {readonly progress: string}
	/** The source cannot go on. */
	| {readonly error: FailureData};

/** An action's preview. Only what was shown under its `id` can be performed. */
export type ShownPreview = {
	readonly id: number;
	readonly verb: string;
	readonly title: string;
	readonly blocks: readonly Block[];
};

export type ShownOutcome = {
	readonly blocks: readonly Block[];
	/** Every call was run, and did as planned. */
	readonly isDone: boolean;
	readonly changedTo?: ShownPreview;
	readonly undo?: Request;
};

export type DemoMove =
	| {readonly kind: 'step' | 'jump-day'}
	| {readonly kind: 'adopt'; readonly scope: DmScope}
	| {readonly kind: 'send'; readonly message: Message; readonly text: string};

/** All that the UI knows of a gateway. Everything that goes in or comes out is plain data. */
export type Source = {
	listen(listener: (news: News) => void): void;
	/** Until this is called, the answers are about the newest rows as they were at the start. */
	follow(): void;
	watch(watched: Watched): void;
	unwatch(slot: string): void;
	/** Answers once. */
	ask<Name extends QuestionName>(name: Name, params: ParamsOf<Name>): Promise<AnswerOf<Name>>;
	/** Pausing keeps every answer as of now. The demo also waits while the operator decides on an action. */
	hold(holding: {readonly isPaused: boolean; readonly isDeciding: boolean}): void;
	/** `whatIfs` are settings on screen that are not the real ones. */
	preview(request: Request, whatIfs: readonly string[]): Promise<ShownPreview>;
	perform(previewId: number): Promise<ShownOutcome>;
	/** Stops the running action after its current call. A second time, it cuts that call off. */
	interrupt(): void;
	/** Has the gateway send its events, where only they show incognito sessions. */
	watchIncognito(isOn: boolean): void;
	/** A `send` says what became of the message. */
	moveDemo(move: DemoMove): Promise<string | undefined>;
	close(): void;
};
