import {expect, test} from 'vitest';
import {helpLines, keyGroups} from '../../source/ui/keys/table.js';

const section = group => [
	`## ${group.title}`,
	'',
	'| Keys | What they do |',
	'| --- | --- |',
	...helpLines(group).map(
		({labels, description}) => `| ${labels.map(label => `\`${label}\``).join(' ')} | ${description} |`,
	),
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
		[...intro, ...[...keyGroups.slice(-3), ...keyGroups.slice(3, -3), ...keyGroups.slice(0, 3)].flatMap(section)].join(
			'\n',
		),
	).toMatchFileSnapshot('../../docs/keys.md');
});
