import {finish} from '../util/task.js';
import type {Context} from './context.js';
import * as questions from './list.js';

type Questions = typeof questions;

/** A question is a function from a context and plain parameters to a plain answer. */
export type QuestionName = keyof Questions;
export type ParamsOf<Name extends QuestionName> = Questions[Name] extends (context: Context) => unknown
	? Record<string, never>
	: Parameters<Questions[Name]>[1];
export type AnswerOf<Name extends QuestionName> = ReturnType<Questions[Name]>;

export type Ask = <Name extends QuestionName>(name: Name, params: ParamsOf<Name>) => AnswerOf<Name>;

export function answer<Name extends QuestionName>(
	context: Context,
	name: Name,
	params: ParamsOf<Name>,
): AnswerOf<Name> {
	const question = questions[name] as (context: Context, params: unknown) => AnswerOf<Name>;
	return question(context, params);
}

/** Answers at once and in this thread, as a command needs. */
export function askNow(about: Pick<Context, 'snapshot' | 'mode' | 'proposedSource'>): Ask {
	const inBackground: Context['inBackground'] = (work, ...args) => finish(work(about.snapshot, ...args));
	return (name, params) =>
		answer({...about, isLive: false, placeIn: (_, start) => start(), inBackground}, name, params);
}
