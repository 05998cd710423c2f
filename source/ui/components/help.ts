import {blank, type Block} from '../../terminal/flow.js';
import {fit, strong, title} from '../../terminal/line.js';
import {helpLines, keyGroups} from '../keys/table.js';
import type {Moment} from '../view.js';

const filterHelp: Block[] = [
	[title('Filtering sessions')],
	[
		'Words match the key, label, peer id or session id. Fields: channel:telegram kind:group account:work status:failed is:stale is:running is:pinned is:archived idle>7d started<1h updated>30d. A leading ! negates a field.',
	],
	[title('Filtering messages')],
	[
		'from:NAME chat:ID fate:pairing channel:slack account:work key:KEY is:unanswered is:dropped is:failed is:inferred, or a word for a name, an id or a fate.',
	],
	[title('Filtering events')],
	['session:TEXT kind:TEXT actor:TEXT, or a word for any of the three.'],
];

/** The keys of the view under the dialog. */
export function helpBlocks(moment: Moment): Block[] {
	const browsing = {...moment, state: {...moment.state, dialog: undefined, editing: undefined}};
	const groups = keyGroups
		.filter(group => group.when(browsing))
		.flatMap(group => [
			[title(group.title)],
			...helpLines(group).map(({labels, description}) => ({
				label: fit([strong(labels.join(' '))], 24),
				body: [description],
			})),
			blank,
		]);
	return [...groups, ...filterHelp];
}
