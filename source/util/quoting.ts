import {quote} from 'shlex';

const invisible = /[\p{Cf}\u007F-\u009F\u2028\u2029]/gu;

const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Rewrites JSON text so that it means the same and holds nothing a terminal would act on. */
export const escapeInvisible = (json: string): string =>
	json.replaceAll(/[\u007F-\uFFFF]+/g, run =>
		run.replaceAll(invisible, character => character.split('').map(escapeUnit).join('')),
	);

export const toJson = (value: unknown, indent?: number): string =>
	escapeInvisible(JSON.stringify(value, undefined, indent));

/** A command to paste into a shell. There is none if a word holds a control character, which no quoting makes safe to paste. */
export function commandLine(words: readonly string[]): string | undefined {
	return words.some(word => /[\p{Cc}\p{Cf}]/u.test(word)) ? undefined : words.map(word => quote(word)).join(' ');
}
