import {findConversations, nameOf} from '../analysis/conversations.js';
import {
	baselineOf,
	compareScopes,
	dmScopeOf,
	proposalFragment,
	proposedConfig,
	simulate,
	type Move,
	type Simulation,
} from '../analysis/simulation.js';
import type {Config} from '../config/config.js';
import {recallInWords} from '../model/memory-recall.js';
import {dmScopes, type DmScope} from '../model/settings.js';
import {flow, type Block} from '../terminal/flow.js';
import {dim} from '../terminal/line.js';
import {printedTable, type Column} from '../terminal/table.js';
import {finish} from '../util/task.js';
import {unique} from '../util/values.js';
import {
	consequenceBlocks,
	fragmentBlocks,
	landingLine,
	moveColumns,
	recallBlocks,
	scopeFigures,
} from '../wording/simulation.js';
import type {Answer, Command, Invocation, Section} from './command.js';

function proposalOf({snapshot, flags, setup}: Invocation): Config {
	const scopes = (['dmScope', 'groupScope'] as const).flatMap(name =>
		flags[name] ? {path: ['session', name], value: flags[name]} : [],
	);
	return proposedConfig(snapshot.config, setup.proposedSource, scopes);
}

function moveFields({conversation, current, proposed, effect}: Move) {
	const {channel, accountId, peer} = conversation.message;
	return {
		channel,
		accountId,
		peer,
		storedIn: unique(conversation.stays.map(stay => stay.session.key)),
		current: current.key ?? null,
		proposed: proposed.key ?? null,
		effect: effect === 'depends-on-zone' ? 'unknown' : effect,
		unknown: unique([...current.unknown, ...proposed.unknown, ...(effect === 'depends-on-zone' ? ['time-zone'] : [])]),
	};
}

const simulationFields = (saved: Config, result: Simulation) => ({
	conversations: result.moves.map(moveFields),
	sessionCount: result.sessionCount,
	shared: result.shared.map(({key, agentId, people, rooms, moves}) => ({
		key,
		agentId,
		people,
		rooms,
		members: unique(moves.map(({conversation: {message}}) => `${message.channel}:${message.peer.id}`)),
	})),
	stranded: result.stranded.map(session => session.key),
	leftBehind: result.leftBehind.map(session => session.key),
	notes: result.memoryRecall ? [recallInWords(result.memoryRecall)] : [],
	fragment: proposalFragment(saved, result.config) ?? null,
});

const nothingStored: Section = {
	lines: [[dim('The stores hold no channel conversation yet. "clawloupe route" traces a message without one.')]],
};

const recallNote = (scope: DmScope, {memoryRecall}: Simulation): Block[] =>
	memoryRecall
		? [[`${scope === 'main' ? 'main' : 'Any scope but main'} moves more than sessions. ${recallInWords(memoryRecall)}`]]
		: [];

function comparison(saved: Config, results: Record<DmScope, Simulation>): Answer {
	const summary: Array<Column<DmScope>> = [
		{title: 'DMSCOPE', cell: scope => [scope, dim(scope === dmScopeOf(saved) ? ' (today)' : '')]},
		...scopeFigures.map(column => ({
			...column,
			cell: (scope: DmScope, width: number) => column.cell(results[scope], width),
		})),
	];
	const {moves} = results.main;
	const sideBySide: Array<Column<[number, Move]>> = [
		{title: 'CONVERSATION', cell: ([, move]) => [nameOf(move.conversation)]},
		...dmScopes.map(scope => ({
			title: scope,
			cell: ([index, move]: [number, Move]) => landingLine((results[scope].moves[index] ?? move).proposed, Infinity),
		})),
	];
	return {
		json: () => ({scopes: Object.fromEntries(dmScopes.map(scope => [scope, simulationFields(saved, results[scope])]))}),
		text: () =>
			moves.length === 0
				? [nothingStored]
				: [
						{lines: printedTable(summary, dmScopes)},
						{lines: printedTable(sideBySide, [...moves.entries()])},
						{prose: dmScopes.flatMap(scope => recallNote(scope, results[scope])).slice(0, 1)},
						{lines: [[dim('Add --dm-scope SCOPE for its consequences and the fragment to copy.')]]},
					],
	};
}

export const runSimulate: Command = invocation => {
	const {snapshot, clock} = invocation;
	const saved = snapshot.savedConfig;
	const baseline = finish(baselineOf(snapshot, finish(findConversations(snapshot)), clock.now));
	const proposal = proposalOf(invocation);
	if (proposal === saved) return comparison(saved, finish(compareScopes(baseline, saved)));

	const result = finish(simulate(baseline, proposal));
	return {
		json: () => simulationFields(saved, result),
		text: () => [
			...(result.moves.length === 0
				? [nothingStored, {prose: recallBlocks(result)}]
				: [{prose: consequenceBlocks(result)}, {lines: printedTable(moveColumns, result.moves)}]),
			{lines: flow(fragmentBlocks(proposalFragment(saved, proposal)).slice(1), Infinity)},
		],
	};
};
