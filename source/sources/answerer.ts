import {isDeepStrictEqual} from 'node:util';
import {stillWorking, StillWorking, type Context, type Work} from '../questions/context.js';
import {answer, type AnswerOf, type Ask, type ParamsOf, type QuestionName} from '../questions/index.js';
import {Failure} from '../util/failure.js';
import {Background, restPerCost, type Host} from './background.js';
import type {Reply, Watched} from './source.js';
import {traced} from '../util/derived.js';
import {ChangedSincePause} from '../util/inputs.js';

type Slot = {
	watched: Watched;
	/** The background work that it has read. */
	readonly works: Set<unknown>;
	place?: {readonly list: string; readonly value: unknown};
	/** The last reply, and the last value that was sent. */
	reply?: Reply;
	sent?: {readonly value: unknown};
	isStale: boolean;
	restUntil: number;
};

type AnswerHost = Pick<Host, 'onError' | 'signal'> & {
	readonly about: () => Pick<Context, 'snapshot' | 'mode' | 'proposedSource' | 'profiles'>;
	readonly onReplies: (replies: readonly Reply[]) => void;
};

/** An answer that takes longer than this is sent without waiting for the others. */
const batchTime = 4;

const isNew = ({watched, reply}: Slot) => reply?.serial !== watched.serial;

/** Keeps the watched questions answered, and sends only the answers that have changed. */
export class Answerer {
	readonly #slots = new Map<string, Slot>();
	readonly #backgrounds = new Map<unknown, Pick<Background<[], unknown>, 'release'>>();
	#isScheduled = false;
	#timer?: NodeJS.Timeout;

	constructor(private readonly host: AnswerHost) {}

	watch(watched: Watched): void {
		const known = this.#slots.get(watched.slot);
		const slot =
			known?.watched.name === watched.name ? known : {watched, works: new Set(), isStale: true, restUntil: 0};
		if (slot !== known) this.unwatch(watched.slot);
		this.#slots.set(watched.slot, Object.assign(slot, {watched, isStale: true, restUntil: 0}));
		this.#schedule();
	}

	unwatch(slot: string): void {
		this.#slots.delete(slot);
		const slots = [...this.#slots.values()];
		for (const [work, background] of this.#backgrounds)
			if (!slots.some(({works}) => works.has(work))) background.release();
	}

	/** Has every question answered again. */
	readonly refresh = (): void => {
		for (const slot of this.#slots.values()) slot.isStale = true;
		this.#schedule();
	};

	readonly ask: Ask = (name, params) => {
		try {
			return this.#answer({works: new Set()}, name, params);
		} catch (error) {
			throw error instanceof ChangedSincePause ? error.asFailure() : error;
		}
	};

	#answer<Name extends QuestionName>(
		slot: Pick<Slot, 'place' | 'works'>,
		name: Name,
		params: ParamsOf<Name>,
	): AnswerOf<Name> {
		const about = this.host.about();
		const {snapshot} = about;
		const placeIn = <T>(list: string, start: () => T) => {
			if (slot.place?.list !== list) slot.place = {list, value: start()};
			return slot.place.value as T;
		};
		const inBackground = <Args extends unknown[], T>(work: Work<Args, T>, ...args: Args) => {
			if (!snapshot.complete) throw stillWorking;
			slot.works.add(work);
			if (!this.#backgrounds.has(work))
				this.#backgrounds.set(work, new Background(work, {...this.host, onChange: this.refresh}));
			return (this.#backgrounds.get(work) as Background<Args, T>).read(snapshot, args);
		};
		// The live readers learn from the running computation whether it is paused.
		return traced(snapshot.moment, () => answer({...about, isLive: true, placeIn, inBackground}, name, params)).value;
	}

	#schedule(): void {
		if (this.#isScheduled) return;
		this.#isScheduled = true;
		setImmediate(() => {
			this.#isScheduled = false;
			try {
				if (!this.host.signal.aborted) this.#answerStale();
			} catch (error) {
				this.host.onError(error);
			}
		});
	}

	/** New questions come first, since a key is waiting for them. A costly old one rests between its answers. */
	#answerStale(): void {
		const began = performance.now();
		const stale = [...this.#slots.values()].filter(slot => slot.isStale);
		const due = stale.filter(slot => slot.restUntil <= began).sort((a, b) => Number(isNew(b)) - Number(isNew(a)));
		const replies: Reply[] = [];
		for (const slot of due) {
			const start = performance.now();
			if (start - began > batchTime) break;
			const reply = this.#replyTo(slot);
			const end = performance.now();
			if (isNew(slot) || !isRepeat(slot.reply, reply)) replies.push(reply);
			Object.assign(slot, {reply, isStale: false, restUntil: end + restPerCost * (end - start)});
		}
		if (replies.length > 0) this.host.onReplies(replies);

		const wait = Math.min(...stale.filter(slot => slot.isStale).map(slot => slot.restUntil)) - performance.now();
		clearTimeout(this.#timer);
		if (wait <= 0) this.#schedule();
		else if (wait < Infinity) this.#timer = setTimeout(() => this.#schedule(), wait).unref();
	}

	#replyTo(slot: Slot): Reply {
		const {name, params, serial} = slot.watched;
		const to = {slot: slot.watched.slot, serial};
		try {
			const value = this.#answer(slot, name, params as never);
			if (slot.sent && isDeepStrictEqual(value, slot.sent.value)) return {...to, status: 'same'};
			slot.sent = {value};
			return {...to, status: 'answered', value};
		} catch (error) {
			if (error instanceof StillWorking) return {...to, status: 'working'};
			if (error instanceof ChangedSincePause && slot.reply?.serial === serial && slot.reply.status !== 'working')
				return slot.reply;
			if (error instanceof Failure || error instanceof ChangedSincePause)
				return {...to, status: 'failed', message: error.message};
			throw error;
		}
	}
}

function isRepeat(last: Reply | undefined, next: Reply): boolean {
	return next.status === 'same'
		? last?.status === 'same' || last?.status === 'answered'
		: isDeepStrictEqual(last, next);
}
