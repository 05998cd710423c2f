import {clean} from './clean.js';
import {fits, headOf, widthOf} from './width.js';

/** Only the terminal's own palette is used, so any theme works. */
const codes = {
	strong: '1',
	dim: '2',
	good: '32',
	warn: '33',
	bad: '31',
	accent: '36',
	title: '1;36',
	inverse: '7',
	tab: '1;7',
};
const colourless: Record<Style, string> = {...codes, good: '', warn: '', bad: '1', accent: '', title: '1'};

export type Style = keyof typeof codes;
export type Span = string | {readonly text: string; readonly style: Style};
export type Line = readonly Span[];

const styled =
	(style: Style) =>
	(text: string): Span => ({text, style});

export const strong = styled('strong');
export const dim = styled('dim');
export const good = styled('good');
export const warn = styled('warn');
export const bad = styled('bad');
export const accent = styled('accent');
export const title = styled('title');
export const inverse = styled('inverse');

export const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);

export const withText = (span: Span, text: string): Span =>
	typeof span === 'string' ? text : {text, style: span.style};

export const plain = (line: Line): string => line.map(textOf).join('');

export const lineWidth = (line: Line): number => line.reduce((total, span) => total + widthOf(clean(textOf(span))), 0);

export const spaces = (length: number): string => ' '.repeat(Math.max(0, length));

/** Cuts a line to a width, with an ellipsis where it was cut. */
export function cut(line: Line, width: number): Line {
	const kept: Span[] = [];
	let left = width;
	for (const span of line) {
		const text = clean(textOf(span));
		if (!fits(text, left)) return left > 0 ? [...kept, withText(span, `${headOf(text, left - 1)}…`)] : kept;
		kept.push(withText(span, text));
		left -= widthOf(text);
	}
	return kept;
}

/** Cuts or pads a line to exactly a width. */
export function fit(line: Line, width: number, align: 'left' | 'right' = 'left'): Line {
	const kept = cut(line, width);
	const padding = spaces(width - lineWidth(kept));
	return align === 'left' ? [...kept, padding] : [padding, ...kept];
}

export type Palette = 'colour' | 'mono' | 'none';

export const paletteFor = (stream: {readonly isTTY?: boolean}): Palette => {
	if (!stream.isTTY || process.env.TERM === 'dumb') return 'none';
	return process.env.NO_COLOR ? 'mono' : 'colour';
};

/** The only way text reaches the terminal, so the only escape sequences there are these. */
export function paint(line: Line, palette: Palette): string {
	let painted = '';
	for (const span of line) {
		const text = clean(textOf(span));
		const code =
			typeof span === 'string' || palette === 'none' ? '' : (palette === 'mono' ? colourless : codes)[span.style];
		painted += code && text ? `\u001B[${code}m${text}\u001B[0m` : text;
	}
	return painted;
}
