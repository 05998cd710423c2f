import {toJson} from '../util/quoting.js';
import {nonJoiner} from './clean.js';
import {flow, paragraphs, type Block} from './flow.js';
import {paint, paletteFor, type Line} from './line.js';

/** Prose is wrapped to the terminal. Tables and text meant for copying are printed as they are. */
export type Section = {readonly prose: readonly Block[]} | {readonly lines: readonly Line[]};

const widestProse = 120;

export const proseWidth = (stream: NodeJS.WriteStream = process.stdout): number =>
	stream.isTTY && stream.columns >= 40 ? Math.min(stream.columns, widestProse) : Infinity;

function write(stream: NodeJS.WriteStream, lines: readonly Line[]): void {
	const palette = paletteFor(stream);
	const text = lines.map(line => `${paint(line, palette).trimEnd()}\n`).join('');
	// It was there for measuring, and would keep a search from finding the word.
	stream.write(text.replaceAll(nonJoiner, ''));
}

export function printSections(sections: readonly Section[], stream: NodeJS.WriteStream = process.stdout): void {
	const parts = sections.map(section =>
		'prose' in section ? flow(section.prose, proseWidth(stream), 11) : section.lines,
	);
	write(
		stream,
		parts.filter(lines => lines.length > 0).flatMap((lines, index) => (index > 0 ? [[], ...lines] : lines)),
	);
}

/** Indented for a person, and on one line for a pipe. */
export function printJson(value: unknown, indent = process.stdout.isTTY ? 2 : 0): void {
	process.stdout.write(`${toJson(value, indent)}\n`);
}

export function printNote(message: string): void {
	write(process.stderr, paragraphs(`clawloupe: ${message}`));
}
