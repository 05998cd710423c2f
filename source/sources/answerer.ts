import {isDeepStrictEqual} from 'node:util';
import {StillWorking, type Context, type SlowWork} from '../questions/context.js';
import {answer, type Ask} from '../questions/index.js';
import {Failure} from '../util/failure.js';
import {memos, type Memos} from '../util/memo.js';
import {Background, restPerCost, type Host} from './background.js';
import type {Reply, Watched} from './source.js';

type Slot = {
	watched: Watched;
	readonly remember: Memos;
	/** The last reply, and the last value that was sent. */
	reply?: Reply;
	sent?: {readonly value: unknown};
	isStale: boolean;
	restUntil: number;
};

type Surroundings = Pick<Host, 'onError' | 'signal'> & {
	readonly about: () => Pick<Context, 'snapshot' | 'clock' | 'mode' | 'proposedSource' | 'neighbours'>;
	readonly onReplies: (replies: readonly Reply[]) => void;
};

/** An answer that takes longer than this is sent without waiting for the others. */
const batchTime = 4;

const isNew = ({watched, reply}: Slot) => reply?.serial !== watched.serial;

/** Keeps the watched questions answered, and sends only the answers that have changed. */
export class Answerer {
	readonly #slots = new Map<string, Slot>();
	readonly #backgrounds = new Map<string, Background<unknown>>();
	#isScheduled = false;
	#timer?: NodeJS.Timeout;

	constructor(private readonly surroundings: Surroundings) {}

	watch(watched: Watched): void {
		const known = this.#slots.get(watched.slot);
		const slot =
			known?.watched.name === watched.name ? known : {watched, remember: memos(), isStale: true, restUntil: 0};
		this.#slots.set(watched.slot, Object.assign(slot, {watched, isStale: true, restUntil: 0}));
		this.#schedule();
	}

	unwatch(slot: string): void {
		this.#slots.delete(slot);
	}

	/** Has every question answered again. */
	readonly refresh = (): void => {
		for (const slot of this.#slots.values()) slot.isStale = true;
		this.#schedule();
	};

	readonly ask: Ask = (name, params) => answer(this.#context(memos()), name, params);

	#context(remember: Memos, about = this.surroundings.about()): Context {
		return {...about, isLive: true, remember, slowly: this.#slowly};
	}

	readonly #slowly = <T>(work: SlowWork<T>): T => {
		const background =
			this.#backgrounds.get(work.name) ?? new Background({...this.surroundings, onChange: this.refresh});
		this.#backgrounds.set(work.name, background);
		return background.read(work) as T;
	};

	#schedule(): void {
		if (this.#isScheduled) return;
		this.#isScheduled = true;
		setImmediate(() => {
			this.#isScheduled = false;
			try {
				if (!this.surroundings.signal.aborted) this.#answerStale();
			} catch (error) {
				this.surroundings.onError(error);
			}
		});
	}

	/** New questions come first, since a key is waiting for them. A costly old one rests between its answers. */
	#answerStale(): void {
		const began = performance.now();
		const about = this.surroundings.about();
		const stale = [...this.#slots.values()].filter(slot => slot.isStale);
		const due = stale.filter(slot => slot.restUntil <= began).sort((a, b) => Number(isNew(b)) - Number(isNew(a)));
		const replies: Reply[] = [];
		for (const slot of due) {
			const start = performance.now();
			if (start - began > batchTime) break;
			const reply = this.#replyTo(slot, this.#context(slot.remember, about));
			const end = performance.now();
			if (isNew(slot) || !isRepeat(slot.reply, reply)) replies.push(reply);
			Object.assign(slot, {reply, isStale: false, restUntil: end + restPerCost * (end - start)});
		}
		if (replies.length > 0) this.surroundings.onReplies(replies);

		const wait = Math.min(...stale.filter(slot => slot.isStale).map(slot => slot.restUntil)) - performance.now();
		clearTimeout(this.#timer);
		if (wait <= 0) this.#schedule();
		else if (wait < Infinity) this.#timer = setTimeout(() => this.#schedule(), wait).unref();
	}

	#replyTo(slot: Slot, context: Context): Reply {
		const {name, params, serial} = slot.watched;
		const to = {slot: slot.watched.slot, serial};
		try {
			const value = answer(context, name, params as never);
			if (slot.sent && isDeepStrictEqual(value, slot.sent.value)) return {...to, status: 'same'};
			slot.sent = {value};
			return {...to, status: 'answered', value};
		} catch (error) {
			if (error instanceof StillWorking) return {...to, status: 'working'};
			if (error instanceof Failure) return {...to, status: 'failed', message: error.message};
			throw error;
		}
	}
}

function isRepeat(last: Reply | undefined, next: Reply): boolean {
	return next.status === 'same'
		? last?.status === 'same' || last?.status === 'answered'
		: isDeepStrictEqual(last, next);
}
