import {blank, type Block} from '../../terminal/flow.js';
import {fit, strong, title} from '../../terminal/line.js';
import {filterHelp} from '../../wording/filters.js';
import {helpLines, keyGroups} from '../keys/table.js';
import type {Moment} from '../view.js';

const filterBlocks = Object.entries(filterHelp).flatMap(([list, lines]): Block[] => [
	[title(`Filtering ${list}`)],
	...lines.map(line => [line]),
	blank,
]);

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
	return [...groups, ...filterBlocks.slice(0, -1)];
}
