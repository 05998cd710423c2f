// Ink takes every row apart into Unicode cells for each frame. clawloupe's rows are finished text that is mostly ASCII
// and borders, so these answer for such rows at once and leave anything else to the libraries.
const {isNarrow} = require('../source/terminal/narrow.ts');

// eslint-disable-next-line no-control-regex
const styling = /\u001B\[[\d;]*m/g;
const unstyled = text => (text.length > 1 ? text.replace(styling, '') : text);

const mostWidths = 500;
const widths = new Map();
let measure;
let segmenter;

function stringWidth(text) {
	let width = widths.get(text);
	if (width !== undefined) return width;
	const bare = unstyled(text);
	// Loading the real one compiles Unicode's emoji tables, which most screens never need.
	width = isNarrow(bare) ? bare.length : (measure ??= require('string-width').default)(text);
	if (widths.size === mostWidths) widths.clear();
	widths.set(text, width);
	return width;
}

exports.stringWidth = stringWidth;

exports.segmenter = {
	*segment(text) {
		if (isNarrow(unstyled(text))) for (let index = 0; index < text.length; index++) yield {segment: text[index], index};
		else yield* (segmenter ??= new Intl.Segmenter()).segment(text);
	},
};

exports.isOnlyStyled = text => !/\p{Cc}/u.test(unstyled(text));

/** Ink's frame, when its pieces come left to right and none covers another. A dialog does, and gets nothing here. */
exports.joinRows = ({operations, height}) => {
	const rows = Array.from({length: height}, () => ({text: '', width: 0}));
	for (const {type, x, y, text, transformers} of operations) {
		const row = rows[y];
		if (type !== 'write' || !row || x < row.width || text.includes('\n')) return undefined;
		row.text += ' '.repeat(x - row.width) + transformers.reduce((line, transform) => transform(line, 0), text);
		row.width = x + stringWidth(text);
	}
	return {output: rows.map(row => row.text.trimEnd()).join('\n'), height};
};
