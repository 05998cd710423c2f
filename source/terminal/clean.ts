import {isNarrow} from './narrow.js';

export const nonJoiner = '\u200C';
/** A virama before a letter. */
const conjunct = /(?:\u094D|\u09CD|\u0ACD|\u0B4D|\u0C4D|\u0D4D|\u1039|\u17D2)(?=\p{L})/gu;

const picture = (control: string) => String.fromCodePoint(0x2400 + (control.codePointAt(0) ?? 0));

/**
 * Makes stored text safe to print. Controls and bidi marks become visible, and joined emoji are cut to one code
 * point, because terminals disagree on their width. An Indic conjunct is parted, so that it measures a cell for each
 * letter, as terminals draw it.
 */
export function clean(text: string): string {
	if (isNarrow(text)) return text;
	return text
		.replaceAll(/\u200D\p{Extended_Pictographic}?|\p{Variation_Selector}|\p{Emoji_Modifier}|\u200C|\u20E3/gu, '')
		.replaceAll(/\p{Cc}/gu, control => (control < ' ' ? picture(control) : '\uFFFD'))
		.replaceAll(/[\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, '\uFFFD')
		.replaceAll(/(\p{M}{3})\p{M}+/gu, '$1')
		.replaceAll(conjunct, `$&${nonJoiner}`);
}
