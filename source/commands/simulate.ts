import {othersUnread} from '../analysis/simulation.js';
import {dmScopes, type DmScope} from '../model/settings.js';
import type {SimulationReport} from '../questions/simulation.js';
import {flow} from '../terminal/flow.js';
import {dim} from '../terminal/line.js';
import {printNote, type Section} from '../terminal/output.js';
import {columnsOver, printedTable, type Column} from '../terminal/table.js';
import {unique} from '../util/values.js';
import {figureColumns, fragmentBlocks, landingLine, moveColumns} from '../wording/simulation.js';
import type {Command, Output} from './command.js';

type Move = SimulationReport['moves'][number];

const moveFields = ({message: {channel, accountId, peer}, storedIn, current, proposed, effect}: Move) => ({
	channel,
	accountId,
	peer,
	storedIn,
	current: current.key ?? null,
	proposed: proposed.key ?? null,
	effect: effect === 'depends-on-zone' ? 'unknown' : effect,
	unknown: unique([...current.unknown, ...proposed.unknown, ...(effect === 'depends-on-zone' ? ['time-zone'] : [])]),
});

const reportFields = ({moves, figures, shared, stranded, leftBehind, notes, fragment}: SimulationReport) => ({
	conversations: moves.map(moveFields),
	sessionCount: figures.sessions,
	shared,
	stranded,
	leftBehind,
	notes,
	fragment: fragment ?? null,
});

const nothingStored: Section = {
	lines: [[dim('The stores hold no channel conversation yet. "clawloupe route" traces a message without one.')]],
};

function comparison(reports: Readonly<Record<DmScope, SimulationReport>>, today: DmScope | undefined): Output {
	const summary: Array<Column<DmScope>> = [
		{title: 'DMSCOPE', cell: scope => [scope, dim(scope === today ? ' (today)' : '')]},
		...columnsOver(figureColumns, (scope: DmScope) => reports[scope].figures),
	];
	const {moves} = reports.main;
	const sideBySide: Array<Column<[number, Move]>> = [
		{title: 'CONVERSATION', cell: ([, move]) => [move.name]},
		...dmScopes.map(scope => ({
			title: scope,
			cell: ([index, move]: [number, Move]) => landingLine((reports[scope].moves[index] ?? move).proposed, Infinity),
		})),
	];
	const notes = dmScopes.flatMap(scope =>
		reports[scope].notes.map(note => [
			`${scope === 'main' ? 'main' : 'Any scope but main'} moves more than sessions. ${note}`,
		]),
	);
	return {
		json: () => ({scopes: Object.fromEntries(dmScopes.map(scope => [scope, reportFields(reports[scope])]))}),
		text: () =>
			moves.length === 0
				? [nothingStored]
				: [
						{lines: printedTable(summary, dmScopes)},
						{lines: printedTable(sideBySide, [...moves.entries()])},
						{prose: notes.slice(0, 1)},
						{lines: [[dim('Add --dm-scope SCOPE for its consequences and the fragment to copy.')]]},
					],
	};
}

export const runSimulate: Command = async ({ask, flags, overview}) => {
	(await import('../util/heap.js')).keepHeapSmall();
	const edits = (['dmScope', 'groupScope'] as const).flatMap(name =>
		flags[name] ? {path: ['session', name], value: flags[name]} : [],
	);
	const answer = ask('simulation', {edits});
	if (overview.agentId) printNote(othersUnread(overview.agentId));
	if ('scopes' in answer) return comparison(answer.scopes, overview.dmScope);
	const {moves, consequences, fragment} = answer.proposal;
	return {
		json: () => reportFields(answer.proposal),
		text: () => [
			...(moves.length === 0
				? [nothingStored, {prose: consequences}]
				: [{prose: consequences}, {lines: printedTable(moveColumns, moves)}]),
			{lines: flow(fragmentBlocks(fragment).slice(1), Infinity)},
		],
	};
};
