import type {AnswerOf, ParamsOf, QuestionName} from '../questions/index.js';
import type {Reply, Source} from '../sources/source.js';

/** While it is pending, `value` is the last answer that the slot had, if any. */
export type Answer<T> = {readonly value?: T; readonly failure?: string; readonly isPending: boolean};

type Options<T> = {
	/** Tells apart several questions of one name that are wanted at the same time. */
	readonly slot?: string;
	/** It is not on screen yet, so nothing waits for it. */
	readonly isPrefetch?: boolean;
	/** Whether the answer for another window on the same list will do until this one comes. */
	readonly covers?: (value: T) => boolean;
};

/** Gives what is known now, and keeps the question answered for as long as it is asked. */
export type AskLive = <Name extends QuestionName>(
	name: Name,
	params: ParamsOf<Name>,
	options?: Options<AnswerOf<Name>>,
) => Answer<AnswerOf<Name>> & {readonly isExact: boolean};

type Slot = {
	/** The question as text, and the same without its window. Unset while the source is not watching it. */
	question?: string;
	topic?: string;
	/** The serials of the first question since it was watched, the first on this topic, and the latest. */
	firstSerial: number;
	topicSerial: number;
	serial: number;
	reply?: Reply;
	value?: unknown;
};

/** Old answers are kept, so that a pane that comes back has something to show at once. */
const mostSlots = 60;

/** The UI's side of the watched questions. */
export class Answers {
	/** Rises when an answer that is on screen changes. */
	version = 0;
	/** Set when something is asked that the source has yet to reply to. */
	isAwaited = false;
	#serials = 0;
	/** The least recently asked come first. */
	readonly #slots = new Map<string, Slot>();
	readonly #asked = new Set<string>();
	readonly #shown = new Set<string>();

	constructor(private readonly source: Pick<Source, 'watch' | 'unwatch'>) {}

	readonly ask: AskLive = (name, params, options = {}) => {
		const id = `${name} ${options.slot ?? ''}`;
		const slot = this.#watch(id, name, params as object);
		const {reply} = slot;
		const value = slot.value as AnswerOf<typeof name> | undefined;
		const isExact = reply?.serial === slot.serial;
		const isOnTopic = reply !== undefined && reply.serial >= slot.topicSerial;
		const hasValue = reply?.status === 'answered' || reply?.status === 'same';
		const isReplied = isExact || (isOnTopic && hasValue && value !== undefined && options.covers?.(value) === true);
		this.#asked.add(id);
		if (!options.isPrefetch) {
			this.#shown.add(id);
			this.isAwaited ||= !isReplied;
		}
		const isPending = !isReplied || reply.status === 'working';
		return reply?.status === 'failed' ? {failure: reply.message, isPending, isExact} : {value, isPending, isExact};
	};

	take(replies: readonly Reply[]): void {
		for (const reply of replies) {
			const slot = this.#slots.get(reply.slot);
			if (!slot?.question || reply.serial < slot.firstSerial) continue;
			if (reply.status === 'answered') slot.value = reply.value;
			const isRepeat = reply.status === 'same' && slot.reply?.status !== 'failed';
			if (!isRepeat && this.#shown.has(reply.slot)) this.version++;
			slot.reply = reply;
		}
	}

	/** Starts over the note of what is wanted. */
	begin(): void {
		this.#asked.clear();
		this.#shown.clear();
		this.isAwaited = false;
	}

	/** Stops watching whatever was not asked since `begin`. */
	dropUnasked(): void {
		for (const [id, slot] of this.#slots) {
			if (this.#asked.has(id)) continue;
			if (slot.question) this.source.unwatch(id);
			Object.assign(slot, {question: undefined, topic: undefined, reply: undefined});
			if (this.#slots.size > mostSlots) this.#slots.delete(id);
		}
	}

	#watch(id: string, name: QuestionName, params: object): Slot {
		const slot = this.#slots.get(id) ?? {firstSerial: 0, topicSerial: 0, serial: 0};
		const question = JSON.stringify(params);
		if (question === slot.question) return slot;
		const topic = JSON.stringify({...params, window: undefined});
		const serial = ++this.#serials;
		if (!slot.question) slot.firstSerial = serial;
		if (topic !== slot.topic) slot.topicSerial = serial;
		this.#slots.delete(id);
		this.#slots.set(id, Object.assign(slot, {question, topic, serial}));
		this.source.watch({slot: id, serial, name, params});
		return slot;
	}
}
