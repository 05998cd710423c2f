import {distance} from 'fastest-levenshtein';
import {usageError} from './failure.js';

const sorted = (word: string) => Array.from(word).sort().join('');

/** What is wrong with a word that looks like a field and is none. Ids and keys have colons too, so only a near miss counts. */
export function mistypedField(word: string, fields: readonly string[]): string | undefined {
	const [, name, sign = ''] = /^!?([a-z]+)([:<>])/.exec(word) ?? [];
	if (!name || fields.includes(name)) return undefined;
	const meant = fields.find(field => sorted(field) === sorted(name) || distance(field, name) <= field.length / 3);
	if (meant) return `"${name}${sign}" is not a filter field. Did you mean ${meant}?`;
	return sign === ':' ? undefined : `"${name}" is not a filter field. The fields are: ${fields.join(', ')}.`;
}

export function requireKnownField(word: string, fields: readonly string[]): void {
	const fault = mistypedField(word, fields);
	if (fault) throw usageError(fault);
}
