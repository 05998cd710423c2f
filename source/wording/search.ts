import type {Hit} from '../model/search.js';
import type {Clock} from '../model/reset.js';
import {dim, strong} from '../terminal/line.js';
import type {Column} from '../terminal/table.js';
import {compactKey} from '../terminal/width.js';
import {timeColumn} from './time.js';

type NamedHit = Omit<Hit, 'snippet'> & {readonly name: string; readonly snippet?: string};

export const hitColumns = (clock: Clock, showsText: boolean): Array<Column<NamedHit>> => [
	{title: 'NAME', share: 2, cell: ({name}) => [strong(name)]},
	{title: 'KEY', share: 3, from: showsText ? 110 : 0, cell: ({key}, width) => [compactKey(key, width)]},
	timeColumn(clock),
	{title: 'FROM', width: 5, cell: ({role}) => [dim(role === 'user' ? 'user' : 'agent')]},
	...(showsText ? [{title: 'TEXT', share: 6, cell: ({snippet = ''}: NamedHit) => [snippet]}] : []),
];

export const noHits = (hasGaps: boolean): string =>
	hasGaps ? 'No turn that could be read has all of those words.' : 'No turn has all of those words.';
