import {isNarrow} from './narrow.js';

const picture = (control: string) => String.fromCodePoint(0x2400 + (control.codePointAt(0) ?? 0));

/**
 * Makes stored text safe to print. Controls and bidi marks become visible, and joined emoji are cut to one code
 * point, because terminals disagree on their width.
 */
export function clean(text: string): string {
	if (isNarrow(text)) return text;
	return text
		.replaceAll(/\u200D\p{Extended_Pictographic}?|\p{Variation_Selector}|\p{Emoji_Modifier}|\u200C|\u20E3/gu, '')
		.replaceAll(/\p{Cc}/gu, control => (control < ' ' ? picture(control) : '\uFFFD'))
		.replaceAll(/[\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, '\uFFFD')
		.replaceAll(/(\p{M}{3})\p{M}+/gu, '$1');
}
