import {nameOf} from '../analysis/conversations.js';
import type {Effect, Gathering, Move, Simulation} from '../analysis/simulation.js';
import {recallInWords} from '../model/memory-recall.js';
import {field, type Block} from '../terminal/flow.js';
import {dim, good, warn, type Span} from '../terminal/line.js';
import {count, someOf, unique} from '../util/values.js';

const mostNames = 6;

const conversationsIn = (moves: readonly Move[]) => unique(moves.map(move => move.conversation));

const who = (moves: readonly Move[]) => someOf(conversationsIn(moves), mostNames, nameOf);

const parties = ({people, rooms}: Gathering) =>
	[people > 0 && count(people, 'person', 'people'), rooms > 0 && count(rooms, 'room')].filter(Boolean).join(' and ');

function gatheringBlocks(
	label: string,
	gatherings: readonly Gathering[],
	describe: (gathering: Gathering) => Span[],
): Block[] {
	const rest = gatherings.length - mostNames;
	return [
		...gatherings
			.slice(0, mostNames)
			.map((gathering, index) => field(index === 0 ? label : '', ...describe(gathering))),
		...(rest > 0 ? [field('', dim(`and ${count(rest, 'more session')}`))] : []),
	];
}

export const recallBlocks = ({memoryRecall}: Simulation): Block[] =>
	memoryRecall ? [field('Memory', warn(recallInWords(memoryRecall)))] : [];

/** What a proposal would do, in plain words. */
export function consequenceBlocks(simulation: Simulation): Block[] {
	const {moves, moved, shared, separated, merged, leftBehind} = simulation;
	const having = (label: string, effect: Effect, what: string) => {
		const group = (effect === 'unknown' ? moves : moved).filter(move => move.effect === effect);
		return group.length > 0 ? [field(label, `${what}: `, dim(who(group)))] : [];
	};
	return [
		field(
			'Moves',
			moved.length === 0
				? 'nothing'
				: `${conversationsIn(moved).length} of ${count(simulation.conversationCount, 'conversation')}`,
		),
		...recallBlocks(simulation),
		...(shared.length === 0 ? [field('Shared', good('no session holds more than one person’s DMs'))] : []),
		...gatheringBlocks('Shared', shared, item => [
			warn(`${parties(item)} would share ${item.key}`),
			dim(merged.includes(item) ? '' : `: ${who(item.moves)}`),
		]),
		...gatheringBlocks('Separated', separated, item => [
			`the ${count(item.moves.length, 'chat')} in ${item.key}: `,
			dim(who(item.moves)),
		]),
		...gatheringBlocks('Merged', merged, item => [
			`${count(item.moves.length, 'chat')} into ${item.key}: `,
			dim(who(item.moves)),
		]),
		...having('Empty', 'starts-empty', 'start with an empty context'),
		...having('Return', 'returns', 'return to an older session of their own'),
		...having('Join', 'joins', 'join a session that has history of others'),
		...having('Unknown', 'depends-on-zone', 'land in an old session, which is stale or not by the gateway’s time zone'),
		...having('No owner', 'no-owner', 'get no reply, since no agent owns them'),
		...having(
			'Unknown',
			'unknown',
			'depend on a fact that was not stored, an unset variable or a rule that is not modelled',
		),
		...(leftBehind.length > 0
			? [
					field(
						'Left',
						`${count(leftBehind.length, 'session')} left behind with history that nothing carries over: `,
						dim(someOf(leftBehind, mostNames, session => session.key)),
					),
				]
			: []),
	];
}
