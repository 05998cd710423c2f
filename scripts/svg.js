const cell = {width: 8.4, height: 18};
const margin = 14;
const background = '#16181d';
const foreground = '#d7dae0';
const palette = ['#16181d', '#f07178', '#98c379', '#e5c07b', '#61afef', '#c678dd', '#56b6c2', '#d7dae0'];

/** Which sides of its cell a border character reaches. Drawn as lines, borders join in any font. */
const borders = {
	'─': 'lr',
	'│': 'ud',
	'╭': 'rd',
	'╮': 'ld',
	'╰': 'ru',
	'╯': 'lu',
	'━': 'lr',
	'┃': 'ud',
	'┏': 'rd',
	'┓': 'ld',
	'┗': 'ru',
	'┛': 'lu',
};
const heavy = '━┃┏┓┗┛';

const escape = text => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const round = number => Number(number.toFixed(1));

/** A row of the emulator as runs of cells that look alike. */
function runsOf(line, columns) {
	const runs = [];
	for (let x = 0; x < columns; x++) {
		const at = line.getCell(x);
		const text = at.getChars() || ' ';
		if (at.getWidth() === 0) continue;
		const look = {
			colour: at.isFgPalette() ? palette[at.getFgColor() % 8] : foreground,
			bold: !!at.isBold(),
			dim: !!at.isDim(),
			inverse: !!at.isInverse(),
		};
		const kind = borders[text] ? text : /^[!-~]$/.test(text) ? 'ascii' : text === ' ' ? 'space' : undefined;
		const last = runs.at(-1);
		if (kind && borders[kind] !== 'ud' && last?.kind === kind && JSON.stringify(last.look) === JSON.stringify(look))
			Object.assign(last, {text: last.text + text, cells: last.cells + 1});
		else runs.push({x, text, kind, look, cells: at.getWidth()});
	}
	return runs;
}

function drawRun({x, text, kind, look, cells}, row) {
	const [left, top, width] = [round(x * cell.width), row * cell.height, round(cells * cell.width)];
	const opacity = look.dim ? ' opacity=".55"' : '';
	if (borders[kind]) {
		const [middleX, middleY] = [round(left + width / 2), top + cell.height / 2];
		const arms = {l: `H${left}`, r: `H${round(left + width)}`, u: `V${top}`, d: `V${top + cell.height}`};
		const path = [...borders[kind]].map(side => `M${middleX} ${middleY}${arms[side]}`).join('');
		return `<path d="${path}" stroke="${look.colour}"${heavy.includes(kind) ? ' stroke-width="2"' : ''}${opacity}/>`;
	}
	const bar = look.inverse
		? `<rect x="${left}" y="${top}" width="${round(width + 0.5)}" height="${cell.height}" fill="${look.colour}"/>`
		: '';
	if (kind === 'space') return bar;
	const stretch = cells > 1 ? ` textLength="${width}"` : '';
	const colour = look.inverse ? background : look.colour;
	return `${bar}<text x="${left}" y="${top + 13.5}"${stretch}${colour === foreground ? '' : ` fill="${colour}"`}${look.bold ? ' font-weight="bold"' : ''}${opacity}>${escape(text)}</text>`;
}

/** What the emulator shows now, as SVG elements. */
export function capture({emulator}) {
	const {cols, rows} = emulator;
	const body = Array.from({length: rows}, (_, row) =>
		runsOf(emulator.buffer.active.getLine(row), cols)
			.map(run => drawRun(run, row))
			.join(''),
	);
	return {cols, rows, body: body.join('\n')};
}

/** One capture makes a picture, and several an animation that shows each for some seconds. */
export function toSvg(captures, seconds = 3) {
	const [{cols, rows}] = captures;
	const [width, height] = [round(cols * cell.width + 2 * margin), rows * cell.height + 2 * margin];
	const frames = captures.map(({body}, index) => {
		if (captures.length === 1) return body;
		const values = captures.map((_, other) => (other === index ? 'inline' : 'none')).join(';');
		return `<g display="${index === 0 ? 'inline' : 'none'}"><animate attributeName="display" values="${values}" dur="${captures.length * seconds}s" repeatCount="indefinite"/>${body}</g>`;
	});
	return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<rect width="100%" height="100%" rx="8" fill="${background}"/>
<g transform="translate(${margin} ${margin})" fill="${foreground}" font-size="14" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">
${frames.join('\n')}
</g></svg>
`;
}
