import {expect, test} from 'vitest';
import {bindingGroups, keyLabel} from '../../source/ui/bindings/index.js';

const section = ({title, bindings}) => [
	`## ${title}`,
	'',
	'| Keys | What they do |',
	'| --- | --- |',
	...bindings.map(({keys, description}) => `| ${keys.map(key => `\`${keyLabel(key)}\``).join(' ')} | ${description} |`),
	'',
];

test('the manual’s page of keys is what the binding table says', async () => {
	const intro = [
		'# Keys',
		'',
		'`?` shows the keys of the current view, Ctrl+C quits from anywhere, and Ctrl+Z suspends. A key pressed with Alt does nothing. `npm run docs` writes this page from the binding table.',
		'',
	];
	await expect(
		[
			...intro,
			...[...bindingGroups.slice(-3), ...bindingGroups.slice(3, -3), ...bindingGroups.slice(0, 3)].flatMap(section),
		].join('\n'),
	).toMatchFileSnapshot('../../docs/keys.md');
});
