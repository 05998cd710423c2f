import {dim} from '../terminal/line.js';
import {printNote} from '../terminal/output.js';
import {printedTable} from '../terminal/table.js';
import {usageError} from '../util/failure.js';
import {wholeNumber} from '../util/whole-number.js';
import {hitColumns, noHits} from '../wording/search.js';
import type {Command} from './command.js';

const usualLimit = 500;

export const runSearch: Command = ({ask, input, flags, overview: {clock, problems}}) => {
	const text = input.join(' ');
	if (!text.trim()) throw usageError('Usage: clawloupe search TEXT [--content] [--limit N]');
	const most = flags.limit ? wholeNumber('--limit', flags.limit, 1) : usualLimit;
	const showsText = flags.content === true;
	const {rows, isCut, gaps} = ask('searchAll', {text, showsText, most});
	if (isCut) printNote(`these are the newest ${rows.length} hits. Add a word, or raise --limit.`);
	return {
		gaps,
		json: () => ({
			hits: rows.map(({agentId, key, name, at, role, snippet}) => ({agentId, key, name, at, role, snippet})),
			truncated: isCut,
		}),
		text: () => [
			{
				lines:
					rows.length > 0
						? printedTable(hitColumns(clock, showsText), rows)
						: [[dim(noHits(gaps.length + problems.length > 0))]],
			},
		],
	};
};
