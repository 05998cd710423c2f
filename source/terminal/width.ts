import stringWidth from 'string-width';
import {clean} from './clean.js';
import {isNarrow} from './narrow.js';

let segmenter: Intl.Segmenter | undefined;

export const widthOf = (text: string): number => (isNarrow(text) ? text.length : stringWidth(text));

export function graphemes(text: string): string[] {
	segmenter ??= new Intl.Segmenter();
	return Array.from(segmenter.segment(text), part => part.segment);
}

function fitting(parts: readonly string[], width: number): string[] {
	let used = 0;
	return parts.filter(part => (used += widthOf(part)) <= width);
}

/** No more than this many code units can fit a cell, which bounds the work on a very long text. */
const unitsPerCell = 4;

/** The longest start of clean text that fits. */
export function headOf(text: string, width: number): string {
	if (width <= 0) return '';
	const start = text.slice(0, width * unitsPerCell);
	return isNarrow(start) ? start.slice(0, width) : fitting(graphemes(start), width).join('');
}

export function tailOf(text: string, width: number): string {
	if (width <= 0) return '';
	const end = text.slice(-width * unitsPerCell);
	return isNarrow(end) ? end.slice(-width) : fitting(graphemes(end).reverse(), width).reverse().join('');
}

export const fits = (text: string, width: number): boolean =>
	text.length <= width * unitsPerCell && widthOf(text) <= width;

const uuid = /([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{8}([\da-f]{4})/gi;
const roomForPrefix = 40;

/** What a key gives up to fit, the least telling part first. */
const abbreviations: ReadonlyArray<readonly [RegExp, string]> = [
	[uuid, '$1…$2'],
	[/:(direct|group|channel):/, ':…:'],
	[/[\da-f]{8}…/gi, '…'],
	[/…:[-+]?\d{4,}(\d{6})/, '…$1'],
];

/** Keys are long and alike, and their ends tell them apart. So they lose their middle. */
export function shortKey(key: string, width: number): string {
	let text = clean(key);
	for (const [pattern, replacement] of abbreviations) {
		if (fits(text, width)) return text;
		text = text.replace(pattern, replacement);
	}
	if (fits(text, width)) return text;
	const head = headOf(text.split('…')[0] ?? '', Math.floor((width - 1) * 0.45));
	const tail = tailOf(text, width - 1 - widthOf(head));
	if (!tail.includes('…')) return `${head}…${tail}`;
	// The end is short already, so the start gets the rest of the room.
	const end = tail.slice(tail.lastIndexOf('…'));
	return headOf(text.split('…')[0] ?? '', width - widthOf(end)) + end;
}

/** For a column that only refers to a session: when narrow, it also drops the prefix that most keys share. */
export const compactKey = (key: string, width: number): string =>
	shortKey(width < roomForPrefix ? key.replace(/^agent:(main:)?/, '') : key, width);
