import {execFileSync} from 'node:child_process';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {wrap} from '../../source/terminal/flow.js';
import {fit, paint} from '../../source/terminal/line.js';
import {shortKey} from '../../source/terminal/width.js';
import {commandLine, toJson} from '../../source/util/quoting.js';

const nasty = [
	'\u001B[2J',
	'\u001B]0;x\u0007',
	'\u009B',
	'\r',
	'\u202E',
	'👩‍💻',
	'❤️',
	'家族',
	'é',
	' ',
	':',
	'abc',
	'$(id)',
	"'",
	'"',
];
const texts = fc
	.array(fc.oneof(fc.constantFrom(...nasty), fc.string({unit: 'binary', maxLength: 3})), {maxLength: 30})
	.map(parts => parts.join(''));
const widths = fc.integer({min: 2, max: 60});

test('no stored text can put a control or bidi character on the terminal, as text or as JSON', () => {
	fc.assert(
		fc.property(texts, text => {
			expect(paint([text], 'colour') + toJson(text)).not.toMatch(/[\p{Cc}\p{Cf}]/u);
			expect(JSON.parse(toJson(text))).toBe(text);
		}),
	);
});

test('fitted text is exactly as wide as asked, and wrapped or shortened text no wider', () => {
	fc.assert(
		fc.property(texts, widths, (text, width) => {
			expect(stringWidth(paint(fit([text], width), 'none'))).toBe(width);
			for (const line of [...wrap([text], width), [shortKey(text, width)]])
				expect(stringWidth(paint(line, 'none'))).toBeLessThanOrEqual(width);
		}),
	);
});

test.each([
	['agent:main:subagent:fcb1fd9a-be79-40d7-8c17-a7cf17e7f023', 44, 'agent:main:subagent:fcb1fd9a…f023'],
	['agent:main:telegram:group:-1004100000202:topic:42', 46, 'agent:main:telegram:…:-1004100000202:topic:42'],
	['agent:main:telegram:group:-1004100000201', 28, 'agent:main:telegram:…000201'],
	['agent:main:dashboard:fcb1fd9a-be79-40d7-8c17-a7cf17e7f023', 20, 'agent:main:dash…f023'],
])('%s in %i cells keeps its telling end', (key, width, short) => {
	expect(shortKey(key, width)).toBe(short);
});

test('a command offered for copying reaches the program word for word', () => {
	const words = ['$(touch x)', "it's", '"a b"', '`id`', '-n', '!x;y', '家族'];
	expect(
		execFileSync('sh', ['-c', commandLine(['printf', '%s\\n', ...words])], {encoding: 'utf8'}).split('\n'),
	).toEqual([...words, '']);
	expect(commandLine(['a\u001B[201~b'])).toBeUndefined();
});
