import {clean} from './clean.js';
import {dim, fit, lineWidth, plain, spaces, textOf, withText, type Line, type Span} from './line.js';
import {fits, headOf, widthOf} from './width.js';

/** A paragraph, or a labelled one whose later lines hang under its first. */
export type Block = Line | {readonly label: Line; readonly body: Line};

export const field = (label: string, ...body: Span[]): Block => ({label: [dim(label)], body});

export const bullet = (...body: Span[]): Block => ({label: [dim('· ')], body});

export const blank: Block = [];

/** Text of several lines, as one paragraph each. */
export const paragraphs = (text: string, style: (text: string) => Span = line => line): Line[] =>
	text.split(/\r?\n/).map(line => [style(line.replaceAll('\t', '  '))]);

/** Breaks at spaces, and inside a word only when the word alone is too long. */
export function wrap(line: Line, room: number): Line[] {
	// With no room at all, no word would ever fit.
	const width = Math.max(1, room);
	if (width === Infinity || lineWidth(line) <= width) return [line];
	const lines: Span[][] = [[]];
	let left = width;
	const put = (span: Span, text: string) => {
		lines.at(-1)?.push(withText(span, text));
		left -= widthOf(text);
	};
	const breakLine = () => {
		lines.push([]);
		left = width;
	};
	for (const span of line) {
		for (let word of clean(textOf(span)).split(/( +)/)) {
			if (!fits(word, left) && (word.startsWith(' ') || fits(word, width))) {
				breakLine();
				word = word.trimStart();
			}
			while (!fits(word, left)) {
				const head = headOf(word, left) || (left === width ? word.slice(0, 1) : '');
				put(span, head);
				word = word.slice(head.length);
				breakLine();
			}
			if (word) put(span, word);
		}
	}
	return lines.at(-1)?.length ? lines : lines.slice(0, -1);
}

/** Lays blocks out at a width. Labels are padded to `labelWidth`, except a bullet's. */
export function flow(blocks: readonly Block[], width: number, labelWidth = 10): Line[] {
	return blocks.flatMap(block => {
		if (!('label' in block)) return wrap(block, width);
		const own = lineWidth(block.label);
		const indent = plain(block.label).endsWith(' ') && own <= 2 ? own : Math.max(labelWidth, own + 1);
		return wrap(block.body, width - indent).map((line, index) => [
			...(index === 0 ? fit(block.label, indent) : [spaces(indent)]),
			...line,
		]);
	});
}
