import {distance} from 'fastest-levenshtein';
import {usageError} from './failure.js';
import {fold} from './values.js';

const sorted = (word: string) => Array.from(word).sort().join('');

/** Fields of some list that are no part of any key. */
const elsewhere = ['is', 'from', 'kind', 'status', 'fate', 'account', 'actor'];

/** What is wrong with a word that looks like a field and is none. Ids and keys have colons too, so only a near miss counts. */
export function mistypedField(word: string, fields: readonly string[]): string | undefined {
	const [, name, sign = ''] = /^!?([a-z]+)([:<>])/.exec(word) ?? [];
	if (!name || fields.includes(name)) return undefined;
	const meant = fields.find(field => sorted(field) === sorted(name) || distance(field, name) <= field.length / 3);
	const unknown = `"${name}" is not a filter field here. The fields are: ${fields.join(', ')}.`;
	if (elsewhere.includes(name)) return unknown;
	if (meant) return `"${name}${sign}" is not a filter field. Did you mean ${meant}?`;
	return sign === ':' ? undefined : unknown;
}

export function requireKnownField(word: string, fields: readonly string[]): void {
	const fault = mistypedField(word, fields);
	if (fault) throw usageError(fault);
}

/** The test for `is:`, whose value may be only the start of a state. */
export function stateNamed<Test>(states: Readonly<Record<string, Test>>, value: string): Test {
	const [, test] = Object.entries(states).find(([state]) => state.startsWith(value)) ?? [];
	if (!test) throw usageError(`"is:" takes one of: ${Object.keys(states).join(', ')}.`);
	return test;
}

/** A filter in which every word must hold. */
export function everyWord<T>(query: string, testOf: (word: string) => (item: T) => boolean): (item: T) => boolean {
	const tests = fold(query).split(/\s+/).filter(Boolean).map(testOf);
	return item => tests.every(test => test(item));
}
